//! Engines as processes.
