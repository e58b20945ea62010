//! `bench`: a fixed search, whose node count is a signature of the engine's behaviour.

use std::time::{Duration, Instant};

use super::output::say;
use super::{Engine, SetOptionError, per_second};
use crate::hashing::mix_pair;
use crate::notation::Dialect;

/// The lengths of the arbitrary games whose last positions are searched.
const OPENING_PLIES: [usize; 8] = [0, 2, 4, 7, 10, 14, 19, 25];

pub fn run(engine: &mut Engine) -> Result<(), SetOptionError> {
    engine.set_option("Threads", "1")?;
    let (mut nodes, mut evaluations, mut elapsed) = (0, 0, Duration::ZERO);
    for plies in OPENING_PLIES {
        engine.new_game();
        let referee = &mut engine.referee;
        while referee.move_count() < plies && referee.outcome().is_none() {
            let moves = referee.legal_moves();
            let pick = mix_pair(plies as u64, referee.move_count() as u64) % moves.len() as u64;
            referee.play(&moves[pick as usize]);
        }
        if referee.outcome().is_some() {
            referee.undo();
        }
        let started = Instant::now();
        let choice = engine.search(engine.bench_limits());
        elapsed += started.elapsed();
        nodes += choice.nodes;
        evaluations += choice.evaluations;
        let position = engine.referee.position_text(Dialect::Standard);
        let best = engine.referee.move_text(&choice.best, Dialect::Standard);
        say(format_args!("{position}: {best}, {} nodes", choice.nodes));
    }
    say(format_args!("cpu path: {}", engine.settings().cpu.name()));
    say(format_args!("evaluations a second: {}", per_second(evaluations, elapsed)));
    say(format_args!("{nodes} nodes {} nps", per_second(nodes, elapsed)));
    Ok(())
}
