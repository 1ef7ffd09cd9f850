//! The binary, used as its users would. One test program, so that it is linked once.

mod bots;
mod check;
mod class;
mod class_page;
mod classroom;
#[cfg(target_os = "linux")]
mod contest;
mod feedback;
mod figures;
mod foreign_names;
mod grade;
mod gradebook;
mod handout;
mod imports;
mod interpreters;
#[cfg(target_os = "linux")]
mod kits;
mod laptop;
mod late;
#[cfg(target_os = "linux")]
mod layers;
mod league;
#[cfg(target_os = "linux")]
mod machines;
mod made_up;
mod manual;
mod manual_part;
mod matches;
mod migration;
mod moves;
mod notebooks;
mod outputs;
mod own_assignment;
mod owners;
mod packaging;
mod pages;
mod params;
#[cfg(target_os = "linux")]
mod preload;
mod proofs;
mod public_names;
mod python;
mod regrade;
mod returns;
mod samples;
#[cfg(target_os = "linux")]
mod serve;
mod shards;
mod similar;
mod snapshots;
mod solver;
mod static_site;
mod stored;
mod tournament;
mod tuning;
mod verify;
mod workspace;
mod zips;

// What must hold however a bot's process is started.
#[path = "promises"]
mod fresh {
    pub static FLAGS: &str = "--preload none";

    mod clock;
    #[cfg(target_os = "linux")]
    mod sandbox;
    mod verdicts;
}

#[cfg(target_os = "linux")]
#[path = "promises"]
#[allow(clippy::duplicate_mod, reason = "the same tests, with another flag")]
mod forked {
    // With a named module, even the first game is forked.
    static FLAGS: &str = "--preload random";

    mod clock;
    mod sandbox;
    mod verdicts;
}
