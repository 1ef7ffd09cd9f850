//! Says what to do with feedback.zip, and who is not in it.

use crate::class::System;
use crate::class::recipients::LeftOut;
use crate::grading::Returned;
use crate::text::{counted, first_few};

const MOST_NAMED: usize = 10;

/// Gives `None` if no zip was written.
pub fn summary(returned: &Returned) -> Option<String> {
    if returned.packed == 0 || returned.blocked.contains(&returned.path) {
        return None;
    }
    let how = match returned.system {
        Some(System::Canvas) => {
            "Upload it with \"Re-Upload Submissions\" on the assignment's page. Canvas shows each file under the name of the student's upload, so tell students to rename the files to feedback.html and feedback.txt"
        }
        Some(System::Moodle) => {
            "Upload it with \"Upload multiple feedback files in a zip\" on the assignment's page of submissions"
        }
        Some(_) => "Upload it with \"Add Feedback Files\" on the assignment's page of submissions",
        None => "It has a folder for each, so send each student only their own",
    };
    let (path, count) = (returned.path.display(), counted(returned.packed, "submission"));
    let mut text = format!("{path} holds the feedback for {count}. {how}.");
    if let Some((path, names)) =
        returned.changes.as_ref().filter(|it| !returned.blocked.contains(&it.0))
    {
        text += &format!(
            "\nIf you have uploaded it before, upload {} instead, which holds only what has changed: {}. After either upload, delete {0}, so that the next one contains only later changes.",
            path.display(),
            first_few(names, MOST_NAMED, "; ")
        );
    } else if returned.has_all_changed {
        text += "\nEverybody's feedback has changed, so there is no feedback-changes.zip. Upload feedback.zip again.";
    }
    Some(text)
}

/// Gives a line for each reason why somebody's feedback may not reach them.
pub fn warnings(returned: &Returned) -> impl Iterator<Item = String> {
    let by_hand = "Attach the feedback in their folder by hand";
    let left_out = returned.left_out.iter().filter_map(move |(why, names)| {
        let why = match why {
            // With no zip at all, the warning about the missing marks says enough.
            LeftOut::NoMark if returned.packed == 0 => return None,
            LeftOut::NoMark if names.len() > MOST_NAMED => {
                return Some(format!("feedback.zip leaves out the {} students who have no mark yet", names.len()));
            }
            LeftOut::NoMark => "they have no mark yet".into(),
            LeftOut::NotInExport => "the name of their upload in the course system is not known. Pass the export again, as in `grade submissions.zip --out DIR`".into(),
            LeftOut::NoUpload => format!("the export has no file of theirs to attach it to. {by_hand}, or tell them their mark yourself"),
            LeftOut::NotInWorksheet => "their participant number is not known. Pass a grading worksheet that lists them with --gradebook".into(),
            LeftOut::SharedWithGroup => "the course system gives a whole group the same files, but their mark differs from the group's. Send them their feedback yourself".into(),
            LeftOut::UnclearNumber => format!("the course system could mistake their number for somebody else's. {by_hand}"),
        };
        Some(format!("feedback.zip does not cover {}, since {why}", names.join("; ")))
    });
    let blocked = returned.blocked.iter().map(|path| {
        format!("{} has changed since the judge wrote it, so it was not replaced. Move it away, and run `grade --out` on this folder again", path.display())
    });
    left_out.chain(blocked)
}
