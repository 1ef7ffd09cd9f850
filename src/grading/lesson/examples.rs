//! Works out a few examples from the practice tests that went wrong.

use itertools::{Itertools, join};
use serde::{Deserialize, Serialize};

use super::forfeits;
use super::problems::{Kind, Problem};
use crate::check::TrialGame;
use crate::game::Position;
use crate::grading::exam::{Exam, ExamResult, Test};
use crate::grading::marks::Marks;
use crate::record::{CauseKind, Record, Stage};
use crate::review::Reviewer;
use crate::rules::Rules;
use crate::solver::{Outcome, Solver};
use crate::submission::{Pick, names};
use crate::text::{in_words, listed, one_line};
use crate::verdict::{MOST_MOVES_SPELT, check_command, move_command};

const MOST_EXAMPLES: usize = 3;
/// The solver's budget for one position of a practice game.
const STATES: u64 = 1_000_000;
const MOST_TRACEBACK_LINES: usize = 10;
const LONGEST_TRACEBACK_LINE: usize = 200;

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct Example {
    pub title: String,
    /// The moves before the bot's turn, or `None` if it failed before it had a turn.
    pub position: Option<Vec<u32>>,
    pub cap: u32,
    /// The seconds that the bot had for the whole test.
    pub clock: f64,
    /// The legal move that the bot made, if it made one.
    pub named: Option<u32>,
    /// Moves that would have won.
    pub winning: Vec<u32>,
    /// The opponent's winning answer to the bot's move.
    pub reply: Option<u32>,
    /// What happened, in sentences.
    pub story: Vec<String>,
    pub traceback: Option<String>,
    /// It repeats the bot's turn on the student's own computer.
    pub command: Option<String>,
    pub link: Option<String>,
}

/// Each of the main problems gets an example, if the practice has one. Wrong moves fill the rest.
pub fn choose(exam: &Exam, result: &ExamResult, main: &[Problem], marks: &Marks) -> Vec<Example> {
    let failed = result.practice.iter().filter_map(|test| Some((Kind::of(test, result)?, test)));
    let failed = failed.collect_vec();
    let ranked = failed.iter().enumerate().filter_map(|(index, (kind, test))| {
        let rank = main.iter().position(|problem| problem.kind.is_same_as(kind))?;
        let is_repeat = failed[..index].iter().any(|(earlier, _)| earlier.is_same_as(kind));
        let may_repeat = matches!(kind, Kind::WrongMove | Kind::LostGame);
        (may_repeat || !is_repeat).then_some(((is_repeat, rank), *kind, *test))
    });
    let ranked = ranked.sorted_by_key(|&(rank, ..)| rank);
    let examples = ranked.filter_map(|(_, kind, test)| Example::of(test, kind, exam, marks));
    examples.take(MOST_EXAMPLES).collect()
}

impl Example {
    fn of(test: &Test, kind: Kind, exam: &Exam, marks: &Marks) -> Option<Example> {
        let game = test.game()?;
        let record = &game.record;
        let title = match test {
            Test::Puzzle { .. } => "a practice puzzle".into(),
            Test::Game { rival, .. } => format!("a practice game against {rival}"),
            Test::Scenario { name, .. } => format!("a practice run of the check \"{name}\""),
        };
        let Rules { max_move: cap, clock, .. } = record.rules;
        let mut example = Example { title, cap, clock, ..Example::default() };
        let turn = match (kind, test) {
            (Kind::Forfeit(_), _) => example.show_forfeit(game),
            (Kind::NamedOne, _) => {
                example.story.push("Your bot named 1, and whoever names 1 loses.".into());
                Some(record.moves.len() - 1)
            }
            (Kind::WrongMove, Test::Puzzle { puzzle, .. }) => {
                example.winning.clone_from(&puzzle.answers);
                example.show_wrong_move(record, 0, puzzle.reply_to(record.moves[0]));
                Some(0)
            }
            (Kind::LostGame, _) => Some(example.show_mistake(game, exam)?),
            _ => return None,
        };
        let moves = [&record.opening[..], &record.moves[..turn.unwrap_or(0)]].concat();
        if game.forfeit().is_some_and(|cause| cause.stage == Stage::Loading) {
            example.title = "loading your bot".into();
        }
        let spelt_turn = turn.filter(|_| moves.len() <= MOST_MOVES_SPELT);
        let is_warm_up = game.forfeit().is_some_and(|cause| cause.stage == Stage::WarmingUp);
        example.command = match (spelt_turn.or(is_warm_up.then_some(0)), test) {
            // `check` repeats one of its own games, however long, but no other.
            (None, Test::Puzzle { .. } | Test::Game { .. }) if turn.is_some() => None,
            (turn, _) => Some(command(game, turn, marks)),
        };
        let address = exam.rubric.playground.as_ref().filter(|_| spelt_turn.is_some());
        example.link = address.map(|address| link(address, &moves, example.cap));
        example.named = turn.and_then(|turn| record.moves.get(turn).copied());
        example.position = turn.map(|_| moves);
        Some(example)
    }

    /// Gives the turn on which the bot failed, if it got that far.
    fn show_forfeit(&mut self, game: &TrialGame) -> Option<usize> {
        let (record, cause) = (&game.record, game.forfeit()?);
        self.traceback = game.traceback().map(|text| last_lines(&record.without_paths(text)));
        self.story.push(match (&cause.kind, &self.traceback) {
            (CauseKind::Raised { .. }, Some(_)) => "Python stopped with this error:".into(),
            _ if cause.stage == Stage::WarmingUp => format!(
                "Before each puzzle, your bot is asked for the first move of a new game. There it {}.",
                forfeits::what_it_did(game).0
            ),
            _ => forfeits::in_full(game).what + ".",
        });
        let is_its_turn = cause.stage == Stage::Playing && record.seat_to_move() == game.seat;
        is_its_turn.then_some(record.moves.len())
    }

    /// Gives the turn on which the bot first threw a won game away, if the solver can find it.
    fn show_mistake(&mut self, game: &TrialGame, exam: &Exam) -> Option<usize> {
        let (record, name) = (&game.record, game.record.names()[game.seat]);
        let mistakes = Reviewer::new(STATES).review(record).mistakes;
        let mistake = mistakes.into_iter().find(|it| it.bot == name && it.better.is_some())?;
        let position = Position::new(&mistake.position);
        if exam.practice.is_marked(&position) {
            return None;
        }
        let reply = match Solver::default().solve(&position.with(mistake.number), STATES) {
            Outcome::Win(reply) => reply,
            _ => None,
        };
        self.story.push("Your bot could still win here, but its next move lost the game.".into());
        self.winning.extend(mistake.better);
        self.show_wrong_move(record, mistake.index, reply);
        Some(mistake.index)
    }

    fn show_wrong_move(&mut self, record: &Record, turn: usize, reply: Option<u32>) {
        let named = record.moves[turn];
        self.story.push(match &self.winning[..] {
            [only] => format!("Your bot named {named}. Naming {only} would have won."),
            all => format!("Your bot named {named}. The winning moves were {}.", in_words(all)),
        });
        self.reply = reply.filter(|&reply| reply <= self.cap);
        let Some(reply) = self.reply else { return };
        let after = [&record.opening[..], &record.moves[..=turn], &[reply]].concat();
        let left = Position::new(&after).gaps().filter(|gaps| gaps.count() <= 200);
        self.story.push(match left.map(|gaps| gaps.numbers().collect_vec()) {
            Some(left) if left == [1] => {
                format!("After {named}, the opponent can name {reply}. That leaves only 1 for your bot.")
            }
            Some(left) => format!(
                "After {named}, the opponent can name {reply}. That leaves {}, and whichever you name, the opponent can then win.",
                listed(&left)
            ),
            None => format!("After {named}, the opponent wins by naming {reply}."),
        });
    }
}

fn last_lines(traceback: &str) -> String {
    let lines = traceback.trim_end().lines().collect_vec();
    let cut = lines.len().saturating_sub(MOST_TRACEBACK_LINES);
    let kept = lines[cut..].iter().map(|line| one_line(line, LONGEST_TRACEBACK_LINE));
    (cut > 0).then(|| "…".to_owned()).into_iter().chain(kept).join("\n")
}

/// Names the bot as the student would in their own folder, and holds none of the teacher's paths.
fn command(game: &TrialGame, turn: Option<usize>, marks: &Marks) -> String {
    let file = marks.file.split(':').next().unwrap_or_default();
    let is_one_file = names::is_code(file.as_ref()) || file.starts_with('@');
    let entry = marks.identity.entry.clone().filter(|_| !is_one_file && marks.chosen.is_some());
    let pick = Pick { file: entry, class: marks.identity.class.clone() };
    let bot = format!("{}{pick}", if is_one_file { file } else { "." });
    let record = &game.record;
    if turn.is_none() {
        return check_command(&bot, &Rules { warm_up: false, ..record.rules.clone() }.flags());
    }
    move_command(record, game.seat, turn, &game.seat.arrange(bot, String::new()), &[])
}

fn link(address: &str, moves: &[u32], cap: u32) -> String {
    let cap = if cap == Rules::default().max_move { String::new() } else { format!("&cap={cap}") };
    format!("{address}#position={}{cap}", join(moves, ","))
}
