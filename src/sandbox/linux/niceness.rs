//! Lets a bot give way to other work as much as the thread that started it does.
//!
//! A bot that was forked from a template does not inherit that thread's nice value. And where Linux
//! groups processes by session, a bot's own session hides its value until that has one too.

use std::io::ErrorKind;

use nix::unistd::Pid;

fn of_this_thread() -> i32 {
    // SAFETY: this call takes only numbers.
    unsafe { libc::getpriority(libc::PRIO_PROCESS, 0) }
}

/// A failure is ignored, since the clock does not count waits for a core either way.
fn set(pid: Pid, value: i32) {
    // SAFETY: this call takes only numbers.
    unsafe { libc::setpriority(libc::PRIO_PROCESS, pid.as_raw() as _, value) };
}

/// Lowers the priority of this thread, and of the threads and bots that it starts.
pub fn lower_priority(nice: u8) {
    set(Pid::from_raw(0), of_this_thread().max(nice.into()));
}

/// It holds a bot and the value that its session has yet to get.
pub struct Niceness(Option<(Pid, i32)>);

impl Niceness {
    pub fn pass_on(pid: Pid, has_own_session: bool) -> Niceness {
        let value = Some(of_this_thread()).filter(|&value| value > 0 && has_own_session);
        let mut niceness = Niceness(value.inspect(|&value| set(pid, value)).map(|it| (pid, it)));
        niceness.reach_session();
        niceness
    }

    /// The kernel takes only ten such changes a second from ordinary users, so call this again.
    pub fn reach_session(&mut self) {
        self.0 = self.0.filter(|(pid, value)| {
            let written = std::fs::write(format!("/proc/{pid}/autogroup"), value.to_string());
            written.is_err_and(|error| error.kind() == ErrorKind::WouldBlock)
        });
    }
}
