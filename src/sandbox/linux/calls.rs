//! System calls as data, so that one description of the layers serves both kinds of process.
//!
//! A fresh process makes each call itself, between fork and exec. No code of the judge's runs in
//! a forked interpreter, so the judge sends it the same calls as JSON.

use std::io;
use std::os::fd::RawFd;

use libc::{c_int, c_long};
use nix::errno::Errno;
use nix::sys::resource::Resource;
use seccompiler::sock_filter;
use serde_json::{Value, json};

use crate::sandbox::limits::hard_limit;

#[derive(Clone, Copy)]
pub enum Argument<'a> {
    Number(c_long),
    Bytes(&'a [u8]),
    /// A pointer to a `sock_fprog` with these instructions.
    Filter(&'a [sock_filter]),
    Ruleset(RawFd),
}

pub trait Calls {
    fn call(&mut self, number: c_long, arguments: &[Argument]) -> io::Result<()>;

    fn prctl(&mut self, option: c_int, value: c_int) -> io::Result<()> {
        self.call(libc::SYS_prctl, &[option.into(), value.into(), 0, 0, 0].map(Argument::Number))
    }

    fn lower_limit(&mut self, resource: Resource, limit: u64) -> io::Result<()> {
        let soft_and_hard = [limit.min(hard_limit(resource)); 2];
        let limits = Argument::Bytes(bytemuck::cast_slice(&soft_and_hard));
        let [none, resource] = [0, resource as c_long].map(Argument::Number);
        self.call(libc::SYS_prlimit64, &[none, resource, limits, none])
    }
}

/// Makes each call in this process. It does not allocate, so it is safe after a fork.
pub struct MakeNow;

impl Calls for MakeNow {
    fn call(&mut self, number: c_long, arguments: &[Argument]) -> io::Result<()> {
        let mut program = libc::sock_fprog { len: 0, filter: std::ptr::null_mut() };
        let mut words: [c_long; 5] = [0; 5];
        for (word, argument) in words.iter_mut().zip(arguments) {
            *word = match *argument {
                Argument::Number(number) => number,
                Argument::Bytes(bytes) => bytes.as_ptr() as c_long,
                Argument::Ruleset(descriptor) => descriptor.into(),
                Argument::Filter(steps) => {
                    (program.len, program.filter) = (steps.len() as u16, steps.as_ptr() as _);
                    &raw const program as c_long
                }
            };
        }
        let [a, b, c, d, e] = words;
        // SAFETY: the layers' calls only read through their pointers, which outlive the call.
        Errno::result(unsafe { libc::syscall(number, a, b, c, d, e) })?;
        Ok(())
    }
}

/// Writes each call down as `template.py` reads it: the number, and then the arguments.
impl Calls for Vec<Vec<Value>> {
    fn call(&mut self, number: c_long, arguments: &[Argument]) -> io::Result<()> {
        let bytes_of = |step: &sock_filter| {
            [&step.code.to_ne_bytes()[..], &[step.jt, step.jf], &step.k.to_ne_bytes()].concat()
        };
        let arguments = arguments.iter().map(|argument| match *argument {
            Argument::Number(number) => json!(number),
            Argument::Bytes(bytes) => json!(hex::encode(bytes)),
            Argument::Filter(steps) => {
                json!({"filter": hex::encode(Vec::from_iter(steps.iter().flat_map(bytes_of)))})
            }
            // The descriptor has another number in the forked process.
            Argument::Ruleset(_) => Value::Null,
        });
        self.push([json!(number)].into_iter().chain(arguments).collect());
        Ok(())
    }
}
