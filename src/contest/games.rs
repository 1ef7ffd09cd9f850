//! The games of the ladder or of practice: an ordinary games.jsonl, whose lines have one more key.
//!
//! Each start reads the file once, and writes an index into a temporary file. There each game
//! points to the one before it of each of its entrants, so memory need not hold any list of games.

use std::borrow::Cow;
use std::fs::File;
use std::io::{self, BufRead, BufReader};
use std::os::unix::fs::FileExt;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use super::denial::{Denial, DenialKind};
use super::events::GameName;
use super::facts::Facts;
use crate::error::{Blame, Result};
use crate::record::{Reason, Record, Seat};
use crate::review::{DEFAULT_STATES, Review, Reviewer};
use crate::store::{GAMES_FILE, Store};

const ENTRIES_A_WRITE: usize = 2048;
/// One page looks through this many games at most, since it holds the contest's lock.
const MOST_STEPS: usize = 10_000;
/// Lines may have been deleted, but an id that jumps by more than this is damaged.
const LARGEST_GAP: u64 = 1 << 20;

#[derive(Serialize, Deserialize)]
pub struct Played {
    #[serde(flatten)]
    pub record: Record,
    pub contest: Notes,
}

#[derive(Serialize, Deserialize)]
pub struct Notes {
    pub at: Timestamp,
    /// They are in seat order. A built-in has its name in place of a receipt.
    pub receipts: [String; 2],
    /// The ratings that the standings showed when the game was stored.
    pub elo: [f64; 2],
    /// The entrant who asked for it, if it is a practice game.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub asked_by: Option<String>,
    pub review: Review,
}

/// The few keys of a line that the ladder needs. Skipping the rest keeps a restart quick.
#[derive(Deserialize)]
struct Outline<'a> {
    id: u64,
    #[serde(borrow)]
    first: Cow<'a, str>,
    winner: Option<String>,
    reason: Reason,
    #[serde(borrow)]
    contest: OutlineOfNotes<'a>,
}

#[derive(Deserialize)]
struct OutlineOfNotes<'a> {
    at: Timestamp,
    #[serde(borrow)]
    receipts: [&'a str; 2],
    elo: [f64; 2],
}

/// A game between two versions that the ledger knows.
pub struct Summary {
    pub id: u64,
    pub at: Timestamp,
    pub versions: [usize; 2],
    pub winner: Option<Seat>,
    pub is_forfeit: bool,
    pub elo: [f64; 2],
}

/// One game's entry in the index, stored as eight numbers. They are all zero if the id has no game.
#[derive(Clone, Copy, Default)]
struct Entry {
    offset: u64,
    length: u32,
    /// It is 1 if the first seat won, 2 if the second did, and otherwise 0. A forfeit adds `FORFEIT`.
    winner: u32,
    /// They count from 1, and 0 stands for nobody.
    accounts: [u32; 2],
    earlier_ids: [u32; 2],
}

const FORFEIT: u32 = 4;

#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Only {
    Losses,
    Forfeits,
}

type Packed = [u32; 8];

impl Entry {
    fn packed(self) -> Packed {
        let Entry { offset, length, winner, accounts: [a, b], earlier_ids: [c, d] } = self;
        [offset as u32, (offset >> 32) as u32, length, winner, a, b, c, d]
    }

    fn unpacked([low, high, length, winner, a, b, c, d]: Packed) -> Entry {
        let offset = u64::from(high) << 32 | u64::from(low);
        Entry { offset, length, winner, accounts: [a, b], earlier_ids: [c, d] }
    }
}

pub struct Games {
    path: PathBuf,
    file: Arc<File>,
    pub length: u64,
    index: File,
    /// How many entries are in the index file. The later ones wait in `unwritten`.
    written: u64,
    unwritten: Vec<Packed>,
    /// The id of each entrant's latest game, or 0.
    latest: Vec<u32>,
}

/// Where a game is stored. The game can be read from there without the contest's lock.
pub struct Place {
    file: Arc<File>,
    entry: Entry,
}

impl Place {
    pub fn read(&self) -> Result<Played> {
        let (mut line, wrong) =
            (vec![0; self.entry.length as usize], || "cannot read a stored game".into());
        self.file.read_exact_at(&mut line, self.entry.offset).or_judge(wrong)?;
        serde_json::from_slice(&line).or_judge(wrong)
    }
}

impl Played {
    /// Each game gets the full search, once, and its review is stored with it.
    pub fn review(record: &Record) -> Review {
        Reviewer::new(DEFAULT_STATES).review(record)
    }
}

pub fn missing(game: GameName) -> Denial {
    DenialKind::Missing
        .because(format!("There is no game {} that you can open here. Check its number.", game.id))
}

impl Games {
    /// It holds no game until `read_new` is called.
    pub fn open(folder: &Path) -> Result<Games> {
        let path = folder.join(GAMES_FILE);
        let file = File::open(&path).or_input(|| format!("cannot read {}", path.display()))?.into();
        let index = tempfile::tempfile().or_judge(Games::index_failure)?;
        Ok(Games {
            path,
            file,
            length: 0,
            index,
            written: 0,
            unwritten: Vec::new(),
            latest: Vec::new(),
        })
    }

    fn index_failure() -> String {
        "cannot keep the index of the games; set TMPDIR to a folder with free space".into()
    }

    pub fn last_id(&self) -> u64 {
        self.written + self.unwritten.len() as u64
    }

    /// Adds the lines that are new in the file to the index, and shows each to `visit`.
    pub fn read_new(&mut self, facts: &Facts, mut visit: impl FnMut(Summary)) -> Result<()> {
        let (file, shown) = (self.file.clone(), self.path.display().to_string());
        let (mut reader, mut line) = (BufReader::with_capacity(1 << 16, &*file), Vec::new());
        let unreadable = || format!("cannot read {shown}");
        io::Seek::seek(&mut reader, io::SeekFrom::Start(self.length)).or_judge(unreadable)?;
        loop {
            line.clear();
            reader.read_until(b'\n', &mut line).or_judge(unreadable)?;
            // A server may be writing the last line just now.
            if !line.ends_with(b"\n") {
                return Ok(());
            }
            if !line.trim_ascii().is_empty() {
                let (last, outline) =
                    (self.last_id(), serde_json::from_slice::<Outline>(&line).ok());
                let outline = outline.filter(|it| (last + 1..last + LARGEST_GAP).contains(&it.id));
                let outline = outline.ok_or_else(|| {
                    input_error!("in {shown}, the line after game {last} is not the next game of this contest. Restore that line from a backup, or delete it")
                })?;
                self.add_to_index(&outline, line.len(), facts).into_iter().for_each(&mut visit);
            }
            self.length += line.len() as u64;
            if self.unwritten.len() >= ENTRIES_A_WRITE {
                self.write_index()?;
            }
        }
    }

    fn add_to_index(&mut self, game: &Outline, length: usize, facts: &Facts) -> Option<Summary> {
        let Outline {
            id,
            ref first,
            ref winner,
            reason,
            contest: OutlineOfNotes { at, receipts, elo },
        } = *game;
        let winner = winner.as_ref().map(|name| Seat::BOTH[usize::from(name != first)]);
        let versions = receipts.map(|receipt| facts.version_with(receipt));
        let mut entry = Entry { offset: self.length, length: length as u32, ..Entry::default() };
        entry.winner = winner.map_or(0, |seat| seat as u32 + 1)
            + if reason.is_forfeit() { FORFEIT } else { 0 };
        self.latest.resize(facts.accounts.len(), 0);
        for (seat, version) in versions.into_iter().enumerate() {
            let Some(account) = version.map(|it| facts.versions[it].account) else { continue };
            entry.accounts[seat] = account as u32 + 1;
            entry.earlier_ids[seat] = std::mem::replace(&mut self.latest[account], id as u32);
        }
        self.unwritten.resize((id - 1 - self.written) as usize, Packed::default());
        self.unwritten.push(entry.packed());
        Some(Summary {
            id,
            at,
            versions: [versions[0]?, versions[1]?],
            winner,
            is_forfeit: reason.is_forfeit(),
            elo,
        })
    }

    fn write_index(&mut self) -> Result<()> {
        let offset = self.written * size_of::<Packed>() as u64;
        let written = self.index.write_all_at(bytemuck::cast_slice(&self.unwritten), offset);
        written.or_judge(Games::index_failure)?;
        self.written += self.unwritten.len() as u64;
        self.unwritten.clear();
        Ok(())
    }

    /// Numbers the games, and stores all of them or none. Then it does as `read_new` does.
    pub fn store(
        &mut self,
        store: &mut Store,
        games: &mut [Played],
        facts: &Facts,
        mut visit: impl FnMut(Summary),
    ) -> Result<()> {
        // The last call may have stored its games and then failed to read them.
        self.read_new(facts, &mut visit)?;
        games.iter_mut().zip(self.last_id() + 1..).for_each(|(game, id)| game.record.id = id);
        store.append_together(games)?;
        self.read_new(facts, visit)
    }

    fn entry(&self, id: u64) -> Result<Option<Entry>> {
        let mut packed = Packed::default();
        if (1..=self.written).contains(&id) {
            let offset = (id - 1) * size_of::<Packed>() as u64;
            let read = self.index.read_exact_at(bytemuck::bytes_of_mut(&mut packed), offset);
            read.or_judge(Games::index_failure)?;
        } else if (1..=self.last_id()).contains(&id) {
            packed = self.unwritten[(id - 1 - self.written) as usize];
        }
        Ok(Some(Entry::unpacked(packed)).filter(|entry| entry.length > 0))
    }

    pub fn find(&self, id: u64) -> Result<Option<Place>> {
        Ok(self.entry(id)?.map(|entry| Place { file: self.file.clone(), entry }))
    }

    /// Gives an entrant's games, the latest first, starting from game `from` if that is one of
    /// them. It also gives the id to go on from, if there are more.
    pub fn of_account(
        &self,
        account: usize,
        from: Option<u64>,
        only: Option<Only>,
        most: usize,
    ) -> Result<(Vec<Place>, Option<u64>)> {
        let mut id = from.unwrap_or(self.latest.get(account).map_or(0, |&id| id.into()));
        let (mut places, mut steps) = (Vec::new(), 0..MOST_STEPS);
        while let Some(entry) = self.entry(id)?
            && let Some(seat) = entry.accounts.iter().position(|&it| it as usize == account + 1)
        {
            let is_lost = (entry.winner & !FORFEIT) as usize != seat + 1;
            let is_wanted = match only {
                None => true,
                Some(Only::Losses) => is_lost,
                Some(Only::Forfeits) => is_lost && entry.winner & FORFEIT != 0,
            };
            if steps.next().is_none() || (is_wanted && places.len() == most) {
                return Ok((places, Some(id)));
            }
            if is_wanted {
                places.push(Place { file: self.file.clone(), entry });
            }
            id = entry.earlier_ids[seat].into();
        }
        Ok((places, None))
    }
}
