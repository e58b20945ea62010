//! The engines as their hosts and users meet them: real processes, on real pipes.

mod command_line;
mod go_networks;
mod learning;
mod perfect_play;
mod process;
mod solving;
mod strength;
mod ugi;
