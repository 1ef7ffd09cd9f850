//! System calls written down, for a forked interpreter to make: no code of the judge's runs there.

use libc::c_long;
use nix::sys::resource::Resource;
use serde::Serialize;

use crate::sandbox::launch::hard_limit;
use crate::text::hexadecimal;

/// The call's number, and then its arguments.
#[derive(Serialize)]
pub struct Call(Vec<Argument>);

#[derive(Clone, Serialize)]
#[serde(untagged)]
pub enum Argument {
    Number(c_long),
    /// A pointer to these bytes, in hexadecimal.
    Bytes(String),
    /// A pointer to a `sock_fprog` with these instructions.
    Filter {
        filter: String,
    },
    /// The descriptor of Landlock's rules, which has another number there.
    Ruleset,
}

impl Argument {
    pub fn bytes(bytes: &[u8]) -> Argument {
        Argument::Bytes(hexadecimal(bytes))
    }
}

impl Call {
    pub fn new(number: c_long, arguments: impl IntoIterator<Item = Argument>) -> Call {
        Call([Argument::Number(number)].into_iter().chain(arguments).collect())
    }

    pub fn of_numbers(number: c_long, arguments: &[c_long]) -> Call {
        Call::new(number, arguments.iter().copied().map(Argument::Number))
    }

    pub fn prctl(option: libc::c_int, value: libc::c_int) -> Call {
        Call::of_numbers(libc::SYS_prctl, &[option.into(), value.into(), 0, 0, 0])
    }

    pub fn lower_limit(resource: Resource, limit: u64) -> Call {
        let both = Argument::bytes(bytemuck::cast_slice(&[limit.min(hard_limit(resource)); 2]));
        let [none, resource] = [0, resource as c_long].map(Argument::Number);
        Call::new(libc::SYS_prlimit64, [none.clone(), resource, both, none])
    }
}
