//! The Go Text Protocol, version 2.

mod message;
mod vocabulary;

pub use message::{Request, Response, ResponseReader};
pub use vocabulary::{
    as_vertex, colour_name, is_one_click, move_dialect, move_text, parse_colour, parse_move,
};
