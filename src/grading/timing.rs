//! When a student's present work was handed in. A time belongs to one version of the work, so a
//! newer export or worksheet never makes unchanged code late, and an older one never dates new code.

use serde::{Deserialize, Serialize};

use super::Marks;
use crate::class::Moment;

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Timing {
    /// The time that an export or a worksheet gave for this work.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub time: Option<Moment>,
    /// A time that is known to belong to other work by this student.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub of_other_work: Option<Moment>,
    /// Whether the teacher graded it with `--student`, so that no export describes it.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub is_by_hand: bool,
    /// The hash of the files without reports, if there are any. Adding a report makes no new version.
    #[serde(skip_serializing_if = "Option::is_none")]
    code: Option<String>,
}

impl Timing {
    pub fn is_empty(&self) -> bool {
        *self == Timing::default()
    }

    /// Gives the timing of work that this run names. `stored` are that student's marks so far.
    #[cfg(unix)]
    pub(super) fn of((submission, bot): super::ledger::Member, stored: Option<&Marks>) -> Timing {
        let before = stored.map(|it| it.timing.clone()).unwrap_or_default();
        let (given, is_by_hand) =
            (submission.receipt.time, submission.arrival == crate::class::Arrival::ByHand);
        let (files, hash) =
            (bot.identity().sha256, bot.bundle().map(|it| it.files.sha256_of_code()));
        let code = hash.clone().filter(|_| hash != files);
        let is_same_code = stored.map(|it| &it.identity.sha256).is_some_and(|old| {
            files.is_some()
                && (*old == files || before.code.as_ref().or(old.as_ref()) == hash.as_ref())
        });
        if is_same_code {
            let time = before.time.into_iter().chain(given).min_by_key(Moment::order);
            return Timing { time, is_by_hand: before.is_by_hand && is_by_hand, code, ..before };
        }
        // Picking another file, or finding no bot twice, is no sign of a new upload.
        let had_no_bot = stored.is_some_and(|it| it.identity.sha256.is_none());
        let is_same_upload = submission.pick.is_some() || (had_no_bot && files.is_none());
        let of_other_work = match is_by_hand {
            true => before.of_other_work.or(before.time),
            false => before.time.or(before.of_other_work).filter(|_| !is_same_upload),
        };
        let of_other_work = of_other_work.filter(|_| given.is_none());
        Timing { time: given, of_other_work, is_by_hand, code }
    }

    /// Takes the time in Moodle's worksheet, unless this work has a time or that one is other work's.
    pub(super) fn with_worksheet(
        self,
        submitted: Option<Moment>,
        is_new_worksheet: bool,
    ) -> Timing {
        let is_confirmed = is_new_worksheet && !self.is_by_hand;
        if submitted.is_none() || submitted == self.time {
            self
        } else if self.time.is_some() || (submitted == self.of_other_work && !is_confirmed) {
            Timing { of_other_work: submitted, ..self }
        } else {
            Timing { time: submitted, of_other_work: None, ..self }
        }
    }
}
