//! The doctor's findings as text.

use super::table::table;
use crate::doctor::Examination;
use crate::sandbox::Promise;
use crate::text::joined;

pub fn diagnosis(examination: &Examination) -> String {
    let python = &examination.python;
    let mut text = format!(
        "Python {}: {}\nIts packages come from {}\n",
        python.version, python.executable, python.prefix
    );
    text += &format!(
        "Layers: {}\n",
        joined(
            ["supervisor"].into_iter().chain(examination.layers.iter().map(String::as_str)),
            ", "
        )
    );
    for missing in &examination.missing {
        text += &format!(
            "No {} layer: {}.\n  To get it, {}.\n",
            missing.layer, missing.cause, missing.cure
        );
    }
    let rows = examination.promises.iter().map(|finding| {
        vec![
            finding.promise.deed().to_owned(),
            if finding.holds { "yes" } else { "NO" }.to_owned(),
            finding.detail.clone(),
        ]
    });
    text += &format!(
        "\n{}\n",
        table(&["a bot cannot", "holds", "what a probe bot found"], rows.collect())
    );
    let is_contained = (examination.promises.iter())
        .all(|finding| finding.holds || finding.promise == Promise::FairClock);
    text + match (examination.all_hold(), is_contained) {
        (true, _) => "Every promise holds: this machine can run bots that you have not read.\n",
        (_, true) => {
            "This machine can run bots that you have not read, but its load can cost them time.\n"
        }
        _ => {
            "Run only bots that you trust here, or get the missing layers. grade, tournament and serve\nrefuse to start without them, unless given --sandbox best-effort.\n"
        }
    }
}
