//! The playground's one page.

use minijinja::value::Serde;
use minijinja::{Environment, context};

use crate::error::{Blame, Result};
use crate::report::html::{BOARD_SCRIPT, STYLE};
use crate::rules::Rules;

const STARTER: &str = include_str!("../kits/starter/bot.py");

pub fn render(
    rivals: &[String],
    rules: &Rules,
    largest_source: usize,
    nonce: &str,
) -> Result<String> {
    let values = context! {
        rivals => Serde(rivals), starter => STARTER, cap => rules.max_move, clock => rules.clock.to_string(), largest_source, nonce,
        styles => vec![STYLE, include_str!("web/playground.css")],
        scripts => vec![BOARD_SCRIPT, include_str!("web/jobs.js"), include_str!("web/table.js"), include_str!("web/playground.js")],
    };
    Environment::new()
        .render_named_str("playground.html", include_str!("web/playground.html"), values)
        .or_judge(|| "cannot make the page".into())
}
