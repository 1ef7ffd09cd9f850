//! `match`: one game or many between two players, seats alternating.

mod balanced;

pub use balanced::Level;

cfg_if::cfg_if! {
    if #[cfg(unix)] {
        mod openings;
        mod run;
        mod score;
        mod series;
        mod types;

        pub use openings::OpeningOptions;
        pub use run::{open_store, run};
        pub use score::{Score, deciding_seat};
        pub use series::{MOST_REPEATS, pairing};
        pub use types::{Event, MOST_GAMES, Options, Summary};
    }
}
