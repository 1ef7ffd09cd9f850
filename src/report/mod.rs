//! Results as text and in file formats. Nothing here computes a mark or runs the solver, and a
//! bot's text is always escaped.

pub mod checks;
pub mod class;
pub mod class_page;
pub mod csv;
pub mod doctor;
pub mod feedback_zip;
pub mod game;
pub mod gradebook;
pub mod gradescope;
pub mod html;
pub mod junit;
pub mod markdown;
pub mod replay;
pub mod review;
pub mod score;
pub mod similar;
pub mod solution;
pub mod standings;
pub mod table;
pub mod tuning;
pub mod turn;
pub mod verify;
