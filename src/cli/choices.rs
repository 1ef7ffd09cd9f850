//! The values that a flag chooses among, and their help.

use clap::ValueEnum;
use clap::builder::PossibleValue;

use crate::kits::Kit;
use crate::report::gradescope::Visibility;
use crate::rules::{ClockKind, Remaining, TimeArg};
use crate::sandbox::Mode;

macro_rules! choices {
    ($kind:ty { $($variant:ident = $name:literal $(| $alias:literal)?: $help:literal),+ $(,)? }) => {
        impl ValueEnum for $kind {
            fn value_variants<'a>() -> &'a [Self] {
                &[$(Self::$variant),+]
            }

            fn to_possible_value(&self) -> Option<PossibleValue> {
                Some(match self {
                    $(Self::$variant => PossibleValue::new($name)$(.alias($alias))?.help($help)),+
                })
            }
        }
    };
}

choices!(ClockKind {
    Wall = "wall": "Wall time, less waits for a core, and at least the CPU time",
    Cpu = "cpu": "CPU time only, for throttled machines",
});

choices!(Remaining {
    Finite = "finite": "Once the gcd of the moves is 1",
    Always = "always": "From the first move on",
});

choices!(TimeArg {
    Left = "left" | "remaining": "The seconds left on the bot's clock",
    Used = "used": "The seconds used, as the 2021 testing package passed",
});

choices!(Mode {
    Require = "require": "Refuse to run unless every promise is kept",
    BestEffort = "best-effort": "Say what is missing, and run",
    Off = "off": "No limits and no isolation, for debugging your own bot",
});

choices!(Kit {
    Starter = "starter": "A bot that passes `check`, with a GitHub workflow",
    Gitlab = "gitlab": "A GitLab job that checks a bot",
    Gradescope = "gradescope": "A Gradescope autograder, with a copy of this judge",
    Slurm = "slurm": "A Slurm job array that plays a tournament in shards",
    Matrix = "matrix": "A GitHub Actions matrix that does the same",
});

choices!(Visibility {
    Visible = "visible": "At once",
    AfterDueDate = "after_due_date" | "after-due-date": "Once the due date has passed",
    AfterPublished = "after_published" | "after-published": "Once the marks are published",
    Hidden = "hidden": "Never",
});
