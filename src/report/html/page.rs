//! Fills the one template: as the front page, a bot's page, a match's, or all of them in one.

use std::collections::BTreeMap;
use std::hash::{Hash, Hasher};

use itertools::Itertools;
use minijinja::value::Serde;
use minijinja::{Environment, Value, context};
use serde::Serialize;

use super::catalog::{Bot, Catalog, Match, Pair};
use super::chunks::Parts;
use super::{Publication, REPLAY_SCRIPTS, REPLAY_TEMPLATE, STYLES};
use crate::error::{Blame, Result};
use crate::record::Reason;
use crate::report::standings::{caveats, crosstable_labels, legend, margin};
use crate::text::{counted, grouped, json_for_script, signed};
use crate::tournament::Ranking;

const MOST_BOTS_CROSSED: usize = 100;
pub const SCRIPTS: [&str; 10] = [
    REPLAY_SCRIPTS[0],
    REPLAY_SCRIPTS[1],
    REPLAY_SCRIPTS[2],
    REPLAY_SCRIPTS[3],
    include_str!("../web/data.js"),
    include_str!("../web/names.js"),
    include_str!("../web/front.js"),
    include_str!("../web/bot.js"),
    include_str!("../web/match.js"),
    include_str!("../web/views.js"),
];

#[derive(Clone, Copy, Default, Serialize)]
#[serde(tag = "kind", content = "key", rename_all = "snake_case")]
pub enum PageKind<'a> {
    /// The single-file page, which has everything in it.
    #[default]
    All,
    Front,
    Bot(&'a str),
    Match(&'a str),
    /// A bot or a match that no longer counts.
    Gone,
    /// The page that a bot or a match had before a bot got a second version. It leads to the front
    /// page, which finds what the address means now. It holds "bot" or "match", and the old key.
    Moved(&'a str, &'a str),
}

/// The data that the page's script receives.
#[derive(Default, Serialize)]
pub struct Contents<'a> {
    pub subject: PageKind<'a>,
    /// The bots are in the order of the standings.
    pub bots: Vec<&'a Bot>,
    /// The standings of the bots that this page has a view for.
    pub standings: Vec<Standing<'a>>,
    /// What the crosstable calls each of its bots.
    pub labels: Vec<String>,
    pub matches: Vec<Match<'a>>,
    pub has_rounds: bool,
    /// How many chunks the page's list of further matches has. On the front page that list has all
    /// the matches, and on a match's page it has the pair's rounds.
    pub match_parts: usize,
    /// The chunks of rows that are built into the page.
    pub parts: Parts,
}

#[derive(Serialize)]
pub struct Standing<'a> {
    #[serde(flatten)]
    bot: &'a Bot,
    rank: usize,
    points: u64,
    wins: String,
    losses: String,
    elo: String,
    margin: String,
    time: String,
    forfeits: &'a BTreeMap<Reason, u64>,
    losses_listed: String,
    loss_parts: usize,
}

pub struct Pages<'a> {
    publication: &'a Publication<'a>,
    pub catalog: &'a Catalog<'a>,
    templates: Environment<'static>,
    /// It is in the address of each file that a page loads, so that no cache serves an old one.
    edition: String,
}

impl<'a> Pages<'a> {
    pub fn new(publication: &'a Publication, catalog: &'a Catalog) -> Pages<'a> {
        let mut templates = Environment::new();
        let added = templates.add_template("results.html", include_str!("../web/results.html"));
        let added = added.and_then(|()| templates.add_template("replay.html", REPLAY_TEMPLATE));
        added.expect("the templates are valid");
        let mut hash = catalog.chunks.hash.clone();
        (STYLES, SCRIPTS).hash(&mut hash);
        Pages { publication, catalog, templates, edition: format!("{:x}", hash.finish()) }
    }

    pub fn standing(&self, place: usize) -> Standing<'a> {
        let (bot, standing) = (&self.catalog.bots[place], &self.catalog.results.standings[place]);
        let (chunks, losses) = (&self.catalog.chunks, format!("losses-{}", bot.key));
        Standing {
            bot,
            rank: standing.rank,
            points: standing.points,
            wins: grouped(standing.wins),
            losses: grouped(standing.losses),
            elo: signed(standing.rating.elo, 0),
            margin: margin(&standing.rating),
            time: format!("{:.1}", standing.time),
            forfeits: &standing.forfeits,
            losses_listed: grouped(chunks.rows(&losses)),
            loss_parts: chunks.ids(&losses).len(),
        }
    }

    pub fn crossed(&self) -> impl Iterator<Item = Pair> {
        let rows = 0..self.catalog.bots.len().min(MOST_BOTS_CROSSED);
        rows.array_combinations().map(|rows| self.catalog.pair(rows))
    }

    pub fn labels(&self) -> Vec<String> {
        crosstable_labels(self.catalog.results).into_iter().take(MOST_BOTS_CROSSED).collect()
    }

    /// `heading` goes before the title. `left_out` tells what a one-file page lacks.
    pub fn render(
        &self,
        heading: Option<&str>,
        contents: &Contents,
        left_out: Option<String>,
    ) -> Result<String> {
        let Publication { results, title, review, .. } = *self.publication;
        let has_front = matches!(contents.subject, PageKind::All | PageKind::Front);
        let is_whole = matches!(contents.subject, PageKind::All);
        let data = serde_json::to_string(contents).expect("the contents are plain data");
        let values = context! {
            title, heading, left_out, edition => self.edition.as_str(), subject => Serde(contents.subject),
            data => json_for_script(&data),
            root => if has_front { "" } else { "../" },
            has_given_names => self.publication.names.are_given,
            is_reviewed => review.is_some(),
            summary => format!("{}, {}", counted(results.standings.len(), "bot"), counted(results.games, "game")),
            caveats => caveats(results).into_iter().map(|caveat| caveat.what).collect_vec(),
            rows => if has_front { self.rows() } else { Vec::new() },
            retired => (results.retired > 0).then(|| counted(results.retired, "game")),
            legend => has_front.then(|| legend(results)), crossed => MOST_BOTS_CROSSED,
            is_ladder => results.ranked_by == Ranking::Ladder,
            has_ties => contents.labels.iter().any(|label| label.ends_with('a')),
            style => is_whole.then(|| STYLES.concat()), script => is_whole.then(|| SCRIPTS.concat()),
        };
        let template = self.templates.get_template("results.html");
        template.and_then(|it| it.render(values)).or_judge(|| "cannot make the page".into())
    }

    fn rows(&self) -> Vec<Value> {
        let standings = &self.catalog.results.standings;
        let ends =
            standings.iter().map(|it| it.rating.elo.abs() + it.rating.elo_margin.unwrap_or(0.0));
        let reach = ends.fold(1.0, f64::max);
        let percent = |elo: f64| format!("{:.1}", 50.0 * elo / reach);
        let row = |(place, standing): (usize, &crate::tournament::Standing)| {
            let (elo, margin) = (standing.rating.elo, standing.rating.elo_margin.unwrap_or(0.0));
            context! {
                bot => Serde(self.standing(place)), forfeits => grouped(standing.forfeits.values().sum::<u64>()),
                bar_start => percent(reach + elo - margin), bar_width => percent(2.0 * margin), dot => percent(reach + elo),
            }
        };
        standings.iter().enumerate().map(row).collect()
    }
}
