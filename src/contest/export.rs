//! The whole contest as a static site: a front page, and the results pages of the ladder and the final.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use minijinja::context;
use minijinja::value::Serde;

use super::events::Stage;
use super::facts::Facts;
use super::games::Games;
use super::ladder::{Ratings, Standing, Tally};
use super::ledger::Ledger;
use super::run::stored_rules;
use super::settings::Settings;
use super::{FINAL, LADDER, PRACTICE, SHARDS, UPLOADS, final_round, pages, views};
use crate::caller::Caller;
use crate::error::Result;
use crate::publish;
use crate::record::{Identity, Record};
use crate::report::html::{ReviewBatch, STYLES};
use crate::stats::Rating;
use crate::store::files::write_whole;
use crate::store::outputs::resolved;
use crate::store::site;
use crate::text::counted;
use crate::tournament::{Archive, Ladder};

/// Gives the site's front page. It works whether or not the contest is being served.
pub fn write_site(folder: &Path, out: &Path, caller: Caller) -> Result<PathBuf> {
    let settings = Settings::read(folder)?;
    let private =
        [UPLOADS, LADDER, PRACTICE, FINAL, SHARDS].map(|name| resolved(&folder.join(name)));
    if private.iter().any(|it| it.starts_with(resolved(out)) || resolved(out).starts_with(it)) {
        refuse!(
            "{} would publish the entrants' code and the seeds with the site. Give --site a separate folder",
            out.display()
        );
    }
    let ledger = Ledger::open(folder)?;
    let facts = ledger.facts();
    let Some(rules) = stored_rules(facts)? else {
        refuse!(
            "the contest in {} has never been started, so there is nothing to publish. Start it first",
            folder.display()
        );
    };
    site::check(out)?;
    if let open @ 1.. = facts.open_cases.len() {
        caller.warn(format!(
            "the organiser's page has {} without a ruling. Publish again after you have ruled",
            counted(open, "game")
        ));
    }
    let mut games = Games::open(&folder.join(LADDER))?;
    let ratings =
        Tally::of(&mut games, facts)?.evidence(facts).rate(Vec::new(), settings.provisional_games);
    let has_ladder = ratings.records.iter().any(|record| *record != [0, 0]);
    if has_ladder {
        let archive = Archive::open(&[folder.join(LADDER)], caller.cancel)?;
        let archive = archive.of_ladder(games_that_count(facts, &games, &ratings));
        write_ladder(&archive, &games, &settings.title, &out.join(LADDER), caller)?;
    }
    let folders = final_round::folders(folder);
    let mut final_rows = None;
    if !facts.finalists.is_empty() && !folders.is_empty() {
        let archive = Archive::open(&folders, caller.cancel)?;
        let results = archive.results(drop)?;
        if results.complete {
            final_round::write_site(&archive, &results, &settings.title, &out.join(FINAL), caller)?;
            final_rows = Some(final_round::rows(&results));
        }
    }
    if final_rows.is_none() {
        caller.note(
            "the final is not over, so the site has only the ladder. Run this again after it",
        );
    }
    let more = context! {
        standings => Serde(&ratings.standings), final_rows => Serde(&final_rows), has_ladder,
        rulings => Serde(views::rulings(facts)), disqualified => Serde(views::disqualified(facts)), style => STYLES.concat() + include_str!("web/contest.css"),
    };
    let front_page = out.join("index.html");
    write_whole(&front_page, pages::render("site.html", &settings, &rules, more)?)?;
    Ok(front_page)
}

/// All of an entrant's versions appear under one name.
fn games_that_count(facts: &Facts, games: &Games, ratings: &Ratings) -> Ladder {
    let rating =
        |it: &Standing| (it.bot.clone(), Rating { elo: it.elo, elo_margin: Some(it.elo_margin) });
    let names: HashSet<String> = ratings.standings.iter().map(|it| it.bot.clone()).collect();
    let (ids, void_games) = (facts.first_game..=games.last_id(), facts.void_games(Stage::Ladder));
    let view = move |mut record: Record| {
        let counts = ids.contains(&record.id)
            && !void_games.hold(&record)
            && record.names().iter().all(|&name| names.contains(name));
        record.bots.iter_mut().for_each(|bot| bot.identity = Identity::default());
        counts.then_some(record)
    };
    Ladder { ratings: ratings.standings.iter().map(rating).collect(), view: Box::new(view) }
}

fn write_ladder(
    archive: &Archive,
    games: &Games,
    title: &str,
    out: &Path,
    caller: Caller,
) -> Result<()> {
    let results = archive.results(|read| caller.progress(read, None, "games read"))?;
    let stored_reviews: &ReviewBatch = &|records, _, reviewed| {
        records.iter().try_for_each(|record| {
            let place = record.as_ref().map_or(Ok(None), |record| games.find(record.id))?;
            reviewed(
                place.map(|place| place.read()).transpose()?.map(|played| played.contest.review),
            )
        })
    };
    publish::write_reviewed_site(
        archive,
        &results,
        &format!("{title}: the ladder"),
        Some(stored_reviews),
        out,
        caller,
    )
}
