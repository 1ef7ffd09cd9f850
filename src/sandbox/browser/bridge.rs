//! Messages to and from src/playground/site/judge-worker.js. Each is a line of JSON.
//!
//! A worker cannot wait for a message. So the build rewrites this module's callers with Binaryen's
//! Asyncify, which lets the script put the whole call stack aside during `ask`, and resume it later.

use std::time::Duration;

use serde::de::DeserializeOwned;
use serde_json::Value;

use crate::error::{Blame, Result};

mod script {
    #[link(wasm_import_module = "judge")]
    unsafe extern "C" {
        /// Reads the message and the bytes that go with it.
        pub fn tell(text: *const u8, length: usize, bytes: *const u8, count: usize);
        /// Reads the question, and gives the length of the answer once there is one.
        pub fn ask(text: *const u8, length: usize) -> usize;
        /// Writes the answer to the last question.
        pub fn take_answer(space: *mut u8);
        pub safe fn milliseconds() -> f64;
    }
}

pub fn tell(message: &Value, bytes: &[u8]) {
    let text = message.to_string();
    // SAFETY: the script only reads these two slices, and only during the call.
    unsafe { script::tell(text.as_ptr(), text.len(), bytes.as_ptr(), bytes.len()) }
}

pub fn ask<T: DeserializeOwned>(question: &Value) -> Result<T> {
    let text = question.to_string();
    // SAFETY: the script only reads this slice.
    let mut answer = vec![0; unsafe { script::ask(text.as_ptr(), text.len()) }];
    // SAFETY: the script writes as many bytes as it has just said.
    unsafe { script::take_answer(answer.as_mut_ptr()) };
    serde_json::from_slice(&answer).or_judge(|| {
        "the page's scripts do not match its version of the judge. Reload the page".into()
    })
}

/// The time since the worker started.
pub fn now() -> Duration {
    Duration::from_secs_f64(script::milliseconds() / 1000.0)
}
