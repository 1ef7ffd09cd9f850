//! What the events of the ledger add up to: who has entered, with which versions.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::path::PathBuf;

use jiff::Timestamp;

use super::events::{Event, GameName, Replay, Ruling, Stage, Status, Upload, hash_of};
use super::tokens::Hash;
use crate::record::Record;

pub struct Account {
    pub name: String,
    /// It is `None` once it has been revoked.
    pub token: Option<Hash>,
    pub disqualified: Option<String>,
    pub versions: Vec<usize>,
    /// The version that plays.
    pub current: Option<usize>,
    pub last_accepted: Option<usize>,
    /// When each of the entrant's appeals was made.
    pub appeals: Vec<Timestamp>,
}

pub struct Version {
    pub account: usize,
    /// It counts the entrant's uploads from 1.
    pub number: usize,
    pub at: Timestamp,
    pub upload: Upload,
    pub status: Status,
    /// The version whose rating it has. That is another one if the program did not change.
    pub rated_as: usize,
    /// The rated version that it replaced.
    pub follows: Option<usize>,
    /// A backup that was copied from a running contest can lack the newest files.
    pub has_file: bool,
}

pub struct Practice {
    pub version: usize,
    pub rival: Rival,
    pub at: Timestamp,
    /// It is empty until the match has been played.
    pub games: Vec<u64>,
    pub wins: u64,
}

#[derive(Clone)]
pub enum Rival {
    BuiltIn(String),
    Version(usize),
}

/// A game that somebody has appealed against, or that the organiser has looked into.
#[derive(Default)]
pub struct Case {
    /// The entrants who appealed, each with their message.
    pub appeals: Vec<(usize, String)>,
    pub awaits_replay: bool,
    pub replay: Option<Replay>,
}

/// Entrants and versions are given by their places in these lists, which never change.
#[derive(Default)]
pub struct Facts {
    uploads: PathBuf,
    pub accounts: Vec<Account>,
    pub versions: Vec<Version>,
    by_receipt: HashMap<String, usize>,
    unchecked: Vec<usize>,
    pub bytes_uploaded: u64,
    pub organiser: Option<Hash>,
    pub join_code: Option<Hash>,
    pub is_paused: bool,
    pub practices: Vec<Practice>,
    pub unplayed_practices: Vec<usize>,
    /// The games that are waiting for a ruling.
    pub open_cases: BTreeMap<GameName, Case>,
    pub rulings: Vec<(GameName, Ruling)>,
    pub rules: Option<serde_json::Value>,
    pub first_game: u64,
    pub finalists: Vec<usize>,
    /// Whether a ruling has changed the ladder since the finalists were chosen.
    pub must_choose_again: bool,
    /// It counts the events after which games that are under way must stop.
    pub interruptions: u64,
}

/// Each has its id, and the hash of its record.
#[derive(PartialEq)]
pub struct VoidGames(pub BTreeSet<(u64, String)>);

impl VoidGames {
    pub fn hold(&self, record: &Record) -> bool {
        self.0.iter().any(|(id, hash)| *id == record.id && *hash == hash_of(record))
    }
}

impl Version {
    pub fn program(&self) -> Option<&str> {
        match &self.status {
            Status::Accepted { program, .. } => Some(program),
            _ => None,
        }
    }
}

impl Facts {
    pub fn new(uploads: PathBuf) -> Facts {
        Facts { uploads, ..Facts::default() }
    }

    pub fn account_named(&self, name: &str) -> Option<usize> {
        self.accounts.iter().position(|account| account.name == name)
    }

    pub fn version_with(&self, receipt: &str) -> Option<usize> {
        self.by_receipt.get(receipt).copied()
    }

    pub fn owner_of(&self, version: usize) -> &Account {
        &self.accounts[self.versions[version].account]
    }

    pub fn is_playing(&self, version: usize) -> bool {
        let owner = self.owner_of(version);
        owner.current == Some(version) && owner.disqualified.is_none()
    }

    /// Gives the versions that are to be checked, the oldest first.
    pub fn waiting_for_checks(&self) -> impl Iterator<Item = usize> {
        self.unchecked.iter().copied().filter(|&it| self.owner_of(it).disqualified.is_none())
    }

    pub fn practices_of(&self, account: usize) -> impl DoubleEndedIterator<Item = &Practice> {
        self.practices.iter().filter(move |it| self.versions[it.version].account == account)
    }

    /// Whether the entrant is waiting for a ruling on this game.
    pub fn has_appealed(&self, account: usize, game: GameName) -> bool {
        self.open_cases.get(&game).is_some_and(|case| case.appeals.iter().any(|it| it.0 == account))
    }

    pub fn file_of(&self, upload: &Upload) -> PathBuf {
        self.uploads.join(&upload.receipt)
    }

    pub fn void_games(&self, stage: Stage) -> VoidGames {
        let void = self.rulings.iter().filter(|(game, it)| it.is_void && game.stage == stage);
        VoidGames(void.map(|(game, ruling)| (game.id, ruling.record.clone())).collect())
    }

    /// Gives `None` if the event speaks of something that the ledger does not have.
    pub fn apply(&mut self, event: Event, at: Timestamp) -> Option<()> {
        match event {
            Event::Invited { name, token } => match self.account_named(&name) {
                Some(account) => self.accounts[account].token = Some(token),
                None => self.accounts.push(Account {
                    name,
                    token: Some(token),
                    disqualified: None,
                    versions: Vec::new(),
                    current: None,
                    last_accepted: None,
                    appeals: Vec::new(),
                }),
            },
            Event::Revoked { name } => self.account_mut(&name)?.token = None,
            Event::Renamed { name, new_name } => self.account_mut(&name)?.name = new_name,
            Event::OrganiserInvited { token } => self.organiser = Some(token),
            Event::JoinCodeSet { code } => self.join_code = code,
            Event::Uploaded { name, upload } => {
                self.add_version(self.account_named(&name)?, upload, at)
            }
            Event::Checked { receipt, status } => self.settle(self.version_with(&receipt)?, status),
            Event::Disqualified { name, reason } => {
                self.account_mut(&name)?.disqualified = reason;
                self.must_choose_again = true;
            }
            Event::Paused { is_paused } => {
                self.is_paused = is_paused;
                self.interruptions += u64::from(is_paused);
            }
            Event::PracticeAsked { receipt, rival } => {
                let rival = match rival.starts_with('@') {
                    true => Rival::BuiltIn(rival),
                    false => Rival::Version(self.version_with(&rival)?),
                };
                let version = self.version_with(&receipt)?;
                self.unplayed_practices.push(self.practices.len());
                self.practices.push(Practice { version, rival, at, games: Vec::new(), wins: 0 });
            }
            Event::PracticePlayed { number, games, wins } => {
                let practice = self.practices.get_mut(number)?;
                (practice.games, practice.wins) = (games, wins);
                self.unplayed_practices.retain(|&other| other != number);
            }
            Event::Appealed { game, name, message } => {
                let appeal = (self.account_named(&name)?, message);
                self.accounts[appeal.0].appeals.push(at);
                self.open_cases.entry(game).or_default().appeals.push(appeal);
            }
            Event::ReplayAsked { game } => {
                self.open_cases.entry(game).or_default().awaits_replay = true
            }
            Event::Replayed { game, replay } => {
                if let Some(case) = self.open_cases.get_mut(&game) {
                    (case.awaits_replay, case.replay) = (false, Some(replay));
                }
            }
            Event::Ruled { game, ruling } => {
                self.open_cases.remove(&game);
                self.must_choose_again |= ruling.is_void && game.stage == Stage::Ladder;
                self.interruptions += u64::from(ruling.is_void && game.stage == Stage::Final);
                self.rulings.push((game, ruling));
            }
            Event::RulesFixed { rules, first_game } => {
                (self.rules, self.first_game) = (Some(rules), first_game);
            }
            Event::FinalistsChosen { receipts } => {
                self.finalists =
                    receipts.iter().map(|it| self.version_with(it)).collect::<Option<_>>()?;
                self.must_choose_again = false;
                self.interruptions += 1;
            }
        }
        Some(())
    }

    fn account_mut(&mut self, name: &str) -> Option<&mut Account> {
        self.accounts.iter_mut().find(|account| account.name == name)
    }

    fn add_version(&mut self, account: usize, upload: Upload, at: Timestamp) {
        let (index, has_file) = (self.versions.len(), self.file_of(&upload).exists());
        let versions = &mut self.accounts[account].versions;
        versions.push(index);
        self.by_receipt.insert(upload.receipt.clone(), index);
        let status = if has_file {
            self.bytes_uploaded += upload.size;
            self.unchecked.push(index);
            Status::Checking
        } else {
            let why = "The contest was restored from a backup that does not have this file. Upload it again.";
            Status::Rejected { why: why.into(), log: String::new() }
        };
        let (number, rated_as, follows) = (versions.len(), index, None);
        self.versions.push(Version {
            account,
            number,
            at,
            upload,
            status,
            rated_as,
            follows,
            has_file,
        });
    }

    fn settle(&mut self, index: usize, status: Status) {
        self.unchecked.retain(|&other| other != index);
        self.versions[index].status = status;
        let version = &self.versions[index];
        let Some(program) = version.program() else { return };
        let account = &mut self.accounts[version.account];
        account.current = version.has_file.then_some(index).or(account.current);
        let Some(last) = account.last_accepted.replace(index) else { return };
        let (last, is_same) =
            (self.versions[last].rated_as, self.versions[last].program() == Some(program));
        match is_same {
            true => self.versions[index].rated_as = last,
            false => self.versions[index].follows = Some(last),
        }
    }
}
