//! The person in the browser, as a `Player`.

use serde_json::json;

use super::jobs::Page;
use crate::error::Result;
use crate::player::read_move;
use crate::referee::{Player, Reply, Turn};

pub struct Visitor<'a>(pub &'a dyn Page);

impl Player for Visitor<'_> {
    fn choose(&mut self, turn: &Turn) -> Result<Reply> {
        let mut slip = None;
        loop {
            let typed = self.0.ask_for_move(json!({"event": "turn", "slip": slip}))?;
            match read_move(&typed, turn.board) {
                Ok(number) => return Ok(Reply::untimed(number)),
                Err(complaint) => slip = Some(complaint),
            }
        }
    }
}
