//! `--param` and `--bot-clock`: settings that one bot has, and its rivals do not.

use std::collections::HashSet;

use itertools::{Itertools, join};

use super::values::seconds;
use crate::error::Result;
use crate::player::Entrant;
use crate::record::BotSettings;
use crate::text::{first_few, one_line};

const MOST_PARAMS: usize = 100;
const LONGEST_KEY: usize = 64;
const LONGEST_VALUE: usize = 1000;

/// Variables that steer Python, the loader, the harness or a library's threads start with these.
const RESERVED_PREFIXES: [&str; 21] = [
    "PYTHON",
    "PYPY",
    "SYLVER_",
    "LD_",
    "DYLD_",
    "GLIBC_",
    "GCONV_",
    "MALLOC_",
    "MIMALLOC_",
    "JE_",
    "LC_",
    "OMP_",
    "GOMP_",
    "KMP_",
    "MKL_",
    "OPENBLAS_",
    "NUMBA_",
    "TF_NUM_",
    "CONDA_",
    "SETUPTOOLS_",
    "VIRTUAL_ENV",
];
const RESERVED_NAMES: [&str; 11] = [
    "HOME", "TMPDIR", "PATH", "USER", "TERM", "LANG", "LANGUAGE", "LOCPATH", "NLSPATH", "TZ",
    "TZDIR",
];

/// One flag's setting. Without a bot, it is for the only bot that the command is about.
#[derive(Clone)]
pub struct Assignment {
    bot: Option<String>,
    setting: Setting,
}

#[derive(Clone)]
enum Setting {
    /// A key and its value. An empty value takes the parameter away.
    Param(String, String),
    Clock(f64),
}

pub fn param_key(typed: &str) -> Result<String, String> {
    let (key, shown) = (typed.trim(), one_line(typed, 100));
    let is_name = key.starts_with(|first: char| first.is_ascii_alphabetic())
        && key.chars().all(|it| it.is_ascii_alphanumeric() || it == '_');
    if !is_name || key.len() > LONGEST_KEY {
        return Err(format!(
            "\"{shown}\" cannot be a key. Use at most {LONGEST_KEY} letters, digits and underscores, starting with a letter"
        ));
    }
    if RESERVED_NAMES.contains(&key) || RESERVED_PREFIXES.iter().any(|it| key.starts_with(it)) {
        return Err(format!(
            "{key} is a variable that controls Python, the system or the judge, so a bot cannot be given it. Choose another name, such as MY_{key}"
        ));
    }
    Ok(key.into())
}

pub fn param_value(typed: &str) -> Result<String, String> {
    match typed.chars().count() <= LONGEST_VALUE && !typed.contains(char::is_control) {
        true => Ok(typed.into()),
        false => Err(format!(
            "a value is one line of at most {LONGEST_VALUE} characters. Put anything longer in a file in the bot's folder"
        )),
    }
}

impl Assignment {
    pub fn of_param(typed: &str) -> Result<Assignment, String> {
        let (name, value) = typed
            .split_once('=')
            .ok_or("write the bot's name, a key and a value, as in mine.DEPTH=3")?;
        let (bot, key) = name.rsplit_once('.').map_or((None, name), |(bot, key)| (Some(bot), key));
        let setting = Setting::Param(param_key(key)?, param_value(value)?);
        Ok(Assignment { bot: bot.map(|bot| bot.trim().into()), setting })
    }

    pub fn of_clock(typed: &str) -> Result<Assignment, String> {
        let (bot, clock) =
            typed.rsplit_once('=').map_or((None, typed), |(bot, it)| (Some(bot), it));
        let clock = seconds(clock.trim()).map_err(|cause| format!("{cause}, as in mine=5"))?;
        Ok(Assignment { bot: bot.map(|bot| bot.trim().into()), setting: Setting::Clock(clock) })
    }

    /// Finds its bot by name, or else by the argument that named it.
    fn find(&self, bots: &[Entrant], subject: Option<usize>) -> Result<usize> {
        let (flag, rest) = match self.setting {
            Setting::Param(..) => ("--param", ".KEY=VALUE"),
            Setting::Clock(_) => ("--bot-clock", "=SECONDS"),
        };
        let names = || first_few(&bots.iter().map(|bot| &bot.name).collect_vec(), 10, ", ");
        let Some(wanted) = &self.bot else {
            return subject.ok_or_else(|| {
                let (first, names) = (&bots[0].name, names());
                input_error!(
                    "{flag} must say which bot it is for, as in {first}{rest}. The bots are {names}"
                )
            });
        };
        let by_name = bots.iter().position(|bot| bot.name == *wanted);
        let by_argument = bots.iter().positions(|bot| bot.argument == *wanted).collect_vec();
        let cause = match (by_name, &by_argument[..]) {
            (Some(index), _) | (None, &[index]) => return Ok(index),
            (None, []) => "no bot has that name",
            (None, _) => "that is more than one bot",
        };
        refuse!("{flag} is for {}, but {cause}. Use one of {}", one_line(wanted, 200), names())
    }
}

/// Adds the assignments to the settings that the bots have already. `subject` is the bot that the
/// command is about, if there is only one, and `usual_clock` is the clock of the rules.
pub fn assign(
    assignments: &[Assignment],
    bots: &mut [Entrant],
    subject: Option<usize>,
    usual_clock: f64,
) -> Result<()> {
    let mut seen = HashSet::new();
    for assignment in assignments {
        let index = assignment.find(bots, subject)?;
        let bot = &mut bots[index];
        let what = match &assignment.setting {
            Setting::Param(key, _) => key,
            Setting::Clock(_) => "a clock",
        };
        if !seen.insert((bot.name.clone(), what)) {
            refuse!("{} is given {what} twice. Leave one out", bot.name);
        }
        let BotSettings { params, clock } = &mut bot.settings;
        match assignment.setting.clone() {
            Setting::Clock(own) => *clock = Some(own).filter(|&own| own != usual_clock),
            Setting::Param(key, value) if value.is_empty() => _ = params.remove(&key),
            Setting::Param(key, value) => _ = params.insert(key, value),
        }
        require_usable_params(bot)?;
    }
    Ok(())
}

pub fn require_usable_params(bot: &Entrant) -> Result<()> {
    let (name, params) = (&bot.name, &bot.settings.params);
    if params.len() > MOST_PARAMS {
        refuse!(
            "{name} has more than the limit of {MOST_PARAMS} parameters. Put them in a file in its folder"
        );
    }
    if !params.is_empty() && bot.bundle().is_none() && bot.refusal().is_none() {
        refuse!(
            "{name} has no Python process of its own, so it cannot read {}. Give parameters to a bot that is a file",
            join(params.keys(), ", ")
        );
    }
    Ok(())
}
