//! Fills the contest's templates: its live page, and the front page of its static site.

use itertools::Itertools;
use minijinja::value::Serde;
use minijinja::{Environment, Value, context};

use super::run::FixedRules;
use super::settings::Settings;
use super::work::Session;
use crate::error::{Blame, Result};
use crate::matches::Level;
use crate::report::html::REPLAY_TEMPLATE;
use crate::submission::pattern;
use crate::text::{counted, grouped, signed};

const TEMPLATES: [(&str, &str); 5] = [
    ("announcement.html", include_str!("templates/announcement.html")),
    ("index.html", include_str!("templates/index.html")),
    ("site.html", include_str!("templates/site.html")),
    ("rules.html", include_str!("templates/rules.html")),
    ("replay.html", REPLAY_TEMPLATE),
];

/// Cuts a text into pieces, of which every second one is a web address.
fn with_links(text: &str) -> Vec<&str> {
    let address = pattern(r#"https?://[^\s<>"]*[^\s<>".,;:!?)]"#);
    address.split(text).interleave(address.find_iter(text).map(|it| it.as_str())).collect()
}

/// `more` holds what only this page needs.
pub fn render(name: &str, settings: &Settings, fixed: &FixedRules, more: Value) -> Result<String> {
    let (FixedRules { rules, openings }, quotas, last) =
        (fixed, &settings.quotas, &settings.final_round);
    let values = context! {
        title => &settings.title, announcement => Serde(with_links(&settings.announcement)),
        opens => settings.opens.map(|it| settings.in_words(it)),
        deadline => settings.deadline.map(|it| settings.in_words(it)),
        most_legal_moves => openings.as_str().and_then(Level::named).map(Level::most_legal_moves),
        rules => Serde(rules), openings => Serde(openings), cap => grouped(rules.max_move),
        clock => rules.clock.to_string(), startup => rules.startup.to_string(),
        memory => rules.memory.to_string(), disk => rules.disk.to_string(),
        provisional_games => grouped(settings.provisional_games), games_per_version => grouped(settings.games_per_version),
        finalists => last.entrants, final_games => counted(last.games, "game"), final_rounds => counted(last.rounds, "round"),
        upload_size => quotas.upload_size.to_string(), disk_per_entrant => quotas.disk_per_entrant.to_string(),
        uploads_per_day => grouped(quotas.uploads_per_day), practice_per_day => grouped(quotas.practice_per_day),
        more,
    };
    let render = || {
        let mut templates = Environment::new();
        templates.add_filter("signed", |elo: f64| signed(elo, 0));
        TEMPLATES.into_iter().try_for_each(|(name, text)| templates.add_template(name, text))?;
        templates.get_template(name)?.render(context! { is_reviewed => true, ..values })
    };
    render().or_judge(|| "cannot make the contest's page".into())
}

/// The rules are the ones that the session really plays by.
pub fn live(settings: &Settings, Session { host, openings, .. }: &Session) -> Result<String> {
    let fixed = FixedRules { rules: host.rules.clone(), openings: openings.name() };
    render("index.html", settings, &fixed, context! { libraries => host.interpreter.libraries() })
}
