//! Gradescope: a folder `submission_N` each, and submission_metadata.yml, which says whose it is.

use std::collections::HashMap;
use std::io::{BufRead, BufReader, Read};

use itertools::Itertools;
use saphyr_parser::{Event, Parser};

use super::{Account, Parts, System, Upload};
use crate::record::RefusalKind;
use crate::submission::source::Source;
use crate::text::decoder;

pub const METADATA: &str = "submission_metadata.yml";
/// It holds every result of every attempt, so it is streamed.
const LONGEST_METADATA: u64 = 1 << 30;

#[derive(Default)]
struct Submission {
    submitters: Vec<HashMap<String, String>>,
    created: String,
}

pub fn uploads(parts: &Parts) -> Result<Vec<Upload>, String> {
    let Some(Some((_, Some(metadata)))) = parts.get(METADATA).map(|items| items.first()) else {
        return Ok(Vec::new());
    };
    let mut submissions =
        read(metadata).map_err(|why| format!("its {METADATA} cannot be read: {why}"))?;
    let folders = parts.iter().filter_map(|(name, items)| {
        let number: u64 = name.strip_prefix("submission_")?.parse().ok()?;
        Some((submissions.remove(name).unwrap_or_default(), number, name, items))
    });
    let in_order =
        folders.sorted_by_key(|(submission, number, ..)| (submission.created.clone(), *number));
    let mut uploads: Vec<Upload> = Vec::new();
    let mut latest = HashMap::new();
    for (submission, _, name, items) in in_order {
        let mut owners = submission.submitters.iter().map(|keys| account(keys, name)).collect_vec();
        if owners.is_empty() {
            owners.push(Account::new(name, name, Some(System::Gradescope)));
        }
        latest.extend(
            owners
                .iter()
                .map(|owner| ((owner.student.id.clone(), owner.email.clone()), uploads.len())),
        );
        uploads.push(Upload::new(
            owners,
            items.clone(),
            RefusalKind::NoEntryFile,
            vec![name.into()],
        ));
    }
    // Of a student's several submissions the last counts.
    for (index, upload) in uploads.iter_mut().enumerate() {
        upload
            .owners
            .retain(|owner| latest[&(owner.student.id.clone(), owner.email.clone())] == index);
    }
    Ok(uploads.into_iter().sorted_by(|a, b| a.name.cmp(&b.name)).collect())
}

/// A course need not have ids.
fn account(keys: &HashMap<String, String>, folder: &str) -> Account {
    let get =
        |key| keys.get(key).map(String::as_str).filter(|value| !["", "~", "null"].contains(value));
    let id = get("sid").or(get("email")).or(get("name")).unwrap_or(folder);
    let account = Account::new(get("name").unwrap_or(id), id, Some(System::Gradescope));
    Account { email: get("email").map(String::from), ..account }
}

fn read(metadata: &Source) -> Result<HashMap<String, Submission>, String> {
    let bytes = metadata.open().map_err(|_| "it is damaged or closed to this user")?;
    let mut failure = None;
    let lines = BufReader::new(decoder(bytes.take(LONGEST_METADATA))).split(b'\n');
    let lines = lines.map_while(|line| line.map_err(|error| failure = Some(error)).ok());
    // Real exports have a stray end of document between submissions.
    let lines = lines.filter(|line| line.trim_ascii_end() != b"...");
    let text =
        lines.flat_map(|line| String::from_utf8_lossy(&line).chars().chain(['\n']).collect_vec());
    let submissions = parse(Parser::new_from_iter(text));
    failure.map_or(submissions, |error| Err(error.to_string()))
}

fn parse<'a, T>(
    events: impl Iterator<Item = Result<(Event<'a>, T), saphyr_parser::ScanError>>,
) -> Result<HashMap<String, Submission>, String> {
    let mut submissions: HashMap<String, Submission> = HashMap::new();
    // For each open collection, the key of the value that is being read. A list's is "-".
    let mut keys: Vec<Option<String>> = Vec::new();
    for event in events {
        let (event, _) = event.map_err(|error| error.to_string())?;
        let path: Vec<Option<&str>> = keys.iter().take(5).map(Option::as_deref).collect();
        match (&event, &path[..]) {
            (Event::MappingStart(..), [Some(name), Some("submitters"), Some("-")]) => {
                submissions.entry((*name).into()).or_default().submitters.push(HashMap::new())
            }
            (Event::Scalar(value, ..), [Some(name), Some("submitters"), _, Some(key)]) => {
                let submitter =
                    submissions.get_mut(*name).and_then(|one| one.submitters.last_mut());
                submitter.map(|submitter| submitter.insert((*key).into(), value.to_string()));
            }
            (Event::Scalar(value, ..), [Some(name), Some("created_at")]) => {
                submissions.entry((*name).into()).or_default().created = value.to_string()
            }
            _ => {}
        }
        let scalar = match event {
            Event::MappingStart(..) | Event::SequenceStart(..) => {
                keys.push(matches!(event, Event::SequenceStart(..)).then(|| "-".into()));
                continue;
            }
            Event::MappingEnd | Event::SequenceEnd => keys.pop().map(|_| "".into()),
            Event::Scalar(value, ..) => Some(value),
            Event::Alias(_) => Some("".into()),
            _ => None,
        };
        match (keys.last_mut(), scalar) {
            (Some(key @ None), Some(text)) => *key = Some(text.trim_start_matches(':').into()),
            (Some(key), Some(_)) if key.as_deref() != Some("-") => *key = None,
            _ => {}
        }
    }
    Ok(submissions)
}
