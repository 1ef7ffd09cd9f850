//! The token by which a run is asked to stop.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use crate::error::{Error, Result};

/// All clones of a token share its state.
#[derive(Debug, Clone, Default)]
pub struct Cancel {
    own: Arc<AtomicBool>,
    ancestors: Vec<Arc<AtomicBool>>,
}

impl Cancel {
    /// A token that this one cancels, and that can also be cancelled alone.
    pub fn child(&self) -> Cancel {
        let ancestors = self.ancestors.iter().chain([&self.own]).cloned().collect();
        Cancel { own: Arc::default(), ancestors }
    }

    pub fn cancel(&self) {
        self.own.store(true, Ordering::Relaxed);
    }

    /// Gives a flag that a signal handler can set to cancel the token.
    pub fn flag(&self) -> Arc<AtomicBool> {
        self.own.clone()
    }

    pub fn is_cancelled(&self) -> bool {
        self.ancestors.iter().chain([&self.own]).any(|flag| flag.load(Ordering::Relaxed))
    }

    pub fn check(&self) -> Result<()> {
        if self.is_cancelled() { Err(Error::Interrupted) } else { Ok(()) }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn cancelling_reaches_descendants_and_nothing_else() {
        let root = Cancel::default();
        let (child, sibling) = (root.child(), root.child());
        let grandchild = child.child();
        child.clone().cancel();
        let states = [&root, &sibling, &child, &grandchild].map(Cancel::is_cancelled);
        assert_eq!(states, [false, false, true, true]);
    }
}
