//! Every sentence about a result, in each form that people and programs read. A bot's text is escaped here.

pub mod cause;
pub mod checks;
pub mod class;
pub mod command;
pub mod csv;
pub mod doctor;
pub mod game;
pub mod gradescope;
pub mod html;
pub mod junit;
pub mod markdown;
pub mod marks;
pub mod proof;
pub mod replay;
pub mod review;
pub mod score;
pub mod solution;
pub mod standings;
mod summary;
pub mod table;
pub mod turn;
pub mod update;
