//! Matches, tournaments and tunings.
//!
//! A [`Definition`] and the games played so far decide which games come next, so the folder holds
//! no other state. That is what lets a run resume, and lets shards and batches merge.

mod agenda;
mod book;
mod cluster;
mod commands;
mod definition;
mod draft;
mod file;
mod flags;
mod folder;
mod game;
mod ledger;
mod plan;
mod progress;
mod reader;
mod round;
mod run;
mod section;
mod swiss;
mod tables;
mod trajectory;
mod tune;

pub use cluster::run_worker;
pub use commands::{MergeArgs, TournamentArgs, run_match, run_merge, run_tournament};
pub use definition::{Contest, Format};
pub use flags::MatchArgs;
pub use game::{LiveGame, StoredGame};
pub use ledger::{Ledger, SprtTrack, Tally};
pub use plan::Plan;
pub use progress::say;
pub use reader::EventReader;
pub use tune::{TuneArgs, run_tune};
