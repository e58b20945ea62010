//! Engine processes, and the refereeing of one game between two of them.

mod adjudication;
mod arbiter;
mod clock;
mod config;
pub mod driver;
mod engine;
pub mod fault;
mod game;
pub mod process;
mod referee_engine;
mod scoring;
pub mod script;
mod spec;
mod transcript;
mod unix;

pub use adjudication::{Adjudication, DrawRule, ResignRule};
pub use arbiter::{Arbiter, Rules};
pub use clock::{Limit, TimeControl};
pub use config::{EngineConfig, Notation, OptionValue};
pub use driver::MoveNote;
pub use engine::{Answer, Player};
pub use fault::Reason;
pub use game::{GameSetup, PlayedGame, Progress, play_game};
pub use process::Cancel;
pub use spec::{Protocol, Spec};
pub use transcript::Evidence;
pub use unix::{ask_to_stop, run_keeper_if_asked, stop_with_this_thread};
