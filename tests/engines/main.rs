//! The engines as their hosts and users meet them: real processes, on real pipes.

mod command_line;
mod process;
mod strength;
mod ugi;
