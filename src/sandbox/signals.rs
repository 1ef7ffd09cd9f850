//! The judge's own signals and inherited descriptors.

use std::cell::RefCell;
use std::sync::Once;
use std::sync::atomic::{AtomicI32, Ordering};

use nix::sys::signal::{SaFlags, SigAction, SigHandler, SigSet, Signal, raise, sigaction};
use nix::sys::stat::{Mode, umask};

use crate::error::{Error, Result};

static CAUGHT: AtomicI32 = AtomicI32::new(0);

thread_local! {
    static CANCELLED: RefCell<Option<Box<dyn Fn() -> bool>>> = const { RefCell::new(None) };
}

extern "C" fn note(signal: libc::c_int) {
    CAUGHT.store(signal, Ordering::Relaxed);
}

fn set(signal: Signal, handler: SigHandler, flags: SaFlags) -> Option<SigHandler> {
    // SAFETY: the only handler ever passed is `note`, which just stores to an atomic.
    let previous = unsafe { sigaction(signal, &SigAction::new(handler, flags, SigSet::empty())) };
    previous.ok().map(|action| action.handler())
}

/// A file that passes `ulimit -f` then shows as an error to report.
pub fn survive_overlong_files() {
    set(Signal::SIGXFSZ, SigHandler::SigIgn, SaFlags::empty());
}

/// Undoes whatever the parent left behind. From here on Ctrl-C unwinds through `check`, so
/// that bots are killed and their copies removed; a second one ends the judge at once.
pub(super) fn take_charge() {
    static ONCE: Once = Once::new();
    ONCE.call_once(|| {
        // If it was inherited as ignored, children vanish without an exit status.
        set(Signal::SIGCHLD, SigHandler::SigDfl, SaFlags::SA_NOCLDSTOP);
        for signal in [Signal::SIGINT, Signal::SIGTERM, Signal::SIGHUP] {
            let previous = set(signal, SigHandler::Handler(note), SaFlags::SA_RESETHAND);
            // nohup asks for this one to be ignored.
            if signal == Signal::SIGHUP && matches!(previous, Some(SigHandler::SigIgn)) {
                set(signal, SigHandler::SigIgn, SaFlags::empty());
            }
        }
        // The judge and its bots must be able to use the folders that it makes.
        umask(umask(Mode::empty()) - Mode::S_IRWXU);
        let _ = SigSet::empty().thread_set_mask();
        close_inherited_descriptors_on_exec();
    });
}

fn close_inherited_descriptors_on_exec() {
    let listed = std::fs::read_dir("/dev/fd").into_iter().flatten().flatten();
    let listed = listed.filter_map(|entry| entry.file_name().to_str()?.parse().ok());
    // Without /proc, or on a BSD without fdescfs, the listing is missing or partial.
    for descriptor in (3..256).chain(listed.filter(|&descriptor| descriptor >= 256)) {
        // SAFETY: sets a flag, and fails harmlessly on a descriptor that is not open.
        unsafe { libc::fcntl(descriptor, libc::F_SETFD, libc::FD_CLOEXEC) };
    }
}

/// Makes `check` fail on this thread alone, from when the condition holds.
pub fn interrupt_this_thread_when(condition: impl Fn() -> bool + 'static) {
    CANCELLED.set(Some(Box::new(condition)));
}

/// Fails once the judge, or this thread's job, has been asked to stop.
pub fn check() -> Result<()> {
    let is_cancelled =
        CANCELLED.with_borrow(|condition| condition.as_ref().is_some_and(|holds| holds()));
    if is_cancelled || CAUGHT.load(Ordering::Relaxed) != 0 {
        Err(Error::Interrupted)
    } else {
        Ok(())
    }
}

/// Dies of the signal that was caught, so that a calling shell stops its own loop too.
pub fn die_if_interrupted() {
    if let Ok(signal) = Signal::try_from(CAUGHT.load(Ordering::Relaxed)) {
        set(signal, SigHandler::SigDfl, SaFlags::empty());
        let _ = raise(signal);
    }
}
