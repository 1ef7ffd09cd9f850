//! What the sandbox promises, and the layers that each promise rests on.

use serde::Serialize;

/// The layers above the supervisor, which is always there.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Layer {
    Rlimits,
    Seccomp,
    Landlock,
    Uid,
}

impl std::fmt::Display for Layer {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.pad(match self {
            Layer::Rlimits => "rlimits",
            Layer::Seccomp => "seccomp",
            Layer::Landlock => "landlock",
            Layer::Uid => "uid",
        })
    }
}

impl Layer {
    pub fn advice(self) -> &'static str {
        match self {
            Layer::Rlimits => "run on Linux, from a shell without `ulimit` settings",
            Layer::Seccomp => {
                "run on Linux (x86-64 or aarch64), outside any container profile that blocks the seccomp call"
            }
            Layer::Landlock => {
                "run on Linux 5.13 or later with landlock in the kernel's lsm= list, and Docker 23 or later if in a container. \
                If you cannot change the kernel, as in Docker Desktop or gVisor, use a Linux virtual machine. \
                Or run as root with --sandbox best-effort and a Python that every user can run, and protect private folders with chmod 700"
            }
            Layer::Uid => {
                "pass --python with an interpreter that every user can run, such as /usr/bin/python3"
            }
        }
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Promise {
    ReadsOnlyItsOwn,
    ChangesOnlyItsOwn,
    NoSockets,
    NoProcesses,
    TouchesNoProcess,
    StaysWithinLimits,
    IdleOffTurn,
    CannotBlockJudge,
    LeavesNothing,
    DiesWithJudge,
    /// The clock keeps this promise without any layer, so it is not in `ALL`.
    FairClock,
}

impl Promise {
    pub const ALL: [Promise; 10] = [
        Promise::ReadsOnlyItsOwn,
        Promise::ChangesOnlyItsOwn,
        Promise::NoSockets,
        Promise::NoProcesses,
        Promise::TouchesNoProcess,
        Promise::StaysWithinLimits,
        Promise::IdleOffTurn,
        Promise::CannotBlockJudge,
        Promise::LeavesNothing,
        Promise::DiesWithJudge,
    ];

    pub fn forbidden_act(self) -> &'static str {
        match self {
            Promise::ReadsOnlyItsOwn => "read other people's files",
            Promise::ChangesOnlyItsOwn => "change files outside its copy",
            Promise::NoSockets => "use a socket",
            Promise::NoProcesses => "start a process",
            Promise::TouchesNoProcess => "signal, trace, renice or re-limit another process",
            Promise::StaysWithinLimits => "exceed its memory, disk or threads",
            Promise::IdleOffTurn => "compute off its turn",
            Promise::CannotBlockJudge => "block or exhaust the judge",
            Promise::LeavesNothing => "leave anything to the next game",
            Promise::DiesWithJudge => "outlive the judge",
            Promise::FairClock => "lose time to a busy machine",
        }
    }

    pub fn layers(self) -> &'static [Layer] {
        match self {
            Promise::ReadsOnlyItsOwn => &[Layer::Landlock],
            Promise::ChangesOnlyItsOwn | Promise::LeavesNothing => {
                &[Layer::Seccomp, Layer::Landlock]
            }
            Promise::StaysWithinLimits => &[Layer::Rlimits, Layer::Seccomp],
            Promise::NoSockets
            | Promise::NoProcesses
            | Promise::TouchesNoProcess
            | Promise::IdleOffTurn
            | Promise::CannotBlockJudge
            | Promise::DiesWithJudge => &[Layer::Seccomp],
            Promise::FairClock => &[],
        }
    }
}
