//! What an entrant can ask for, and the limits on each request.

use jiff::{SignedDuration, Timestamp};

use super::denial::{Denial, DenialKind, Outcome};
use super::events::{Event, GameName, Stage, Status, Upload};
use super::facts::Facts;
use super::settings::Settings;
use super::state::{Contest, Phase};
use super::tokens::{self, Hash};
use super::uploads::Draft;
use super::{names, organiser};
use crate::player::LADDER;
use crate::rules::Bytes;

const DAY: SignedDuration = SignedDuration::from_hours(24);
const MOST_APPEALS_A_DAY: u64 = 10;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Visitor {
    Stranger,
    Entrant(usize),
    Organiser,
}

pub fn identify(facts: &Facts, token: &Hash) -> Outcome<Visitor> {
    let entrant = facts.accounts.iter().position(|account| account.token.as_ref() == Some(token));
    let organiser = (facts.organiser.as_ref() == Some(token)).then_some(Visitor::Organiser);
    organiser.or(entrant.map(Visitor::Entrant)).ok_or_else(|| {
        DenialKind::SignedOut.because(
            "That link or token is wrong, or has been revoked. Ask the organiser for a new one.",
        )
    })
}

/// Something of which an entrant may do only so much in any 24 hours.
pub struct Allowance {
    most: u64,
    /// When each one was used, the earliest first.
    used: Vec<Timestamp>,
}

impl Allowance {
    fn new(most: u64, times: impl Iterator<Item = Timestamp>) -> Allowance {
        let since = Timestamp::now() - DAY;
        Allowance { most, used: times.filter(|&at| at > since).collect() }
    }

    pub fn of_uploads(facts: &Facts, settings: &Settings, account: usize) -> Allowance {
        let times = facts.accounts[account].versions.iter().map(|&it| facts.versions[it].at);
        Allowance::new(settings.quotas.uploads_per_day, times)
    }

    pub fn of_practice(facts: &Facts, settings: &Settings, account: usize) -> Allowance {
        Allowance::new(
            settings.quotas.practice_per_day,
            facts.practices_of(account).map(|it| it.at),
        )
    }

    pub fn left(&self) -> u64 {
        self.most.saturating_sub(self.used.len() as u64)
    }

    /// `plural` names what is counted.
    fn check(&self, plural: &str, settings: &Settings) -> Outcome<()> {
        let Some(excess) = self.used.len().checked_sub(self.most as usize) else { return Ok(()) };
        Err(DenialKind::OverQuota.because(match self.used.get(excess) {
            Some(&at) => format!(
                "You have reached the limit of {} {plural} in 24 hours. Try again after {}.",
                self.most,
                settings.in_words(at + DAY + SignedDuration::from_mins(1))
            ),
            None => format!("This contest has no {plural}."),
        }))
    }
}

fn check_not_closed(facts: &Facts, settings: &Settings, now: Timestamp) -> Outcome<()> {
    let is_closed = !matches!(settings.phase(facts, now), Phase::NotOpen | Phase::Open);
    DenialKind::Forbidden.unless(
        !is_closed,
        "The deadline has passed, so the contest is closed. Follow the final on the front page.",
    )
}

fn check_takes_part(
    facts: &Facts,
    settings: &Settings,
    account: usize,
    now: Timestamp,
) -> Outcome<()> {
    check_not_closed(facts, settings, now)?;
    let text = match (&facts.accounts[account].disqualified, settings.opens) {
        (Some(reason), _) => {
            format!("You have been disqualified. Ask the organiser about this reason: {reason}")
        }
        (_, Some(opens)) if now < opens => {
            format!("The contest opens on {}. Come back then.", settings.in_words(opens))
        }
        _ => return Ok(()),
    };
    Err(DenialKind::Forbidden.because(text))
}

pub fn too_large(limit: u64) -> Denial {
    DenialKind::TooLarge.because(format!("An upload may be at most {}. Leave out what the bot does not need, such as a notebook's outputs.", Bytes(limit)))
}

fn no_room() -> Denial {
    DenialKind::NoRoom.because("The contest's disk is full, so nothing was stored. Tell the organiser, and try again later.")
}

fn check_upload(
    facts: &Facts,
    settings: &Settings,
    account: usize,
    size: u64,
    now: Timestamp,
) -> Outcome<()> {
    check_takes_part(facts, settings, account, now)?;
    Allowance::of_uploads(facts, settings, account).check("uploads", settings)?;
    let versions = facts.accounts[account].versions.iter().map(|&it| &facts.versions[it]);
    let used: u64 = versions.filter(|it| it.has_file).map(|it| it.upload.size).sum();
    let quota = settings.quotas.disk_per_entrant;
    DenialKind::TooLarge.unless(used + size <= quota.0, format!("With this one, your uploads would take more than the limit of {quota}. Send a smaller file, or ask the organiser for more room."))
}

/// An upload that has been stored.
pub struct Received {
    pub version: usize,
    /// It is false if the file is the one that the entrant last sent.
    pub is_new: bool,
}

impl Contest {
    /// Gives the name as it is stored, and the token.
    pub fn join(&self, code: &str, name: &str) -> Outcome<(String, String)> {
        let state = &mut *self.state();
        let settings = &state.settings;
        organiser::admit(&mut state.ledger, settings, name, |facts, now| {
            let is_right = facts.join_code == Some(Hash::of_code(code));
            DenialKind::Forbidden.unless(is_right, "That join code is wrong, or no longer works. Check it, or ask the organiser for an invitation.")?;
            check_not_closed(facts, settings, now)
        })
    }

    /// Refuses what it can before the file has arrived.
    pub fn begin_upload(&self, account: usize) -> Outcome<Draft> {
        let state = self.state();
        check_upload(state.facts(), &state.settings, account, 0, Timestamp::now())?;
        if self.lacks_room(&state, 0) { Err(no_room()) } else { Ok(Draft::begin(&self.folder)?) }
    }

    /// The token is checked again, since it may have been revoked while the file was arriving.
    pub fn finish_upload(
        &self,
        account: usize,
        token: &Hash,
        file: &str,
        draft: Draft,
    ) -> Outcome<Received> {
        DenialKind::Malformed
            .unless(draft.size > 0, "That file is empty. Save your bot, and upload it again.")?;
        let upload = Upload {
            receipt: tokens::new_receipt()?,
            file: names::file(file),
            size: draft.size,
            sha256: draft.sha256(),
        };
        let state = self.state();
        let (facts, last) = (state.facts(), state.facts().accounts[account].versions.last());
        // A rejected file is checked again, since the organiser may have installed what it lacked.
        let is_same = |&version: &usize| {
            let last = &facts.versions[version];
            (&last.upload.sha256, &last.upload.file) == (&upload.sha256, &upload.file)
                && last.has_file
                && !matches!(last.status, Status::Rejected { .. })
        };
        if let Some(version) = last.copied().filter(is_same) {
            return Ok(Received { version, is_new: false });
        }
        if self.lacks_room(&state, upload.size) {
            return Err(no_room());
        }
        drop(state);
        let path = draft.keep(&upload.receipt)?;
        let stored = self.change(|state| {
            state.ledger.add_if(|facts, now| {
                identify(facts, token)?;
                check_upload(facts, &state.settings, account, upload.size, now)?;
                Ok(Event::Uploaded { name: facts.accounts[account].name.clone(), upload })
            })?;
            Ok(Received { version: state.facts().versions.len() - 1, is_new: true })
        });
        stored.inspect_err(|_| _ = std::fs::remove_file(path))
    }

    /// `rival` is the name of an entrant, or of a built-in with its @.
    pub fn ask_for_practice(&self, account: usize, rival: &str) -> Outcome<()> {
        self.change(|state| {
            if self.lacks_room(state, 0) {
                return Err(no_room());
            }
            state.ledger.add_if(|facts, now| {
                check_takes_part(facts, &state.settings, account, now)?;
                Allowance::of_practice(facts, &state.settings, account)
                    .check("practice matches", &state.settings)?;
                let is_waiting = facts.practices_of(account).any(|it| it.games.is_empty());
                DenialKind::OverQuota.unless(
                    !is_waiting,
                    "Your last practice match has not been played yet. Wait for it.",
                )?;
                let own = facts.accounts[account].current.ok_or_else(|| {
                    DenialKind::Conflict
                        .because("You have no accepted version yet. Upload a bot first.")
                })?;
                let receipt = |version: usize| facts.versions[version].upload.receipt.clone();
                let other =
                    facts.account_named(rival).and_then(|other| facts.accounts[other].current);
                let other = other.filter(|&version| version != own && facts.is_playing(version));
                let rival = other.map(receipt).or(LADDER.contains(&rival).then(|| rival.into()));
                let rival = rival.ok_or_else(|| {
                    DenialKind::Missing.because(format!(
                        "That rival is not available. Choose another entrant from the standings, or one of {}.",
                        LADDER.join(", ")
                    ))
                })?;
                Ok(Event::PracticeAsked { receipt: receipt(own), rival })
            })
        })
    }

    pub fn appeal(&self, account: usize, game: GameName, message: &str) -> Outcome<()> {
        let message = names::message(message, "the reason for your appeal")?;
        DenialKind::Malformed.unless(
            game.stage != Stage::Practice,
            "A practice game does not count, so it needs no appeal.",
        )?;
        let played = self.find_game(game)?;
        self.change(|state| {
            state.ledger.add_if(|facts, _| {
                let name = facts.accounts[account].name.clone();
                DenialKind::Forbidden.unless(
                    played.record.names().contains(&&*name),
                    "You can appeal only against a game of your own.",
                )?;
                organiser::check_not_void(facts, game, &played)?;
                let is_open = facts.has_appealed(account, game);
                DenialKind::Conflict.unless(
                    !is_open,
                    "You have appealed against this game already. Wait for the ruling.",
                )?;
                let times = facts.accounts[account].appeals.iter().copied();
                Allowance::new(MOST_APPEALS_A_DAY, times).check("appeals", &state.settings)?;
                Ok(Event::Appealed { game, name, message })
            })
        })
    }
}
