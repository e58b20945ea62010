//! The rules, searches and protocols behind the `ludus` harness and the `ludus-GAME` engines.
//!
//! The supported interface is those programs: their flags, protocols and files. This library is
//! how they share code, and is not an API for other crates.
#![doc(hidden)]

pub mod bits;
pub mod cpu;
pub mod error;
pub mod game;
pub mod games;
pub mod grid;
pub mod hashing;
pub mod learn;
pub mod limits;
pub mod network;
pub mod notation;
pub mod options;
pub mod perft;
#[path = "../protocol/mod.rs"]
pub mod protocol;
pub mod record;
pub mod records;
pub mod referee;
pub mod score;
pub mod search;
pub mod shard;
pub mod solve;
pub mod text_file;
mod whole_file;
