//! A static site with every game, written as the games are read.
//!
//! A page that is opened from disk may not fetch a file, but it may run one. So each part of a
//! list is a script, with a line for each row.

use std::collections::BTreeSet;

use itertools::Itertools;

use super::annotator::{Annotator, Placed};
use super::catalog::{Catalog, Pair, all_rounds_key, match_key};
use super::chunks::{PageChunks, Parts};
use super::game::{DetailLevel, Game};
use super::page::{Contents, PageKind, Pages, SCRIPTS};
use super::{Publication, STYLES};
use crate::error::Result;
use crate::store::site::Draft;
use crate::text::{grouped, slug};

/// It has room for one match between each pair of the largest field.
const MOST_MATCHES: usize = 500_000;
const MOST_BYTES_PENDING: usize = 2 << 20;

pub fn write_site(publication: &Publication, draft: &Draft) -> Result<()> {
    if publication.results.matches > MOST_MATCHES {
        refuse!(
            "a site takes at most {} matches, and these games make {}. Use --html",
            grouped(MOST_MATCHES),
            grouped(publication.results.matches)
        );
    }
    let mut catalog = Catalog::new(publication, publication.archive.has_rounds());
    let gone = write_games(publication, &mut catalog, draft)?;
    let pages = Pages::new(publication, &catalog);
    // These are written first, since a new version of a bot takes its pages over.
    let notice = Contents { subject: PageKind::Gone, ..Contents::default() };
    let notice = pages.render(Some("No longer counted"), &notice, None)?;
    gone.iter().try_for_each(|page| draft.write(page, &notice))?;
    write_moved(&pages, draft)?;
    write_bots(&pages, draft)?;
    write_matches(&pages, draft, publication)?;
    write_front(&pages, draft)?;
    draft.write("data/results.css", &STYLES.concat())?;
    draft.write("data/results.js", &SCRIPTS.concat())
}

/// Gives the pages that the games which no longer count may have had.
fn write_games(
    publication: &Publication,
    catalog: &mut Catalog,
    draft: &Draft,
) -> Result<BTreeSet<String>> {
    let (ids_are_unique, all) = (publication.archive.is_tournament(), publication.results.games);
    let logs = publication.logs;
    let detail =
        DetailLevel { logs, longest_log: usize::MAX, longest_game: usize::MAX, ids_are_unique };
    let (mut gone, has_rounds) = (BTreeSet::new(), catalog.has_rounds);
    let mut annotator = Annotator::new(publication, all, |placed| {
        catalog.add(placed);
        let is_due = catalog.chunks.pending_bytes > MOST_BYTES_PENDING;
        if is_due { write_parts(catalog.chunks.take(), draft) } else { Ok(()) }
    });
    publication.archive.for_each(|record, place| {
        let Some(rows) = publication.results.rows_of(&record).filter(|_| place.counts) else {
            let [a, b] = record.names().map(|name| slug(publication.names.shown(name), None));
            gone.insert(match_page(&match_key([&a, &b], place.round)));
            gone.extend(has_rounds.then(|| match_page(&all_rounds_key([&a, &b]))));
            gone.extend([bot_page(&a), bot_page(&b)]);
            return Ok(());
        };
        let game = Game::of(&record, &detail, publication.names);
        let record = game.for_review(record);
        annotator.add(Placed { game, rows, round: place.round }, record)
    })?;
    annotator.finish()?;
    write_parts(catalog.chunks.take(), draft).map(|()| gone)
}

fn write_parts(parts: Parts, draft: &Draft) -> Result<()> {
    parts.into_iter().try_for_each(|(part, rows)| {
        let lines: String = rows.iter().map(|row| format!("row({row});\n")).collect();
        draft.append(&format!("data/{part}.js"), &lines)
    })
}

fn bot_page(key: &str) -> String {
    format!("bots/{key}.html")
}

fn match_page(key: &str) -> String {
    format!("matches/{key}.html")
}

/// Keeps the addresses that bots and matches had before a bot got a second version.
///
/// The games do not say which version came first, so every address that may have existed is kept.
fn write_moved(pages: &Pages, draft: &Draft) -> Result<()> {
    let catalog = pages.catalog;
    let write = |path: String, subject: PageKind| {
        let contents = Contents { subject, ..Contents::default() };
        draft.write(&path, &pages.render(Some("Moved"), &contents, None)?)
    };
    for key in catalog.bots.iter().filter_map(|bot| bot.unversioned_key()).unique() {
        write(bot_page(key), PageKind::Moved("bot", key))?;
    }
    let earlier_keys = |&(pair, round): &(Pair, u64)| {
        let [a, b] = pair.map(|place| &catalog.bots[place]);
        let [a, b] = [a, b].map(|bot| [&*bot.key].into_iter().chain(bot.unversioned_key()));
        // The first combination is the match's own key.
        a.cartesian_product(b).skip(1).map(move |(a, b)| match_key([a, b], round))
    };
    let mut keys = catalog.matches.keys().flat_map(earlier_keys).unique();
    keys.try_for_each(|key| write(match_page(&key), PageKind::Moved("match", &key)))
}

fn write_bots(pages: &Pages, draft: &Draft) -> Result<()> {
    let catalog = pages.catalog;
    let sides =
        catalog.matches.keys().flat_map(|&(pair, round)| pair.map(|bot| (bot, (pair, round))));
    let by_bot = sides.into_group_map();
    for (place, bot) in catalog.bots.iter().enumerate() {
        let matches = by_bot.get(&place).into_iter().flatten();
        let rows = matches.clone().flat_map(|&(pair, _)| pair).chain([place]).sorted().dedup();
        let contents = Contents {
            subject: PageKind::Bot(&bot.key),
            bots: rows.map(|place| &catalog.bots[place]).collect(),
            standings: vec![pages.standing(place)],
            matches: matches.map(|&(pair, round)| catalog.match_of(pair, round)).collect(),
            has_rounds: catalog.has_rounds,
            ..Contents::default()
        };
        draft.write(&bot_page(&bot.key), &pages.render(Some(&bot.name), &contents, None)?)?;
    }
    Ok(())
}

fn write_matches(pages: &Pages, draft: &Draft, publication: &Publication) -> Result<()> {
    let catalog = pages.catalog;
    for pair in catalog.matches.keys().map(|&(pair, _)| pair).dedup() {
        // The pair's pages all load one list of its rounds, so none of them grows with the rounds.
        let name = format!("rounds-{}", match_key(catalog.keys(pair), 0));
        let mut list = PageChunks::default();
        for round in catalog.rounds(pair).filter(|_| catalog.has_rounds) {
            list.add(name.clone(), 0, &catalog.match_of(pair, round));
        }
        write_parts(list.take(), draft)?;
        let rounds = catalog.rounds(pair);
        let rounds = rounds.map(|it| (catalog.match_of(pair, it), format!("round {}", it + 1)));
        let all_rounds = catalog.meeting(pair).filter(|_| catalog.has_rounds);
        for (shown, round) in rounds.chain(all_rounds.map(|it| (it, "all rounds".into()))) {
            publication.caller.cancel.check()?;
            let (key, [a, b]) = (shown.key.clone(), pair.map(|place| &catalog.bots[place]));
            let contents = Contents {
                subject: PageKind::Match(&key),
                bots: vec![a, b],
                standings: pair.map(|place| pages.standing(place)).into(),
                matches: vec![shown],
                has_rounds: catalog.has_rounds,
                match_parts: list.ids(&name).len(),
                ..Contents::default()
            };
            let heading = format!("{} against {}, {round}", a.name, b.name);
            draft.write(&match_page(&key), &pages.render(Some(&heading), &contents, None)?)?;
        }
    }
    Ok(())
}

/// Writes the front page, and the list in which a game is found by its id.
fn write_front(pages: &Pages, draft: &Draft) -> Result<()> {
    let (catalog, mut list) = (pages.catalog, PageChunks::default());
    for &(pair, round) in catalog.matches.keys() {
        list.add("matches".into(), 0, &catalog.match_of(pair, round));
    }
    write_parts(list.take(), draft)?;
    let contents = Contents {
        subject: PageKind::Front,
        bots: catalog.bots.iter().collect(),
        matches: pages.crossed().filter_map(|pair| catalog.meeting(pair)).collect(),
        labels: pages.labels(),
        has_rounds: catalog.has_rounds,
        match_parts: list.ids("matches").len(),
        ..Contents::default()
    };
    draft.write("index.html", &pages.render(None, &contents, None)?)
}
