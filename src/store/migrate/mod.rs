//! The only code that knows what earlier releases stored. It lifts their data into today's types
//! as it is read, and changes no file.
//!
//! The first release stored a bot's hash without its entry file, and a loss as only a sentence.
//! Version 0.1.0 added identities and causes. Both had rules and a champion that are gone now.

mod fingerprints;
mod gradings;
mod records;
mod rubrics;

use std::collections::{BTreeMap, HashMap};
use std::fs::{self, File};
use std::io::BufReader;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use serde::Deserialize;
use serde_json::{Map, Value, json};

pub use fingerprints::{old_fingerprint_in, old_fingerprint_of};
pub use gradings::{filled_gradebook, grading_settings};
pub use rubrics::rubric_file;

use super::files::read_document;
use super::{COPIED_BOTS, LABEL_FILE, PLAN_FILE};
use crate::built_in::ChampionPlayer;
use crate::error::Result;
use crate::record::{BuiltIn, Identity, Record};
use crate::rules::HASH_SEED;
use crate::text::{decoder, one_line};

type Field = BTreeMap<String, Identity>;

/// Lifts what is stored in and beside some files of games.
pub struct Migration {
    files: Vec<PathBuf>,
    /// It is gathered only when old data is found, since that takes a pass over the files.
    known: OnceLock<KnownBots>,
}

/// The whole identities that later releases stored, by the keys that older data has for them.
#[derive(Default)]
struct KnownBots {
    by_name_and_first_hash: HashMap<(String, Option<String>), Identity>,
    by_source_key: HashMap<String, (String, Identity)>,
}

#[derive(Deserialize)]
struct StoredBot {
    name: String,
    /// The hash that the first release would have given, which counted files such as Thumbs.db.
    old_sha256: Option<String>,
    #[serde(flatten)]
    identity: Identity,
}

impl Migration {
    pub fn of(files: impl IntoIterator<Item = PathBuf>) -> Migration {
        Migration { files: files.into_iter().collect(), known: OnceLock::new() }
    }

    pub fn record(&self, record: &mut Record) {
        records::add_missing_facts(record);
        record.bots.iter_mut().for_each(|bot| self.complete(&bot.name, &mut bot.identity));
    }

    pub fn plan(&self, plan: &mut Map<String, Value>) {
        plan.get_mut("rules").into_iter().for_each(rules_of_a_run);
        let read = |key| Field::deserialize(plan.get(key)?).ok();
        let from_hashes = || {
            let hashes = BTreeMap::<String, Option<String>>::deserialize(plan.get("bots")?).ok()?;
            let identity = |(name, sha256): (String, Option<String>)| {
                let built_in = first_built_in(&name).filter(|_| sha256.is_none());
                (name, built_in.unwrap_or(Identity { sha256, ..Identity::default() }))
            };
            Some(hashes.into_iter().map(identity).collect())
        };
        let Some(mut field) = read("identities").or_else(from_hashes) else { return };
        field.iter_mut().for_each(|(name, identity)| self.complete(name, identity));
        let hashes = field.iter().map(|(name, identity)| (name.clone(), json!(identity.sha256)));
        plan.extend([("bots".into(), hashes.collect()), ("identities".into(), json!(field))]);
    }

    /// Lifts a .sources.json. Version 0.1.0 kept a map whose keys left out the entry file, so each
    /// value describes the last bot that played under its key.
    pub fn sources(&self, sources: &mut Map<String, Value>) {
        let Some(Value::Object(bots)) = sources.get("bots") else { return };
        let lift = |(key, source): (&String, &Value)| {
            let (name, identity) = self.known().by_source_key.get(key)?;
            let mut source = source.as_object()?.clone();
            source.extend([("name".into(), json!(name)), ("identity".into(), json!(identity))]);
            source.get_mut("argument").into_iter().for_each(drop_champion_version);
            Some(source)
        };
        sources.insert("bots".into(), bots.iter().filter_map(lift).collect());
    }

    fn complete(&self, name: &str, identity: &mut Identity) {
        if lacks_entry(identity) {
            let key = (name.to_owned(), identity.sha256.clone());
            self.known().by_name_and_first_hash.get(&key).inspect(|it| identity.clone_from(it));
        }
    }

    fn known(&self) -> &KnownBots {
        self.known.get_or_init(|| {
            let mut known = KnownBots::default();
            // A pipe can be read only once.
            let bots = self.files.iter().filter(|file| file.is_file()).flat_map(|it| bots_at(it));
            for StoredBot { name, old_sha256, identity } in
                bots.filter(|it| !lacks_entry(&it.identity))
            {
                let [sha256, class] =
                    [&identity.sha256, &identity.class].map(|it| it.as_deref().unwrap_or(""));
                let key = format!("{name} {sha256} {class}").trim_end().to_owned();
                known.by_source_key.insert(key, (name.clone(), identity.clone()));
                let key = (name, old_sha256.or(identity.sha256.clone()));
                known.by_name_and_first_hash.entry(key).or_insert(identity);
            }
            known
        })
    }
}

/// Earlier releases stored `--preload` and its string hashing among the rules of a tournament or a
/// grading. Each of their games still records them, but further games are played in today's way.
pub fn rules_of_a_run(rules: &mut Value) {
    if let Value::Object(rules) = rules {
        rules.insert("preload".into(), json!([]));
        rules.insert("preload_hash_seed".into(), json!(HASH_SEED));
    }
}

/// The bots of a file of games, in order. In a tournament they follow the bots that have copies.
fn bots_at(file: &Path) -> impl Iterator<Item = StoredBot> + use<> {
    #[derive(Deserialize)]
    struct Game {
        bots: Vec<StoredBot>,
    }
    let copies = fs::read_dir(file.with_file_name(COPIED_BOTS)).into_iter().flatten().flatten();
    let copied = copies.filter_map(|copy| {
        let label: Value = read_document(&copy.path().join(LABEL_FILE)).ok()??;
        let mut bot = label["identity"].as_object()?.clone();
        bot.insert("name".into(), label["name"].clone());
        serde_json::from_value(bot.into()).ok()
    });
    let games = File::open(file).into_iter().flat_map(|file| {
        let games = serde_json::Deserializer::from_reader(BufReader::new(decoder(file)));
        games.into_iter::<Game>().map_while(Result::ok)
    });
    copied.chain(games.flat_map(|game| game.bots))
}

fn lacks_entry(identity: &Identity) -> bool {
    identity.sha256.is_some() && identity.entry.is_none()
}

/// The first release told its built-in players only by their names.
fn first_built_in(name: &str) -> Option<Identity> {
    match name.split(['-', ':']).next()? {
        "awkward" => Some(Identity::of_built_in(BuiltIn::Awkward)),
        "champion" => Some(Identity::of_champion(1)),
        _ => None,
    }
}

fn drop_champion_version(argument: &mut Value) {
    if argument == "@champion:2" {
        *argument = json!("@champion");
    }
}

/// Completes a stored field from the bots that continue its tournament, where the files are the same.
pub fn complete_field(stored: &mut Field, entered: &Field) {
    for (name, identity) in stored {
        *identity = completed(name, identity.clone(), entered);
    }
}

/// Completes a stored identity from the entered bot of that name, if its files are the same.
pub fn completed(name: &str, stored: Identity, entered: &Field) -> Identity {
    let same = entered.get(name).filter(|now| lacks_entry(&stored) && now.sha256 == stored.sha256);
    same.cloned().unwrap_or(stored)
}

/// Gives a sentence on why unchanged files may show this difference from a tournament, or nothing.
pub fn why_files_may_differ(folder: &Path, difference: &str) -> &'static str {
    let is_of_files = difference.starts_with("bots.") || difference.starts_with("rules.shared.");
    match read_document::<Value>(&folder.join(PLAN_FILE)) {
        Ok(Some(plan)) if is_of_files && plan["identities"].is_null() => {
            ". If you changed nothing, the cause is a removed rule: the release that began this tournament counted files such as Thumbs.db and virtual environments. The stored games are kept, and `report` shows them"
        }
        _ => "",
    }
}

pub fn require_playable(name: &str, identity: &Identity) -> Result<()> {
    let which = match identity.version {
        None | Some(ChampionPlayer::VERSION) => return Ok(()),
        Some(1) => "the old champion (@veteran), which has been removed",
        Some(_) => "an earlier @champion, which has been replaced",
    };
    refuse!(
        "{} is {which}. Its games are kept, and `report` shows them, but only the release that played them can play it",
        one_line(name, 200)
    )
}

pub fn require_playable_field(field: &Field, gauntlet: Option<&String>) -> Result<()> {
    field.iter().try_for_each(|(name, identity)| {
        let advice = match gauntlet == Some(name) && name != "champion" {
            true => "Play a gauntlet of @champion into another --out",
            false => "To continue, pass the bots again with @champion in its place, and add --update. The old champion's games then stop counting",
        };
        require_playable(name, identity).map_err(|cause| input_error!("{cause}. {advice}"))
    })
}
