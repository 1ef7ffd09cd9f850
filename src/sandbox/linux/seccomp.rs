//! Compiles the list of allowed system calls into a filter, and installs it.

use std::io;

use nix::errno::Errno;
use nix::unistd::Pid;
use seccompiler::{BpfProgram, SeccompAction, SeccompFilter, sock_filter};

use super::calls::{Argument, Calls, MakeNow};
use super::syscalls;
use crate::sandbox::launch::try_in_child;

/// Stands for the bot's pid, which is known only after the fork. No pid is this large.
const PID_PLACEHOLDER: u32 = 0x7ead_beef;
const LOAD_WORD: u16 = (libc::BPF_LD | libc::BPF_W | libc::BPF_ABS) as u16;

#[derive(Clone, Copy, PartialEq)]
pub enum Role {
    Fresh,
    Template,
    /// The filter passes through the fork's memory, so it must hold no password for exec.
    Fork,
}

#[derive(Clone)]
pub struct Filter {
    program: BpfProgram,
    exec_password: u64,
}

impl Filter {
    /// Gives the filter only after a child under it has really been refused a call.
    pub fn tried() -> Result<Filter, String> {
        let filter = Filter::compile(Role::Fresh)
            .map_err(|error| format!("the filter cannot be built: {error}"))?;
        let mut copy = filter.clone();
        let trial = try_in_child(move || {
            copy.put_on(Pid::this(), &mut MakeNow)?;
            match nix::sys::prctl::get_pdeathsig() {
                Err(Errno::EPERM) => Ok(()),
                _ => Err(Errno::EOPNOTSUPP.into()),
            }
        });
        trial.map(|()| filter).map_err(|error| format!("the kernel refuses a filter: {error}"))
    }

    pub fn compile(role: Role) -> io::Result<Filter> {
        Filter::build(role).map_err(|error| io::Error::other(error.to_string()))
    }

    fn build(role: Role) -> Result<Filter, Box<dyn std::error::Error>> {
        // The top bit of each half keeps it apart from the placeholder.
        let exec_password =
            getrandom::u64().map_err(|error| error.to_string())? | 1 << 63 | 1 << 31;
        let mut rules = syscalls::restricted(PID_PLACEHOLDER, exec_password)?;
        let mut free = syscalls::free();
        match role {
            Role::Fresh => {}
            Role::Template => free.extend(syscalls::OF_A_TEMPLATE),
            Role::Fork => drop(rules.remove(&libc::SYS_execve)),
        }
        let refuse = SeccompAction::Errno(libc::EPERM as u32);
        let architecture = std::env::consts::ARCH.try_into()?;
        let filter = SeccompFilter::new(rules, refuse, SeccompAction::Allow, architecture)?;
        // It starts by killing any other architecture and loading the call's number. x32 calls
        // have numbers that match no rule.
        let mut program = BpfProgram::try_from(filter)?;
        let loads_number = |step: &sock_filter| (step.code, step.k) == (LOAD_WORD, 0);
        let next =
            1 + program.iter().position(loads_number).ok_or("it never loads the call's number")?;
        let by_number = [
            answer(free, SeccompAction::Allow),
            answer(syscalls::UNIMPLEMENTED.into(), SeccompAction::Errno(libc::ENOSYS as u32)),
            answer(syscalls::IGNORED.into(), SeccompAction::Errno(0)),
        ];
        program.splice(next..next, by_number.concat());
        Ok(Filter { program, exec_password })
    }

    /// The filter must let the one exec through that starts the interpreter. It asks for this
    /// in a spare argument; the bot can read neither the filter nor the judge's memory.
    pub fn exec_password(&self) -> u64 {
        self.exec_password
    }

    pub fn put_on(&mut self, pid: Pid, calls: &mut impl Calls) -> io::Result<()> {
        let placeholders = self.program.iter_mut().filter(|step| step.k == PID_PLACEHOLDER);
        placeholders.for_each(|step| step.k = pid.as_raw() as u32);
        calls.prctl(libc::PR_SET_NO_NEW_PRIVS, 1)?;
        let [mode, flags] = [libc::SECCOMP_SET_MODE_FILTER.into(), 0].map(Argument::Number);
        calls.call(libc::SYS_seccomp, &[mode, flags, Argument::Filter(&self.program)])
    }
}

/// Gives these calls one answer, and lets the rest through to what follows. seccompiler spends
/// five instructions on each call, which takes the kernel 2 ms a launch to compile; this spends
/// two on each run of numbers.
fn answer(mut calls: Vec<libc::c_long>, action: SeccompAction) -> Vec<sock_filter> {
    let jump = |test: u32, k: libc::c_long, jt: usize, jf| {
        let jt = u8::try_from(jt).expect("there are fewer than 128 runs");
        sock_filter { code: (libc::BPF_JMP | test) as u16, k: k as u32, jt, jf }
    };
    calls.sort_unstable();
    let runs: Vec<_> = calls.chunk_by(|a, b| a + 1 == *b).collect();
    let mut steps = Vec::new();
    // Ranges are tried from the highest. A call above one is refused, and a call in it allowed.
    for (runs_below, run) in runs.iter().enumerate().rev() {
        let is_last = runs_below == 0;
        steps.push(jump(libc::BPF_JGT, run[run.len() - 1], 2 * runs_below + 2, 0));
        steps.push(jump(libc::BPF_JGE, run[0], 2 * runs_below, u8::from(is_last)));
    }
    steps.push(sock_filter { code: libc::BPF_RET as u16, k: action.into(), jt: 0, jf: 0 });
    steps
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn exactly_the_listed_calls_get_the_answer() {
        let steps = answer(syscalls::free(), SeccompAction::Allow);
        for call in (0..600).chain([0x4000_0000, 0x4000_0001]) {
            let mut at = 0;
            while at < steps.len() - 1 {
                let step = &steps[at];
                let is_strict = u32::from(step.code) == libc::BPF_JMP | libc::BPF_JGT;
                let holds = call > step.k || (call == step.k && !is_strict);
                at += 1 + usize::from(if holds { step.jt } else { step.jf });
            }
            let expected = steps.len() - usize::from(syscalls::free().contains(&call.into()));
            assert_eq!(at, expected, "call {call}");
        }
    }
}
