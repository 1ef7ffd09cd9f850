//! Rubrics that teachers saved with an earlier release.

/// Each of these keys switched between `@classic` and the rule that is now the only one.
pub(super) const SWITCHES: [(&str, &str); 2] =
    [("robustness", "long_history"), ("puzzles", "varied")];

/// Version 0.1.0 printed the switches into every rubric that a teacher saved.
pub fn rubric_file(rubric: &mut toml::Table) -> Result<(), String> {
    for (section, key) in SWITCHES {
        let value = rubric.get_mut(section).and_then(|table| table.as_table_mut()?.remove(key));
        if value.is_some_and(|value| value.as_bool() != Some(true)) {
            return Err(format!("the key {section}.{key} has been removed. Delete that line"));
        }
    }
    Ok(())
}
