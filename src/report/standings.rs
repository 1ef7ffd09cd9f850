//! Standings and the crosstable, as text, Markdown and CSV.

use itertools::join;

use super::table::table;
use super::{csv, markdown};
use crate::record::Reason;
use crate::seed::Seed;
use crate::stats::Rating;
use crate::text::{counted, first_few, grouped, one_line, signed};
use crate::tournament::{Ranking, Results, Standing};
use crate::verdict::Explanation;

/// A wider crosstable cannot be read as text.
const WIDEST_CROSSTABLE: usize = 24;

type Table = fn(&[&str], Vec<Vec<String>>) -> String;
type Name = fn(&Standing) -> &str;

/// The note under the standings, on how to read them.
pub fn legend(results: &Results) -> String {
    let order = match results.ranked_by {
        Ranking::Points => {
            "Bots with equal points are ranked by games won, then by games won among those still tied, then by fewer forfeits."
        }
        Ranking::Gauntlet(_) => {
            "This is a gauntlet, so the places do not follow the points. Each rival is placed by its share of the games against the gauntlet's bot. A rival that won more than half is placed above that bot."
        }
        Ranking::Ladder => {
            return "The places follow the rating of each entrant's last version. The games are those of all their versions, the weaker ones too.".into();
        }
        Ranking::Elo => {
            "Some bots have not met, so the places follow the Elo ratings and not the points."
        }
    };
    let lacking = match results.standings.iter().any(|it| it.rating.elo_margin.is_none()) {
        true => " A rating has no margin (± ?) where a bot's results are too few or all alike.",
        false => "",
    };
    format!("A match won is 3 points, and a tie 1. {order}{lacking}")
}

pub fn margin(rating: &Rating) -> String {
    rating.elo_margin.map_or("?".into(), |margin| format!("{margin:.0}"))
}

fn forfeits(standing: &Standing) -> String {
    join(standing.forfeits.iter().map(|(reason, count)| format!("{count} {reason}")), ", ")
}

fn standings(results: &Results, table: Table, name: Name) -> String {
    let row = |standing: &Standing| {
        let Standing { rank, points, wins, losses, rating, time, .. } = standing;
        let elo = format!("{} ± {}", signed(rating.elo, 0), margin(rating));
        let [points, wins, losses] = [points, wins, losses].map(u64::to_string);
        let (name, time) = (one_line(name(standing), 200), format!("{time:.1} s"));
        vec![rank.to_string(), name, points, wins, losses, elo, time, forfeits(standing)]
    };
    table(
        &["#", "bot", "points", "wins", "losses", "Elo", "time", "forfeits"],
        results.standings.iter().map(row).collect(),
    )
}

/// What the crosstable calls each bot: its rank, with a letter if others share it, as in "4b".
pub fn crosstable_labels(results: &Results) -> Vec<String> {
    let ties = results.standings.chunk_by(|a, b| a.rank == b.rank);
    let labels = ties.flat_map(|tied| {
        let letters = |index| if tied.len() > 1 { letters(index) } else { String::new() };
        (0..tied.len()).map(move |index| format!("{}{}", tied[0].rank, letters(index)))
    });
    labels.collect()
}

/// Counts from a to z, and goes on with aa, ab and so on.
fn letters(index: usize) -> String {
    let start = (index / 26).checked_sub(1).map(letters).unwrap_or_default();
    format!("{start}{}", char::from(b'a' + (index % 26) as u8))
}

fn crosstable(results: &Results, table: Table, name: Name) -> String {
    let shown = &results.standings[..results.standings.len().min(WIDEST_CROSSTABLE)];
    let labels = &crosstable_labels(results)[..shown.len()];
    let row = |(row, standing): (usize, &Standing)| {
        let cells = shown.iter().enumerate().map(|(column, rival)| {
            match (standing.against[column], rival.against[row]) {
                (0, 0) => "-".into(),
                (won, lost) => format!("{won}:{lost}"),
            }
        });
        [labels[row].clone(), one_line(name(standing), 200)].into_iter().chain(cells).collect()
    };
    let header: Vec<&str> =
        ["", "won:lost against"].into_iter().chain(labels.iter().map(String::as_str)).collect();
    let cut = match results.standings.len() - shown.len() {
        0 => String::new(),
        rest => format!(
            "\nThe crosstable leaves out the last {}; --json has them all.\n",
            counted(rest, "bot")
        ),
    };
    table(&header, shown.iter().enumerate().map(row).collect()) + &cut
}

fn summary(results: &Results, seed: Option<Seed>) -> String {
    let seed = seed.map(|seed| format!(", seed {seed}")).unwrap_or_default();
    let retired = match results.retired {
        0 => String::new(),
        count => {
            format!(" Not counted: {} of bots since replaced or withdrawn.", counted(count, "game"))
        }
    };
    let (bots, games) = (counted(results.standings.len(), "bot"), counted(results.games, "game"));
    format!("{bots}, {games}{seed}.{retired}")
}

pub fn caveats(results: &Results) -> Vec<Explanation> {
    let unverified = (results.unverified > 0).then(|| Explanation {
        what: format!(
            "These standings count {} whose moves, times or result failed verification",
            counted(results.unverified, "game")
        ),
        advice: "Run `sylver-judge verify` on the same folders to list them".into(),
    });
    let rules = results
        .differing_rules
        .iter()
        .map(|(rule, values)| format!("{rule} was {}", values.join(" or ")));
    let rules = (!results.differing_rules.is_empty()).then(|| Explanation {
        what: format!("The games had differing rules: {}", join(rules, "; ")),
        advice: "To compare bots fairly, use a separate --out for each set of rules".into(),
    });
    [shortfall(results), unverified, rules, odds(results), seat(results), repeats(results)]
        .into_iter()
        .flatten()
        .collect()
}

fn odds(results: &Results) -> Option<Explanation> {
    let own = |it: &Standing| Some(format!("{} had {} s", it.public_name(), it.settings.clock?));
    let clocks = Vec::from_iter(results.standings.iter().filter_map(own));
    (!clocks.is_empty()).then(|| Explanation {
        what: format!("These games were played with odds: {}", first_few(&clocks, 20, ", ")),
        advice: String::new(),
    })
}

/// A line for each bot that has parameters which its name does not show.
fn parameters(results: &Results) -> String {
    let unshown = results.standings.iter().filter(|it| results.stored_name(it) == it.bot);
    let line = |it: &Standing| {
        let params = it.settings.params.iter().map(|(key, value)| format!("{key}={value}"));
        format!("{} played with {}.\n", it.bot, one_line(&join(params, ", "), 300))
    };
    unshown.filter(|it| !it.settings.params.is_empty()).map(line).collect()
}

fn seat(results: &Results) -> Option<Explanation> {
    let seat = results.deciding_seat?;
    let what = format!(
        "The order of play decided these games: whoever moved {} won {} of {}, so the standings say little about skill",
        seat.word(),
        grouped(results.wins_by_seat[seat]),
        grouped(results.games)
    );
    let advice = match results.has_one_opening {
        true => "To measure skill, play into another --out with --openings @balanced",
        false => {
            "The bots do about equally well in these openings, so try harder ones, such as @balanced:hard"
        }
    };
    Some(Explanation { what, advice: advice.into() })
}

fn repeats(results: &Results) -> Option<Explanation> {
    (results.repeats > 0).then(|| Explanation {
        what: format!(
            "Deterministic bots repeated {} move for move. Repeats earn points, but do not count in the ratings",
            counted(results.repeats, "game")
        ),
        advice: "For more evidence, use more openings, as --openings @balanced does".into(),
    })
}

fn shortfall(results: &Results) -> Option<Explanation> {
    const MOST_NAMED: usize = 30;
    let planned = results.planned.filter(|_| !results.complete)?;
    let shards = results.missing_shards.iter().take(MOST_NAMED).map(|&shard| String::from(shard));
    let (named, advice) = (join(shards, ", "), "Pass the folders of all the shards to `report`");
    let advice = match results.missing_shards.len() {
        0 => "Run the tournament's command again to play the rest".to_owned(),
        1..=MOST_NAMED => format!("Missing shards: {named}. {advice}"),
        count => format!("Missing shards: {named} and {} more. {advice}", count - MOST_NAMED),
    };
    let what = format!(
        "The tournament is incomplete: {} of {} games are here, and unfinished matches earn no points",
        grouped(results.games),
        grouped(planned)
    );
    Some(Explanation { what, advice })
}

fn page(
    results: &Results,
    seed: Option<Seed>,
    table: Table,
    name: Name,
    escaped: fn(&str) -> String,
) -> String {
    let caveats: String = caveats(results)
        .iter()
        .map(|caveat| format!("\n{}", escaped(&format!("{caveat}."))))
        .collect();
    let (standings, crosstable) =
        (standings(results, table, name), crosstable(results, table, name));
    format!(
        "{}{caveats}\n\n{standings}\n{crosstable}\n{}\n",
        summary(results, seed),
        legend(results)
    )
}

/// It is for the organiser alone, and shows the seed and the stored names.
pub fn as_text(results: &Results) -> String {
    page(results, results.seed, table, |it| &it.bot, str::to_owned)
        + &parameters(results)
        + &who_is_who(results)
}

fn who_is_who(results: &Results) -> String {
    if results.standings.iter().all(|standing| standing.published_as.is_none()) {
        return String::new();
    }
    let row = |it: &Standing| {
        let cells = [&it.bot, it.public_name(), &it.student_ids.join(", ")];
        cells.map(|cell| one_line(cell, 200)).into()
    };
    let rows = results.standings.iter().filter(|it| it.published_as.is_some()).map(row);
    format!(
        "\nKeep this report private. These bots have another name in --html, --site, --markdown and --csv.\nYou can choose the names with --names FILE.\n\n{}",
        table(&["bot", "published as", "id"], rows.collect())
    )
}

/// It is made to be published, so it shows no seed and no id.
pub fn as_markdown(results: &Results) -> String {
    format!(
        "# Standings\n\n{}",
        page(results, None, markdown::table, Standing::public_name, markdown::escaped)
    )
}

pub fn as_csv(results: &Results) -> Vec<u8> {
    let reasons = Reason::FORFEITS.map(|reason| reason.to_string());
    let header = ["rank", "bot", "points", "wins", "losses", "elo", "elo_margin", "time"]
        .into_iter()
        .chain(reasons.iter().map(String::as_str))
        .chain(results.deciding_seat.map(|_| "deciding_seat"));
    let row = |standing: &Standing| {
        let Standing { rank, points, wins, losses, rating, time, forfeits, .. } = standing;
        let figures = [*points as f64, *wins as f64, *losses as f64, rating.elo].map(Some);
        let figures = figures.into_iter().chain([rating.elo_margin, Some(*time)]);
        let figures = figures.map(|figure| figure.map(|it| it.to_string()).unwrap_or_default());
        let forfeits =
            Reason::FORFEITS.map(|reason| forfeits.get(&reason).unwrap_or(&0).to_string());
        let seat = results.deciding_seat.map(|seat| seat.word().to_owned());
        let names = [rank.to_string(), one_line(standing.public_name(), 200)];
        names.into_iter().chain(figures).chain(forfeits).chain(seat).collect()
    };
    csv::table(&header.collect::<Vec<_>>(), results.standings.iter().map(row).collect())
}

#[cfg(test)]
mod tests {
    #[test]
    fn any_number_of_tied_bots_get_different_letters() {
        let letters = [0, 25, 26, 27, 701, 702].map(super::letters);
        assert_eq!(letters, ["a", "z", "aa", "ab", "zz", "aaa"]);
    }
}
