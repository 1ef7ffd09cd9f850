//! Runs independent pieces of work on several threads.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::sync::{Condvar, Mutex, PoisonError};
use std::thread::Scope;
use std::time::Duration;

use crate::cancel::Cancel;
use crate::error::{Blame, Result};

/// How many results may wait, for each job, behind one that is slow to come.
const MOST_EARLY: usize = 64;
const WATCH_INTERVAL: Duration = Duration::from_millis(250);

/// Limits how many threads work at once, where several pools share the machine.
pub struct Slots {
    free: Mutex<usize>,
    freed: Condvar,
}

impl Slots {
    pub fn new(count: usize) -> Slots {
        Slots { free: Mutex::new(count), freed: Condvar::new() }
    }

    /// Waits for a free slot, and holds it while `work` runs.
    pub fn with_one<T>(&self, work: impl FnOnce() -> T) -> T {
        struct Held<'a>(&'a Slots);
        impl Drop for Held<'_> {
            fn drop(&mut self) {
                *self.0.free.lock().unwrap_or_else(PoisonError::into_inner) += 1;
                self.0.freed.notify_one();
            }
        }
        let free = self.free.lock().and_then(|it| self.freed.wait_while(it, |free| *free == 0));
        *free.unwrap_or_else(PoisonError::into_inner) -= 1;
        let _held = Held(self);
        work()
    }
}

fn start<'scope>(
    jobs: usize,
    scope: &'scope Scope<'scope, '_>,
    worker: impl FnOnce() + Clone + Send + 'scope,
) -> Result<()> {
    std::iter::repeat_n(worker, jobs).try_for_each(|worker| {
        let started = std::thread::Builder::new().spawn_scoped(scope, worker);
        started.map(drop).or_judge(|| "cannot start a worker; lower --jobs".into())
    })
}

/// Takes items one at a time, and gives each result to `collect` on the calling thread as it
/// is ready. After an error no more work is begun. Work that was under way is
/// still collected, unless it was `collect` that failed.
pub fn for_each<T, R: Send>(
    jobs: usize,
    cancel: &Cancel,
    items: impl Iterator<Item = T> + Send,
    work: impl Fn(T) -> Result<R> + Sync,
    collect: impl FnMut(R) -> Result<()>,
) -> Result<()> {
    for_each_watched(jobs, cancel, items, work, collect, || {})
}

/// Does as `for_each` does, and calls `watch` after each result and several times a second.
pub fn for_each_watched<T, R: Send>(
    jobs: usize,
    cancel: &Cancel,
    items: impl Iterator<Item = T> + Send,
    work: impl Fn(T) -> Result<R> + Sync,
    mut collect: impl FnMut(R) -> Result<()>,
    watch: impl Fn(),
) -> Result<()> {
    let (items, is_stopping) = (Mutex::new(items), AtomicBool::new(false));
    let next = || items.lock().ok().filter(|_| !is_stopping.load(Ordering::Relaxed))?.next();
    std::thread::scope(|scope| {
        // There is no queue, so a worker begins nothing until its last result has been taken.
        let (sender, results) = mpsc::sync_channel(0);
        let (next, work, is_stopping) = (&next, &work, &is_stopping);
        start(jobs, scope, move || {
            while let Some(item) = next() {
                let result = cancel.check().and_then(|()| work(item));
                is_stopping.fetch_or(result.is_err(), Ordering::Relaxed);
                if sender.send(result).is_err() {
                    break;
                }
            }
        })?;
        let mut failure = None;
        loop {
            watch();
            match results.recv_timeout(WATCH_INTERVAL) {
                Ok(Ok(result)) => collect(result)?,
                Ok(Err(error)) => _ = failure.get_or_insert(error),
                Err(RecvTimeoutError::Timeout) => {}
                Err(RecvTimeoutError::Disconnected) => return failure.map_or(Ok(()), Err),
            }
        }
    })
}

/// Gives the results to `collect` in the order of the items, for as long as it says to go on.
/// An error ends the work when its turn comes.
pub fn while_in_order<T, R: Send>(
    jobs: usize,
    cancel: &Cancel,
    items: impl Iterator<Item = T> + Send,
    work: impl Fn(T) -> Result<R> + Sync,
    mut collect: impl FnMut(R) -> Result<bool>,
) -> Result<()> {
    // WebAssembly has no threads.
    if cfg!(not(unix)) {
        for item in items {
            if !collect(cancel.check().and_then(|()| work(item))?)? {
                break;
            }
        }
        return Ok(());
    }
    let jobs = items.size_hint().1.map_or(jobs, |count| count.min(jobs));
    let (items, work) = (&Mutex::new(items), &work);
    std::thread::scope(|scope| {
        let (queue, promised) = mpsc::sync_channel(jobs * MOST_EARLY);
        let next = move || {
            let mut items = items.lock().ok()?;
            let (item, (sender, result)) = (items.next()?, mpsc::sync_channel(1));
            queue.send(result).ok().map(|()| (item, sender))
        };
        start(jobs, scope, move || {
            while let Some((item, sender)) = next() {
                let _ = sender.send(cancel.check().and_then(|()| work(item)));
            }
        })?;
        // A result is missing only if its worker panicked, which the scope passes on.
        for result in promised.into_iter().map_while(|result| result.recv().ok()) {
            if !collect(result?)? {
                break;
            }
        }
        Ok(())
    })
}

pub fn map<T: Sync, R: Send>(
    jobs: usize,
    cancel: &Cancel,
    items: &[T],
    work: impl Fn(&T) -> Result<R> + Sync,
) -> Result<Vec<R>> {
    let mut results = Vec::new();
    while_in_order(jobs, cancel, items.iter(), work, |result| {
        results.push(result);
        Ok(true)
    })?;
    Ok(results)
}

#[cfg(test)]
mod tests {
    use std::sync::atomic::AtomicUsize;

    use super::*;
    use crate::error::Error;

    #[test]
    fn pools_that_share_slots_never_exceed_them() {
        let (slots, busy, cancel) = (Slots::new(2), AtomicUsize::new(0), Cancel::default());
        let work = |_: &u8| {
            slots.with_one(|| {
                let count = busy.fetch_add(1, Ordering::SeqCst) + 1;
                std::thread::sleep(Duration::from_millis(1));
                busy.fetch_sub(1, Ordering::SeqCst);
                Ok(count)
            })
        };
        let counts = map(3, &cancel, &[0; 3], |_| map(3, &cancel, &[0; 20], work)).unwrap();
        assert!(counts.concat().iter().all(|&count| count <= 2));
    }

    #[test]
    fn results_keep_their_order_and_few_wait_behind_a_slow_one() {
        let (begun, mut collected) = (AtomicUsize::new(0), Vec::new());
        let work = |item: usize| {
            begun.fetch_add(1, Ordering::Relaxed);
            std::thread::sleep(std::time::Duration::from_millis(if item == 0 { 200 } else { 0 }));
            if item == 3 { Err(Error::Interrupted) } else { Ok(item) }
        };
        let collect = |item| {
            collected.push(item);
            Ok(item < 2)
        };
        while_in_order(2, &Cancel::default(), 0..100_000, work, collect).unwrap();
        assert_eq!(collected, [0, 1, 2]);
        assert!(begun.into_inner() <= 2 * MOST_EARLY + 3);
    }
}
