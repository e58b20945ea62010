//! An engine that misbehaves on request, for the tests of the harness.

fn main() {}
