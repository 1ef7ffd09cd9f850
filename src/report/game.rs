//! One game as text: its moves as they are made, and how it ended.

use std::collections::VecDeque;

use crate::game::Opening;
use crate::referee::{Played, Record};
use crate::text::{counted, joined, listed, one_line, quoted};

/// A game can last a million moves; of a long one, only the start and the end are shown.
const ROWS_SHOWN_LIVE: usize = 2000;
const ROWS_SHOWN_AT_END: usize = 20;

pub struct MoveTable<'a> {
    names: [&'a str; 2],
    width: usize,
    count: usize,
    last: VecDeque<(usize, u32, u32, [f64; 2])>,
}

impl<'a> MoveTable<'a> {
    pub fn new(names: [&'a str; 2]) -> MoveTable<'a> {
        let width = names.iter().map(|name| name.chars().count()).fold(9, usize::max);
        MoveTable { names, width, count: 0, last: VecDeque::new() }
    }

    pub fn heading(&self, opening: &Opening) -> String {
        let ([first, second], width) = (self.names, self.width);
        let opening = match opening.moves() {
            [] => String::new(),
            moves => format!("Opening: {}\n", listed(moves)),
        };
        format!(
            "{opening}\n{:>5}  {:width$}  {:>7}  {:>7}  {first:>width$}  {second:>width$}\n",
            "#", "player", "move", "legal"
        )
    }

    /// `None` for a move that is held back.
    pub fn row(&mut self, played: &Played) -> Option<String> {
        self.count += 1;
        let legal = if played.board.is_finite() { played.board.legal_count() } else { u32::MAX };
        let row =
            (self.count, played.number, legal, played.time_left.map(|left| left.as_secs_f64()));
        if self.count <= ROWS_SHOWN_LIVE {
            return Some(self.format(row));
        }
        if self.last.len() == ROWS_SHOWN_AT_END {
            self.last.pop_front();
        }
        self.last.push_back(row);
        None
    }

    pub fn held_back(&self) -> String {
        let gap = match self.count.saturating_sub(ROWS_SHOWN_LIVE + ROWS_SHOWN_AT_END) {
            0 => String::new(),
            hidden => format!(
                "       … {} not shown; --json and --out keep them all …\n",
                counted(hidden, "move")
            ),
        };
        gap + &joined(self.last.iter().map(|&row| self.format(row)), "")
    }

    fn format(&self, (count, number, legal, clocks): (usize, u32, u32, [f64; 2])) -> String {
        let (name, width) = (self.names[(count + 1) % 2], self.width);
        let legal = if legal == u32::MAX { "∞".into() } else { legal.to_string() };
        let [first, second] = clocks.map(|left| format!("{left:.3} s"));
        format!(
            "{count:>5}  {name:width$}  {number:>7}  {legal:>7}  {first:>width$}  {second:>width$}\n"
        )
    }
}

/// The verdict, any traceback, and what each bot printed.
pub fn ending(record: &Record) -> String {
    let winner = one_line(record.winner.as_deref().unwrap_or("Nobody"), 200);
    let mut text = format!("\n{winner} wins ({}): {}", record.reason, explanation(record));
    for bot in record.bots.iter().filter(|bot| !bot.output.is_empty()) {
        text += &format!("\n{} printed:\n{}", one_line(&bot.name, 200), quoted(&bot.output));
    }
    text
}

/// The sentence and the tracebacks.
pub fn explanation(record: &Record) -> String {
    let tracebacks = record.bots.iter().filter_map(|bot| bot.traceback.as_deref());
    format!("{}.\n{}", one_line(&record.detail, 4000), joined(tracebacks.map(quoted), ""))
}
