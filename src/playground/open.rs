//! Unpacks a zip, a folder or a notebook for the editor, and finds the bot in it.

use std::collections::BTreeMap;
use std::sync::Arc;

use base64::prelude::{BASE64_STANDARD, Engine};
use serde_json::json;

use super::draft::{Draft, LARGEST_BOT};
use super::jobs::Job;
use crate::error::Result;
use crate::submission::{names, unpack};
use crate::verdict::of_refusal;

impl Job<'_> {
    pub fn open(&self, sent: &Draft) -> Result<()> {
        let scratch = self.host.scratch;
        let files = match unpack(sent.path().as_ref(), sent.items(), LARGEST_BOT.0, scratch.path())
        {
            Ok(files) => files,
            Err(refusal) => {
                let text = format!("{}.", of_refusal(&refusal));
                return self.page.send(json!({"event": "error", "text": text}));
            }
        };
        let files =
            files.into_iter().map(|(name, bytes)| (name.display().to_string(), Arc::from(bytes)));
        let files: Vec<(String, Arc<[u8]>)> = files.collect();
        let encoded =
            |(name, bytes): &(_, _)| json!({"name": name, "base64": BASE64_STANDARD.encode(bytes)});
        let listed = Vec::from_iter(files.iter().map(encoded));
        let bot = Draft::new(sent.path().into(), files, sent.pick().clone()).enter(scratch)?;
        // A notebook is run as a folder that has a file for each cell, and tracebacks name those.
        let code = bot.bundle().into_iter().flat_map(|bundle| bundle.code_files());
        let is_cell =
            |name: &str| std::path::Path::new(name).parent().is_some_and(names::is_notebook);
        let cells: BTreeMap<_, _> = code.filter(|(name, _)| is_cell(name)).collect();
        self.page.send(json!({
            "event": "end", "name": sent.path(), "files": listed, "cells": cells,
            "entry": bot.bundle().map(|bundle| &bundle.entry),
            "pick": sent.pick().to_string().strip_prefix(':'),
            "problem": bot.refusal().map(|refusal| of_refusal(refusal).what),
        }))
    }
}
