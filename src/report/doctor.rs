//! The doctor's findings as text.

use itertools::join;

use super::table::table;
use crate::doctor::Diagnosis;
use crate::sandbox::Promise;

pub fn as_text(diagnosis: &Diagnosis) -> String {
    let python = &diagnosis.python;
    let mut text = format!(
        "Python {}: {}\nIts packages come from {}\n",
        python.version, python.executable, python.prefix
    );
    text += &format!(
        "Layers: {}\n",
        join(["supervisor"].into_iter().chain(diagnosis.layers.iter().map(String::as_str)), ", ")
    );
    for missing in &diagnosis.missing {
        text += &format!(
            "No {} layer: {}.\n  To get it, {}.\n",
            missing.layer, missing.cause, missing.advice
        );
    }
    let rows = diagnosis.promises.iter().map(|check| {
        let holds = if check.holds { "yes" } else { "NO" };
        vec![check.promise.forbidden_act().into(), holds.into(), check.detail.clone()]
    });
    text += &format!(
        "\n{}\n",
        table(&["a bot cannot", "holds", "what a probe bot found"], rows.collect())
    );
    let is_contained =
        (diagnosis.promises.iter()).all(|check| check.holds || check.promise == Promise::FairClock);
    text + match (diagnosis.all_hold(), is_contained) {
        (true, _) => {
            "The sandbox passed every test: this machine can run bots that you have not read.\n"
        }
        (_, true) => {
            "This machine can run bots that you have not read, but bots can lose time when it is busy.\n"
        }
        _ => {
            "Run only bots that you trust here, or get the missing layers. To run such a bot, add\n--sandbox best-effort, or set SYLVER_JUDGE_SANDBOX=best-effort.\n"
        }
    }
}
