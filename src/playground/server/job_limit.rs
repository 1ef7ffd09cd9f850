//! The limit on how many jobs run at once.
//!
//! A request may name a table, by a number of its own choosing. It then ends the job at that table
//! and runs in its stead, so whoever has a permit can always start again.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, Weak};
use std::time::Duration;

use axum::http::StatusCode;
use tokio::sync::{OwnedMutexGuard, OwnedSemaphorePermit, Semaphore};
use tokio::time::timeout;

use crate::cancel::Cancel;
use crate::playground::request::Refusal;

/// Long enough for a job that was just abandoned to give up its permit.
const WAIT_FOR_A_PERMIT: Duration = Duration::from_secs(2);
/// A job that has been told to end does so, however busy the machine.
const WAIT_FOR_A_TABLE: Duration = Duration::from_secs(60);

pub struct JobLimit {
    free: Arc<Semaphore>,
    when_full: String,
    tables: Mutex<HashMap<u64, Weak<Table>>>,
}

/// It lasts while a job runs or waits at it.
struct Table {
    _permit: OwnedSemaphorePermit,
    in_use: Arc<tokio::sync::Mutex<()>>,
    latest: Mutex<Cancel>,
}

pub struct Permit {
    _use: OwnedMutexGuard<()>,
    _table: Arc<Table>,
}

impl JobLimit {
    pub fn new(count: usize, jobs: &str) -> JobLimit {
        JobLimit {
            free: Semaphore::new(count).into(),
            when_full: format!(
                "{count} {jobs} are running, which is the limit. Stop one, or close its tab."
            ),
            tables: Mutex::default(),
        }
    }

    /// `cancel` ends the job that is to run there.
    pub async fn take(&self, table: Option<u64>, cancel: &Cancel) -> Result<Permit, Refusal> {
        let full = || Refusal::of(StatusCode::TOO_MANY_REQUESTS, self.when_full.clone());
        let table = match self.find(table) {
            Some(found) => found,
            None => {
                let permit = timeout(WAIT_FOR_A_PERMIT, self.free.clone().acquire_owned()).await;
                // Another request may have opened it meanwhile.
                let opened = || Some(self.open(table, permit.ok()?.ok()?));
                self.find(table).or_else(opened).ok_or_else(full)?
            }
        };
        let latest = || table.latest.lock().expect("no handler panics");
        std::mem::replace(&mut *latest(), cancel.clone()).cancel();
        let in_use = timeout(WAIT_FOR_A_TABLE, table.in_use.clone().lock_owned()).await;
        Ok(Permit { _use: in_use.map_err(|_| full())?, _table: table })
    }

    fn find(&self, number: Option<u64>) -> Option<Arc<Table>> {
        self.tables.lock().expect("no handler panics").get(&number?)?.upgrade()
    }

    fn open(&self, number: Option<u64>, permit: OwnedSemaphorePermit) -> Arc<Table> {
        let table =
            Arc::new(Table { _permit: permit, in_use: Arc::default(), latest: Mutex::default() });
        let mut tables = self.tables.lock().expect("no handler panics");
        tables.retain(|_, table| table.strong_count() > 0);
        tables.extend(number.map(|number| (number, Arc::downgrade(&table))));
        table
    }
}
