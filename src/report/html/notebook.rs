//! The page that replays a few games in a notebook's cell.

use minijinja::{Environment, context};
use serde::Serialize;

use super::{Game, REPLAY_SCRIPTS, REPLAY_TEMPLATE, STYLES};
use crate::error::{Blame, Result};
use crate::text::json_for_script;

#[derive(Serialize)]
pub struct Seated {
    pub seats: [String; 2],
    pub game: Game,
}

pub fn notebook_page(games: &[Seated]) -> Result<String> {
    let data = serde_json::to_string(games).expect("the games are plain data");
    let values = context! {
        data => json_for_script(&data),
        style => STYLES.concat(),
        script => REPLAY_SCRIPTS.concat() + include_str!("../web/notebook.js"),
        is_reviewed => true,
        is_in_notebook => true,
    };
    let mut templates = Environment::new();
    let added = templates.add_template("replay.html", REPLAY_TEMPLATE);
    let page = include_str!("../web/notebook.html");
    let page = added.and_then(|()| templates.render_named_str("notebook.html", page, values));
    page.or_judge(|| "cannot make the page".into())
}
