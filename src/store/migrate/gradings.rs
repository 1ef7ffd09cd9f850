//! Lifts the rubrics of earlier releases, and finds those that need something that is gone.

use std::path::{Path, PathBuf};

use serde::de::DeserializeOwned;
use serde_json::{Map, Value};

use super::drop_champion_version;
use super::rubrics::SWITCHES;
use crate::error::Result;
use crate::store::GRADEBOOK_FILE;

/// Lifts the settings in a grading.json, or refuses them if they need something that is gone.
pub fn grading_settings(settings: &mut Map<String, Value>, folder: &Path) -> Result<()> {
    settings.get_mut("rubric").map_or(Ok(()), stored_rubric).map_err(|removed| {
        input_error!(
            "{0} was graded with {removed}, which has been removed. Its marks are kept: `sylver-judge grade --out {0} --csv marks.csv` writes them out. To mark more under the old rules, use sylver-judge 0.1.0. To mark everybody under the current rules, pass all their submissions and add --regrade --rubric @default",
            shell_words::quote(&folder.to_string_lossy())
        )
    })?;
    // Before its version was stored, the champion of a rubric that still works was version 2.
    let games = settings.get("rubric").map_or(&Value::Null, |rubric| &rubric["games"]);
    let mut opponents = games["opponents"].as_array().into_iter().flatten();
    let has_champion = games["weight"] != 0.0 && opponents.any(|it| it == "@champion");
    settings.entry("champion").or_insert(has_champion.then_some(2).into());
    Ok(())
}

/// Version 0.1.0 kept no copy of the teacher's export. Its gradebook.csv was that whole export with
/// the marks filled in, so it stands in for the copy. This gives that file, and its column.
pub fn filled_gradebook<T: DeserializeOwned>(
    settings: &Map<String, Value>,
    folder: &Path,
) -> Option<(PathBuf, T)> {
    let file = Some(folder.join(GRADEBOOK_FILE)).filter(|file| file.exists());
    file.zip(T::deserialize(settings.get("gradebook")?).ok())
}

/// The error names the removed thing that the rubric needs.
fn stored_rubric(rubric: &mut Value) -> Result<(), String> {
    const CLASSIC: &str = "the rubric @classic (a rubric file with no `base` used to build on it)";
    if rubric["base"].is_null() {
        return Err(CLASSIC.into());
    }
    if rubric["base"] == "@classic" {
        // A file may have replaced all that is gone. Under this base, @champion meant @veteran.
        let list = |section: &str, key: &str| rubric[section][key].as_array().into_iter().flatten();
        if list("puzzles", "tiers").any(|tier| tier.as_u64() < Some(10))
            || list("games", "opponents").any(|it| it == "@champion")
        {
            return Err(CLASSIC.into());
        }
        rubric["base"] = "@default".into();
    }
    let is_used = |section: &str| rubric[section]["weight"] != 0.0;
    if let Some((section, key)) =
        SWITCHES.iter().find(|(s, key)| is_used(s) && rubric[s][key] == false)
    {
        return Err(format!("the rubric setting {section}.{key} = false"));
    }
    let opponents = rubric.pointer_mut("/games/opponents").and_then(Value::as_array_mut);
    for opponent in opponents.into_iter().flatten() {
        drop_champion_version(opponent);
        if opponent == "@veteran" || opponent == "@champion:1" {
            return Err(format!("the opponent {opponent}"));
        }
    }
    Ok(())
}
