//! The values that `--vary` lists, and their combinations.

use itertools::Itertools;

use crate::error::Result;
use crate::record::Params;
use crate::setup::{param_key, param_value};
use crate::text::one_line;

const MOST_COMBINATIONS: usize = 500;

#[derive(Clone)]
pub struct Axis {
    key: String,
    values: Vec<String>,
}

impl std::str::FromStr for Axis {
    type Err = String;

    fn from_str(typed: &str) -> Result<Axis, String> {
        const FORM: &str = "write a key and its values, as in DEPTH=1,2,3";
        let (key, values) = typed.split_once('=').ok_or(FORM)?;
        if let Some((_, key)) = key.rsplit_once('.') {
            return Err(format!(
                "--vary always applies to the bot that is being tuned, so write only {}=...",
                one_line(key, 100)
            ));
        }
        let values = values.split(',').map(str::trim).filter(|value| !value.is_empty());
        let values: Vec<String> = values.map(param_value).try_collect()?;
        match values.iter().duplicates().next() {
            Some(value) => Err(format!("{} is listed twice. Leave one out", one_line(value, 100))),
            None if values.is_empty() => Err(FORM.into()),
            None => Ok(Axis { key: param_key(key)?, values }),
        }
    }
}

/// `fixed` holds the parameters that the bot has in every combination.
pub fn combinations(axes: &[Axis], fixed: &Params) -> Result<Vec<Params>> {
    if let Some(key) = axes.iter().map(|axis| &axis.key).chain(fixed.keys()).duplicates().next() {
        refuse!("{key} is given twice. List all its values in one --vary");
    }
    match axes.iter().fold(1, |count, axis| axis.values.len().saturating_mul(count)) {
        1 => refuse!(
            "--vary gives only one combination. List two values or more, with commas, as in DEPTH=1,2,3"
        ),
        ..=MOST_COMBINATIONS => {}
        _ => refuse!(
            "--vary gives more than the limit of {MOST_COMBINATIONS} combinations. Vary fewer keys at a time, and set the others with --param"
        ),
    }
    let pairs =
        |axis: &Axis| Vec::from_iter(axis.values.iter().map(|it| (axis.key.clone(), it.clone())));
    Ok(axes.iter().map(pairs).multi_cartesian_product().map(Params::from_iter).collect())
}
