//! The judge's own signals, and the state that it inherits from its parent.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};

use nix::sys::signal::{SaFlags, SigAction, SigHandler, SigSet, Signal, sigaction};
use nix::sys::stat::{Mode, umask};
use signal_hook::consts::{SIGHUP, SIGINT, SIGTERM};
use signal_hook::{flag, low_level};

use crate::cancel::Cancel;
use crate::error::{Blame, Result};

/// Turns Ctrl-C and its like into a cancelled token, so that bots are killed and their copies
/// removed. Until then they end the judge at once.
#[derive(Default)]
pub struct Interrupts {
    caught: Arc<AtomicUsize>,
}

impl Interrupts {
    /// The same signal a second time ends the judge at once.
    pub fn catch(&self) -> Result<Cancel> {
        self.catch_these(&[SIGINT, SIGTERM])
    }

    /// Leaves Ctrl-C to a debugger on the same terminal.
    pub fn catch_all_but_ctrl_c(&self) -> Result<Cancel> {
        // A handler that does nothing, since a child would inherit an ignored signal.
        flag::register(SIGINT, Arc::default()).or_judge(|| "cannot catch Ctrl-C".into())?;
        self.catch_these(&[SIGTERM])
    }

    fn catch_these(&self, signals: &[libc::c_int]) -> Result<Cancel> {
        undo_inherited_state();
        let cancel = Cancel::default();
        let catch = |signal| {
            let is_repeat = Arc::new(AtomicBool::new(false));
            flag::register_conditional_default(signal, is_repeat.clone())?;
            flag::register(signal, is_repeat)?;
            flag::register_usize(signal, self.caught.clone(), signal as usize)?;
            flag::register(signal, cancel.flag()).map(drop)
        };
        // nohup asks for a hang-up to be ignored.
        let hang_up = (!is_ignored(SIGHUP)).then_some(SIGHUP);
        let mut signals = signals.iter().copied().chain(hang_up);
        signals.try_for_each(catch).or_judge(|| "cannot catch Ctrl-C".into())?;
        Ok(cancel)
    }

    /// Dies of the signal that was caught, so that a calling shell stops its own loop too.
    pub fn die_if_caught(&self) {
        if let signal @ 1.. = self.caught.load(Ordering::SeqCst) {
            let _ = low_level::emulate_default_handler(signal as libc::c_int);
        }
    }
}

fn is_ignored(signal: libc::c_int) -> bool {
    // SAFETY: all zeros is a valid sigaction, and with no new action the call only fills it.
    unsafe {
        let mut action: libc::sigaction = std::mem::zeroed();
        libc::sigaction(signal, std::ptr::null(), &mut action);
        action.sa_sigaction == libc::SIG_IGN
    }
}

fn set_disposition(signal: Signal, disposition: SigHandler, flags: SaFlags) {
    // SAFETY: it is only ever the default or to ignore, so no code runs on the signal.
    let _ = unsafe { sigaction(signal, &SigAction::new(disposition, flags, SigSet::empty())) };
}

/// A file that passes `ulimit -f` then shows as an error to report.
pub fn survive_overlong_files() {
    set_disposition(Signal::SIGXFSZ, SigHandler::SigIgn, SaFlags::empty());
}

fn undo_inherited_state() {
    // If it was inherited as ignored, children vanish without an exit status.
    set_disposition(Signal::SIGCHLD, SigHandler::SigDfl, SaFlags::SA_NOCLDSTOP);
    let _ = SigSet::empty().thread_set_mask();
    // The judge and its bots must be able to use the folders that it makes.
    umask(umask(Mode::empty()) - Mode::S_IRWXU);
    let listed = std::fs::read_dir("/dev/fd").into_iter().flatten().flatten();
    let listed = listed.filter_map(|entry| entry.file_name().to_str()?.parse().ok());
    // Without /proc, or on a BSD without fdescfs, the listing is missing or partial.
    for descriptor in (3..256).chain(listed.filter(|&descriptor| descriptor >= 256)) {
        // SAFETY: sets a flag, and fails harmlessly on a descriptor that is not open.
        unsafe { libc::fcntl(descriptor, libc::F_SETFD, libc::FD_CLOEXEC) };
    }
}
