//! The engines as their hosts and users meet them: real processes, on real pipes.

mod bench;
mod books;
mod command_line;
mod go_networks;
mod history;
mod katago;
mod learning;
mod levels;
mod light_mcts;
mod perfect_play;
mod process;
mod proofs;
mod released;
mod solving;
mod strength;
mod threads;
mod training_runs;
mod ugi;
