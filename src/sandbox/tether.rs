//! Ends a bot when its judge dies, on systems whose kernel will not.

use std::io;
use std::os::unix::process::CommandExt;
use std::process::{Child, Command, Stdio};

use nix::unistd::Pid;

/// A shell that waits on a pipe from the judge, and kills the bot's group when that closes.
pub struct Tether(Child);

impl Tether {
    pub fn new(bot: Pid) -> io::Result<Tether> {
        let mut shell = Command::new("/bin/sh");
        shell.args(["-c", "read -r _; kill -s KILL -- \"-$0\""]).arg(bot.to_string());
        // In a group of its own, so that whatever ends the judge's group spares it.
        shell.env_clear().process_group(0);
        shell.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null()).spawn().map(Tether)
    }
}

impl Drop for Tether {
    fn drop(&mut self) {
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}

#[cfg(test)]
mod tests {
    use std::os::unix::process::ExitStatusExt;

    use nix::sys::signal::{Signal, kill};

    use super::*;

    #[test]
    fn a_bot_dies_when_the_judges_end_of_the_pipe_closes_and_not_when_it_is_released() {
        for (judge_dies, ending) in [(true, Signal::SIGKILL), (false, Signal::SIGTERM)] {
            let mut bot = Command::new("sleep").arg("60").process_group(0).spawn().unwrap();
            let pid = Pid::from_raw(bot.id() as _);
            let mut tether = Tether::new(pid).unwrap();
            if judge_dies {
                // `wait` closes the tether's stdin first, as the judge's death would.
                tether.0.wait().unwrap();
            }
            drop(tether);
            kill(pid, Signal::SIGTERM).unwrap();
            assert_eq!(bot.wait().unwrap().signal(), Some(ending as i32));
        }
    }
}
