//! The static site's back end. Each job has a worker of its own, which calls `run` once.

use std::sync::Arc;
use std::time::Duration;

use base64::prelude::{BASE64_STANDARD, Engine};
use serde::Deserialize;
use serde_json::{Value, json};

use super::TAKES_BOTS;
use super::draft::Draft;
use super::jobs::{Job, Page, Task, tell_of_failure};
use super::request::{Common, Offer, Refusal, read};
use super::settings::{built_in_rivals, settings};
use crate::cancel::Cancel;
use crate::error::{Blame, Error, Result};
use crate::grading::{PracticeMark, Rubric};
use crate::player::{BotArg, Entrant, Host};
use crate::rules::Rules;
use crate::sandbox::{Scratch, bridge};
use crate::seed::Seed;
use crate::submission::Pick;

#[derive(Deserialize)]
struct Order {
    route: String,
    body: Value,
    rules: Rules,
    /// Pyodide's version of Python.
    python: String,
    /// It is used unless the request has one.
    seed: Seed,
    id: u64,
}

struct OwnPage;

impl Page for OwnPage {
    fn send(&self, event: Value) -> Result<()> {
        bridge::tell(&json!({"kind": "event", "event": event}), &[]);
        Ok(())
    }

    fn ask_for_move(&self, prompt: Value) -> Result<String> {
        self.send(prompt)?;
        bridge::ask::<Option<String>>(&json!({"kind": "move"}))?.ok_or(Error::Interrupted)
    }

    fn now(&self) -> Duration {
        bridge::now()
    }
}

#[unsafe(no_mangle)]
extern "C" fn run() {
    let done = bridge::ask(&json!({"kind": "order"})).and_then(carry_out);
    done.unwrap_or_else(|error| tell_of_failure(&OwnPage, error));
}

fn carry_out(Order { route, body, rules, python, seed, id }: Order) -> Result<()> {
    let (scratch, page) = (&Scratch::default(), &OwnPage);
    let rivals =
        built_in_rivals().filter_map(|name| BotArg::built_ins().find(|it| it.to_string() == name));
    let rivals = &rivals.map(|bot| Entrant::built_in(&bot, scratch)).collect::<Result<Vec<_>>>()?;
    let host = &Host::new(scratch, rules.to_play_again()?, python);
    // Only the build of the site asks for this.
    if route == "settings" {
        return page.send(settings(rivals, &host.rules, true));
    }
    let names = rivals.iter().map(|rival| rival.name.clone()).collect();
    let offer = Offer { rivals: names, cap: host.rules.max_move, runs_bots: true };
    let (task, common) =
        match offer.task(&route, &body).and_then(|task| Ok((task, read::<Common>(&body)?))) {
            Ok(request) => request,
            Err(Refusal(_, text)) => return page.send(json!({"event": "refused", "text": text})),
        };
    page.send(json!({"event": "accepted"}))?;
    let (rubric, rehearsal) = match task {
        _ if !TAKES_BOTS => (None, None),
        Task::Mark(..) => (None, fetch_rubric()?.map(|it| rehearse(it, scratch)).transpose()?),
        // A student can still check a bot while the teacher's rubric is wrong.
        Task::Check(_) | Task::Repeat(_) => (fetch_rubric().unwrap_or_default(), None),
        _ => (None, None),
    };
    let (rubric, rehearsal) = (rubric.as_ref(), rehearsal.as_ref());
    let (seed, cancel) = (common.seed.unwrap_or(seed), &Cancel::default());
    Job { id, seed, page, cancel, host, rivals, rubric, rehearsal, flags: &[] }.run(&task);
    Ok(())
}

/// Gives a file that the teacher has put beside index.html.
fn fetch(name: &str) -> Result<Option<Vec<u8>>> {
    let encoded: Option<String> = bridge::ask(&json!({"kind": "fetch", "name": name}))?;
    Ok(encoded.and_then(|it| BASE64_STANDARD.decode(it).ok()))
}

fn wrong() -> String {
    "this site's rubric.toml is wrong, so please tell your teacher".into()
}

fn fetch_rubric() -> Result<Option<Rubric>> {
    fetch("rubric.toml")?.map(|text| Rubric::parse(&text).or_input(wrong)).transpose()
}

fn rehearse(rubric: Rubric, scratch: &Scratch) -> Result<PracticeMark> {
    let opponent = |name: &String| {
        if name.starts_with('@') {
            let bot = BotArg::parse_unattended(name.as_ref()).or_input(wrong)?;
            return Entrant::built_in(&bot, scratch).map(Some);
        }
        let (path, pick) = name
            .split_once(':')
            .map_or((&**name, Pick::default()), |(path, pick)| (path, Pick::parse(pick)));
        let file = path.rsplit('/').next().unwrap_or(path);
        let draft = |bytes| Draft::new(file.into(), vec![(file.into(), Arc::from(bytes))], pick);
        fetch(path)?.map(|bytes| draft(bytes).enter(scratch)).transpose()
    };
    let opponents = rubric.games.opponents.iter().map(opponent).collect::<Result<_>>()?;
    PracticeMark::new(rubric, opponents)
}
