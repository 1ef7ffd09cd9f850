//! Gradescope: a folder `submission_N` each, and submission_metadata.yml, which says whose it is.

use std::collections::HashMap;
use std::io::Read;

use encoding_rs_io::DecodeReaderBytesBuilder;
use itertools::Itertools;
use serde::Deserialize;
use serde_saphyr::DuplicateKeyPolicy;

use super::HandIn;
use crate::class::{Account, Moment, Receipt, System};
use crate::record::RefusalKind;
use crate::submission::parts::Parts;
use crate::submission::source::FileSource;

pub const METADATA: &str = "submission_metadata.yml";
/// It holds every result of every attempt, so it is streamed.
const LONGEST_METADATA: u64 = 1 << 30;

/// Gradescope writes its keys as Ruby symbols, which start with a colon.
#[derive(Default, Deserialize)]
#[serde(default)]
struct Submission {
    #[serde(alias = ":submitters")]
    submitters: Vec<Submitter>,
    #[serde(alias = ":created_at")]
    created_at: Option<String>,
}

#[derive(Deserialize)]
struct Submitter {
    #[serde(alias = ":name")]
    name: Option<String>,
    #[serde(alias = ":sid")]
    sid: Option<String>,
    #[serde(alias = ":email")]
    email: Option<String>,
}

pub fn hand_ins(parts: &Parts) -> Result<Vec<HandIn>, String> {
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
        folders.sorted_by_key(|(submission, number, ..)| (submission.created_at.clone(), *number));
    let mut hand_ins: Vec<HandIn> = Vec::new();
    let mut latest = HashMap::new();
    for (submission, _, name, items) in in_order {
        let mut owners = submission.submitters.iter().map(|one| account(one, name)).collect_vec();
        if owners.is_empty() {
            owners.push(Account::new(name, name, Some(System::Gradescope)));
        }
        latest.extend(owners.iter().map(|owner| (owner.key(), hand_ins.len())));
        let (instead, parts) = (RefusalKind::NoEntryFile, vec![name.into()]);
        let time = submission.created_at.as_deref().and_then(Moment::exported);
        let receipt = Receipt { time, reply_to: None };
        hand_ins.push(HandIn { receipt, ..HandIn::new(owners, items.clone(), instead, parts) });
    }
    // Of a student's several submissions the last counts.
    for (index, upload) in hand_ins.iter_mut().enumerate() {
        upload.owners.retain(|owner| latest[&owner.key()] == index);
    }
    Ok(hand_ins.into_iter().sorted_by(|a, b| a.upload.name.cmp(&b.upload.name)).collect())
}

/// A course need not have student ids, so the email address or the name may be used instead.
fn account(Submitter { name, sid, email }: &Submitter, folder: &str) -> Account {
    let [name, sid, email] = [name, sid, email].map(|it| it.as_deref().filter(|it| !it.is_empty()));
    let id = sid.or(email).or(name).unwrap_or(folder);
    let account = Account::new(name.unwrap_or(id), id, Some(System::Gradescope));
    Account { email: email.map(String::from), ..account }
}

fn read(metadata: &FileSource) -> Result<HashMap<String, Submission>, String> {
    let bytes =
        metadata.open().map_err(|_| "it is damaged or you do not have permission to read it")?;
    let options = serde_saphyr::options! {
        budget: None,
        duplicate_keys: DuplicateKeyPolicy::FirstWins,
        ignore_binary_tag_for_string: true,
        with_snippet: false,
    };
    // Unlike `text::decoder`, this replaces bytes that are not UTF-8, which the parser refuses.
    let mut text = DecodeReaderBytesBuilder::new()
        .encoding(Some(encoding_rs::UTF_8))
        .bom_override(true)
        .build(bytes.take(LONGEST_METADATA));
    // Real exports have an end-of-document line between some submissions.
    let documents = serde_saphyr::read_with_options::<_, HashMap<_, _>>(&mut text, options);
    documents.flatten_ok().try_collect().map_err(|error| error.to_string())
}
