//! The engine's side of GTP.

use super::Engine;
use super::input::{Input, Line};

/// Whether `line`, as the first command, chooses GTP. It is no UGI or UCI command, or it is `quit`.
pub fn claims(_engine: &Engine, _line: &str) -> bool {
    false
}

/// Answers `first`, and then the rest of the input.
pub fn serve(_engine: &mut Engine, _first: Line, _input: &Input) {}
