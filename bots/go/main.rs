//! The Go engine.

fn main() {}
