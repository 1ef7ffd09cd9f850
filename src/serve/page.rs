//! The playground's one page, with its styles and scripts inside it.

use minijinja::value::Serde;
use minijinja::{Environment, context};
use serde_json::json;

use super::draft::{LARGEST_SOURCE, LONGEST_FILE_NAME};
use crate::error::{Blame, Result};
use crate::player::Entrant;
use crate::report::html::{BOARD_SCRIPT, STYLE};
use crate::rules::Rules;
use crate::text::grouped;

const STARTER: &str = include_str!("../kits/starter/bot.py");
const STYLES: [&str; 4] = [
    STYLE,
    include_str!("web/playground.css"),
    include_str!("web/table.css"),
    include_str!("web/bot.css"),
];
const LIBRARIES: [&str; 2] = [include_str!("web/vendor/codemirror.min.js"), BOARD_SCRIPT];
/// They run as one module, each after those that it uses.
const SCRIPTS: [&str; 16] = [
    include_str!("web/common.js"),
    include_str!("web/storage.js"),
    include_str!("web/jobs.js"),
    include_str!("web/game.js"),
    include_str!("web/grid.js"),
    include_str!("web/table.js"),
    include_str!("web/source.js"),
    include_str!("web/editor.js"),
    include_str!("web/draft.js"),
    include_str!("web/aside.js"),
    include_str!("web/logs.js"),
    include_str!("web/hint.js"),
    include_str!("web/play.js"),
    include_str!("web/watch.js"),
    include_str!("web/check.js"),
    include_str!("web/playground.js"),
];

fn about(rival: &Entrant) -> &'static str {
    match &*rival.argument {
        "@random_mover" => "plays at random",
        "@parity" => "counts what is left",
        "@theorist" => "knows the theorems",
        "@searcher" => "searches endgames",
        "@champion" => "the strongest",
        "@awkward" => "check's sparring partner",
        _ => "",
    }
}

pub fn render(rivals: &[Entrant], rules: &Rules, runs_bots: bool, nonce: &str) -> Result<String> {
    let settings = json!({
        "rules": rules, "starter": STARTER,
        "largestSource": LARGEST_SOURCE, "longestFileName": LONGEST_FILE_NAME,
    });
    let rivals: Vec<_> =
        rivals.iter().map(|rival| json!({"name": rival.name, "about": about(rival)})).collect();
    let values = context! {
        rivals => Serde(&rivals), rules => Serde(rules), settings => settings.to_string(),
        cap => grouped(rules.max_move), clock => rules.clock.to_string(), runs_bots, nonce,
        styles => STYLES.concat(), libraries => LIBRARIES.to_vec(), scripts => SCRIPTS.concat(),
    };
    Environment::new()
        .render_named_str("playground.html", include_str!("web/playground.html"), values)
        .or_judge(|| "cannot make the page".into())
}
