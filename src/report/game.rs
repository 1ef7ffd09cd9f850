//! One game as text: its moves as they are made, and how it ended.

use std::collections::VecDeque;

use itertools::join;

use crate::game::Opening;
use crate::record::{Record, Seat};
use crate::referee::Move;
use crate::text::{counted, listed, one_line, quoted};

/// A game can last a million moves; of a long one, only the start and the end are shown.
const ROWS_SHOWN_LIVE: usize = 2000;
const ROWS_SHOWN_AT_END: usize = 20;

#[derive(Clone, Copy)]
struct Row {
    count: usize,
    seat: Seat,
    number: u32,
    /// The count of legal moves, or `None` while there are infinitely many.
    legal: Option<u32>,
    clocks: [f64; 2],
}

pub struct MoveTable {
    names: [String; 2],
    width: usize,
    count: usize,
    last: VecDeque<Row>,
}

impl MoveTable {
    pub fn new(names: [&str; 2]) -> MoveTable {
        let width = names.iter().map(|name| name.chars().count()).fold(9, usize::max);
        MoveTable { names: names.map(String::from), width, count: 0, last: VecDeque::new() }
    }

    pub fn heading(&self, opening: &Opening) -> String {
        let ([first, second], width) = (&self.names, self.width);
        let opening = match opening.moves() {
            [] => String::new(),
            moves => format!("Opening: {}\n", listed(moves)),
        };
        format!(
            "{opening}\n{:>5}  {:width$}  {:>7}  {:>7}  {first:>width$}  {second:>width$}\n",
            "#", "player", "move", "legal"
        )
    }

    /// Gives `None` for a move of a long game that is held back until the end.
    pub fn row(&mut self, played: &Move) -> Option<String> {
        self.count += 1;
        let row = Row {
            count: self.count,
            seat: played.seat,
            number: played.number,
            legal: played.board.is_finite().then(|| played.board.legal_count()),
            clocks: played.time_left.map(|left| left.as_secs_f64()),
        };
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
        gap + &join(self.last.iter().map(|&row| self.format(row)), "")
    }

    fn format(&self, Row { count, seat, number, legal, clocks }: Row) -> String {
        let (name, width) = (&self.names[seat], self.width);
        let legal = legal.map_or("∞".into(), |legal| legal.to_string());
        let [first, second] = clocks.map(|left| format!("{left:.3} s"));
        format!(
            "{count:>5}  {name:width$}  {number:>7}  {legal:>7}  {first:>width$}  {second:>width$}\n"
        )
    }
}

pub fn ending(record: &Record) -> String {
    let winner = one_line(record.winner.as_deref().unwrap_or("Nobody"), 200);
    let mut text = format!("\n{winner} wins ({}): {}", record.reason, explanation(record));
    for bot in record.bots.iter().filter(|bot| !bot.output.is_empty()) {
        text += &format!("\n{} printed:\n{}", one_line(&bot.name, 200), quoted(&bot.output));
    }
    text
}

pub fn explanation(record: &Record) -> String {
    let tracebacks = record.bots.iter().filter_map(|bot| bot.traceback.as_deref());
    format!("{}.\n{}", one_line(&record.detail, 4000), join(tracebacks.map(quoted), ""))
}
