//! Runs independent pieces of work on several threads.

use std::collections::HashMap;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Mutex, mpsc};

use crate::cancel::Cancel;
use crate::error::{Blame, Result};

/// Takes items one at a time, and gives each result to `collect` on the calling thread as it
/// is ready. After an error no more work is begun. Work that was under way is
/// still collected, unless it was `collect` that failed.
pub fn for_each<T, R: Send>(
    jobs: usize,
    cancel: &Cancel,
    items: impl Iterator<Item = T> + Send,
    work: impl Fn(T) -> Result<R> + Sync,
    mut collect: impl FnMut(R) -> Result<()>,
) -> Result<()> {
    let (items, is_stopping) = (Mutex::new(items), AtomicBool::new(false));
    let next = || items.lock().ok().filter(|_| !is_stopping.load(Ordering::Relaxed))?.next();
    std::thread::scope(|scope| {
        // No queue: a worker begins nothing until its last result has been taken.
        let (sender, results) = mpsc::sync_channel(0);
        for _ in 0..jobs {
            let (sender, next, work) = (sender.clone(), &next, &work);
            let run = move || {
                while let Some(item) = next() {
                    if sender.send(cancel.check().and_then(|()| work(item))).is_err() {
                        break;
                    }
                }
            };
            std::thread::Builder::new()
                .spawn_scoped(scope, run)
                .or_judge(|| "cannot start a worker; lower --jobs".into())?;
        }
        drop(sender);
        let mut failure = None;
        for result in results {
            match result {
                Ok(result) => collect(result)?,
                Err(error) => {
                    is_stopping.store(true, Ordering::Relaxed);
                    failure.get_or_insert(error);
                }
            }
        }
        failure.map_or(Ok(()), Err)
    })
}

/// The same, with the results in the order of the items.
pub fn for_each_in_order<T: Sync, R: Send>(
    jobs: usize,
    cancel: &Cancel,
    items: &[T],
    work: impl Fn(&T) -> Result<R> + Sync,
    mut collect: impl FnMut(R) -> Result<()>,
) -> Result<()> {
    let (mut early, mut next) = (HashMap::new(), 0);
    let numbered = |(index, item)| Ok((index, work(item)?));
    for_each(
        jobs.min(items.len()),
        cancel,
        items.iter().enumerate(),
        numbered,
        |(index, result)| {
            early.insert(index, result);
            while let Some(result) = early.remove(&next) {
                next += 1;
                collect(result)?;
            }
            Ok(())
        },
    )
}

pub fn map<T: Sync, R: Send>(
    jobs: usize,
    cancel: &Cancel,
    items: &[T],
    work: impl Fn(&T) -> Result<R> + Sync,
) -> Result<Vec<R>> {
    let mut results = Vec::new();
    for_each_in_order(jobs, cancel, items, work, |result| {
        results.push(result);
        Ok(())
    })?;
    Ok(results)
}
