//! Results in each form that people and programs read. A bot's text is escaped here.

pub mod doctor;
pub mod game;
pub mod review;
pub mod score;
pub mod solution;
mod table;
