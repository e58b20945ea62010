//! Standard output, shared by the command loop and the search. A closed pipe ends the engine.

use std::fmt::{Display, Write as _};
use std::io::{self, Write};
use std::sync::{Mutex, PoisonError};

static HELD: Mutex<String> = Mutex::new(String::new());

/// Adds a line to those that the next [`flush`] sends, so that they cost the host one read.
pub fn hold(line: impl Display) {
    let _ = writeln!(HELD.lock().unwrap_or_else(PoisonError::into_inner), "{line}");
}

/// Sends the lines that are held.
pub fn flush() {
    let mut held = HELD.lock().unwrap_or_else(PoisonError::into_inner);
    if io::stdout().write_all(held.as_bytes()).is_err() {
        // Nobody is listening any more, which is how many hosts say goodbye.
        std::process::exit(0);
    }
    held.clear();
}

/// Sends a line now.
pub fn say(line: impl Display) {
    hold(line);
    flush();
}
