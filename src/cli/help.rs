//! Keeps `-h` short. It shows the flags that most people need, and `--help` shows them all.

use clap::Command;

/// The ids of each command's common flags. A command that is not here shows all of its flags.
const COMMON_FLAGS: [(&str, &[&str]); 12] = [
    ("match", &["games", "opening", "openings", "review", "jobs", "out", "json", "clock", "seed"]),
    ("move", &["debug", "profile", "game", "id", "at"]),
    ("check", &["rubric", "strict", "json", "python"]),
    ("tune", &["vary", "against", "games", "json"]),
    ("grade", &["list", "rubric", "out", "gradebook", "column", "csv", "student", "regrade"]),
    ("tournament", &["out", "games", "rounds", "openings", "update", "site", "csv"]),
    ("contest", &["listen", "organiser", "invite", "join_code", "site"]),
    ("report", &["site", "title", "review", "csv", "json"]),
    ("replay", &["python", "json"]),
    ("solve", &["all", "explain", "time", "json"]),
    ("serve", &["port", "rubric"]),
    ("new", &["kit", "rubric"]),
];

pub fn with_short_help(cli: Command) -> Command {
    COMMON_FLAGS.into_iter().fold(cli, |cli, (name, common)| {
        cli.mut_subcommand(name, |command| {
            command.mut_args(|arg| {
                let is_shown = arg.is_positional() || common.contains(&arg.get_id().as_str());
                arg.hide_short_help(!is_shown)
            })
        })
    })
}

#[cfg(test)]
mod tests {
    use clap::CommandFactory;

    use super::*;

    #[test]
    fn every_common_flag_exists() {
        let cli = crate::cli::Cli::command();
        for (name, common) in COMMON_FLAGS {
            let flags = cli.find_subcommand(name).unwrap().get_arguments();
            let found = flags.filter(|flag| common.contains(&flag.get_id().as_str()));
            assert_eq!(found.count(), common.len(), "{name}");
        }
    }
}
