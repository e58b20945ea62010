//! The Go Text Protocol, version 2.

mod message;
mod vocabulary;

pub use message::{Request, Response, ResponseReader};
pub use vocabulary::{colour_name, move_dialect, parse_colour};
