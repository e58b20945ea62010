//! UGI and UCI, which differ only in a few words.

mod command;
mod info;
mod reply;

pub use command::{Command, CommandError, Query};
pub use info::Info;
pub use reply::{OptionLine, Reply};

/// What `bestmove` gives when there is no move.
pub const NO_MOVE: &str = "0000";

/// Which of the two protocols is spoken.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Family {
    /// The Universal Game Interface.
    #[default]
    Ugi,
    /// The Universal Chess Interface, in which White is p1.
    Uci,
}

impl Family {
    /// `ugi` or `uci`.
    pub fn name(self) -> &'static str {
        match self {
            Family::Ugi => "ugi",
            Family::Uci => "uci",
        }
    }
}
