//! Reads what the page asks for. No request can name a path: a rival is chosen from a list, and a
//! visitor's bot comes with its files.
//!
//! Each route under `/api/` takes JSON, and answers with a line of JSON for each event.
//!
//! | route | keys; optional keys | events |
//! | --- | --- | --- |
//! | `game` | `rival`, `first`; a bot, `opening`, `warm_up`, `table` | `start`, `turn`, `move`, `end` |
//! | `check` | a bot | `progress`, `check`, `end` |
//! | `repeat` | a bot, `check`, `seed`; `before`, `took`, `table` | `start`, `move`, `confirming`, `end` |
//! | `strength` | a bot; `rival` or `before`, `from_empty` | `score`, `end` |
//! | `mark` | a bot; `address` | `progress`, `end` |
//! | `open`, `own` | a bot to unpack; nothing, for the bot that `serve` was given | `end` |
//! | `hint` | `moves` | `end` |
//! | `move`, `stop` | `game`, from the `start` event; and `move` | none |
//!
//! A bot is `source` with its name in `file`, or `files`, each with a `name` and `text` or `base64`.
//! Any job may have a `seed`, and may end with `error`. A game with the same `table` ends the last.

use itertools::Itertools;
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::Value;

use super::TAKES_BOTS;
use super::draft::{Draft, SentBot};
use super::game::Pairing;
use super::jobs::Task;
use super::repeat::Repeat;
use super::strength::{Against, Contest};
use crate::check::Scenario;
use crate::game::{Opening, parse_numbers};
use crate::record::Seat;
use crate::seed::Seed;
use crate::text::one_line;

const LONGEST_OPENING: usize = 5000;

/// Why a request is not served: a status of HTTP's, and sentences for the visitor.
pub struct Refusal(pub u16, pub String);

impl Refusal {
    pub const FORBIDDEN: u16 = 403;
    pub const NOT_FOUND: u16 = 404;
    pub const TOO_LARGE: u16 = 413;
    const MALFORMED: u16 = 422;

    pub fn bad(text: String) -> Refusal {
        Refusal(400, text)
    }

    pub fn no_such_page() -> Refusal {
        Refusal(Refusal::NOT_FOUND, "There is no such page.".into())
    }
}

/// What a back end offers, against which each request is checked.
pub struct Offer {
    pub rivals: Vec<String>,
    pub cap: u32,
    pub runs_bots: bool,
}

#[derive(Deserialize)]
struct GameRequest {
    rival: String,
    first: bool,
    #[serde(default)]
    opening: String,
    #[serde(default)]
    warm_up: bool,
}

#[derive(Deserialize)]
struct HintRequest {
    moves: String,
}

#[derive(Deserialize)]
struct RepeatRequest {
    check: String,
    seed: Seed,
    before: Option<SentBot>,
    #[serde(default)]
    took: f64,
}

#[derive(Deserialize)]
struct StrengthRequest {
    rival: Option<String>,
    before: Option<SentBot>,
    #[serde(default)]
    from_empty: bool,
}

#[derive(Deserialize)]
struct MarkRequest {
    address: Option<String>,
}

/// The fields that any request may have.
#[derive(Deserialize)]
pub struct Common {
    pub seed: Option<Seed>,
    #[cfg(unix)]
    pub table: Option<u64>,
}

pub fn read<T: DeserializeOwned>(body: &Value) -> Result<T, Refusal> {
    let malformed = |error: String| Refusal(Refusal::MALFORMED, one_line(&error, 300));
    T::deserialize(body).map_err(|error| malformed(format!("The request is wrong: {error}.")))
}

impl Offer {
    pub fn task(&self, route: &str, body: &Value) -> Result<Task, Refusal> {
        Ok(match route {
            "game" => {
                let GameRequest { rival, first, opening, warm_up } = read(body)?;
                let (rival, draft) = (self.rival(&rival)?, self.draft(Some(read(body)?))?);
                let seat = if first { Seat::First } else { Seat::Second };
                Task::Game(Pairing {
                    rival,
                    draft,
                    seat,
                    opening: self.opening(&opening)?,
                    warm_up,
                })
            }
            "hint" => Task::Hint(self.opening(&read::<HintRequest>(body)?.moves)?),
            _ if !TAKES_BOTS => return Err(Refusal::no_such_page()),
            "open" => Task::Open(read::<SentBot>(body)?.checked()?.ok_or_else(no_bot)?),
            "check" => Task::Check(self.bot(body)?),
            "repeat" => {
                let RepeatRequest { check, seed, before, took } = read(body)?;
                let unknown =
                    || Refusal::bad("There is no such check. Run the check again.".into());
                let scenario = Scenario::named(&check).ok_or_else(unknown)?;
                let before = self.draft(before)?.map(|before| (before, took));
                Task::Repeat(Repeat { draft: self.bot(body)?, scenario, seed, before })
            }
            "strength" => {
                let StrengthRequest { rival, before, from_empty } = read(body)?;
                let against = match (self.draft(before)?, rival) {
                    (Some(before), _) => Against::Before(before),
                    (None, Some(rival)) => Against::Rival(self.rival(&rival)?),
                    (None, None) => Against::Ladder,
                };
                Task::Strength(Contest { draft: self.bot(body)?, against, from_empty })
            }
            "mark" => Task::Mark(self.bot(body)?, read::<MarkRequest>(body)?.address),
            _ => return Err(Refusal::no_such_page()),
        })
    }

    fn rival(&self, name: &str) -> Result<usize, Refusal> {
        self.rivals.iter().position(|rival| rival == name).ok_or_else(|| {
            let names = self.rivals.iter().join(", ");
            Refusal::bad(format!("There is no such rival. Choose from {names}."))
        })
    }

    fn opening(&self, typed: &str) -> Result<Opening, Refusal> {
        let illegal =
            |cause| Refusal::bad(format!("That is not a legal sequence of moves: {cause}."));
        let moves = parse_numbers(typed).map_err(illegal)?;
        if moves.len() > LONGEST_OPENING {
            return Err(Refusal::bad(format!(
                "An opening, an undo or a hint may have at most {LONGEST_OPENING} moves."
            )));
        }
        Opening::new(moves, self.cap).map_err(illegal)
    }

    fn draft(&self, sent: Option<SentBot>) -> Result<Option<Draft>, Refusal> {
        match sent.map(SentBot::checked).transpose()?.flatten() {
            Some(_) if !self.runs_bots => Err(Refusal(Refusal::FORBIDDEN, "Pasted bots need the whole sandbox, which this server does not have. `sylver-judge doctor` says why.".into())),
            draft => Ok(draft),
        }
    }

    fn bot(&self, body: &Value) -> Result<Draft, Refusal> {
        self.draft(Some(read(body)?))?.ok_or_else(no_bot)
    }
}

fn no_bot() -> Refusal {
    Refusal(Refusal::MALFORMED, "The request is wrong: it has neither source nor files.".into())
}
