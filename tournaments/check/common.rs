//! Checks that several protocols share, and those of `CodinGame`, which has no others.

use std::time::Duration;

use ludus::limits::Limits;
use rand::SeedableRng;
use rand::rngs::Xoshiro256PlusPlus;
use rand::seq::IndexedRandom;

use super::Check;
use super::Weight::{Advised, Basic, Required};
use super::probe::{Finding, Probe, broken};
use crate::player::Limit;

pub const CODINGAME_CHECKS: &[Check] = &[
    Check::new(Basic, "handshake", |probe| play_on(probe, 1, Limits::default(), probe.patience())),
    Check::new(Basic, "legal play", |probe| {
        play_on(probe, 41, Limits::default(), probe.patience())
    }),
    Check::new(Required, "clock", |probe| {
        play_on(probe, 4, Limits::default(), Duration::from_millis(100) + probe.subject.margin)
    }),
    Check::new(Advised, "a move forced by the list", |probe| {
        let position = &probe.subject.random_game(0)[4];
        probe.legal_move(&**position, Limits::default(), probe.patience()).map(drop)
    }),
    Check::new(Advised, "exit on closed input", closed_input),
];

pub fn fixed_time(milliseconds: u64) -> Limits {
    Limits { move_time: Some(Duration::from_millis(milliseconds)), ..Limits::default() }
}

/// Has the engine play up to `moves` moves of one game against random replies.
pub fn play_on(
    probe: &mut Probe,
    moves: usize,
    limits: Limits,
    allowed: Duration,
) -> Result<(), Finding> {
    let mut random = Xoshiro256PlusPlus::seed_from_u64(0);
    let mut game = probe.subject.game.clone();
    let side = game.mover();
    probe.new_game(Limit::resembling(&limits, side))?;
    for _ in 0..moves {
        if game.outcome().is_some() {
            break;
        }
        let Some(steps) = probe.legal_move(&*game, limits, allowed)? else { break };
        game.play(&steps);
        while game.mover() != side
            && let Some(steps) = game.legal_moves().choose(&mut random)
        {
            game.play(steps);
        }
    }
    Ok(())
}

/// Asks for a move in `count` positions from all stages of a random game, its last among them.
pub fn random_positions(
    probe: &mut Probe,
    seed: u64,
    count: usize,
    limits: Limits,
) -> Result<(), Finding> {
    let positions = probe.subject.random_game(seed);
    // An odd step brings both sides to move.
    let step = (positions.len() / count) | 1;
    for position in positions.iter().rev().skip(1).step_by(step) {
        probe.new_game(Limit::resembling(&limits, position.mover()))?;
        probe.legal_move(&**position, limits, probe.patience())?;
    }
    Ok(())
}

/// Gives each side in turn a nearly spent clock, and its opponent a full one.
pub fn short_clock(probe: &mut Probe, left: Duration) -> Result<(), Finding> {
    for position in probe.subject.early_positions() {
        let time = position.mover().orient([Some(left), Some(Duration::from_secs(3600))]);
        let limits = Limits { time, increment: [Some(Duration::ZERO); 2], ..Limits::default() };
        probe.new_game(Limit::resembling(&limits, position.mover()))?;
        probe.legal_move(&*position, limits, left + probe.subject.margin)?;
    }
    Ok(())
}

pub fn has_name(probe: &mut Probe) -> Result<(), Finding> {
    probe.driver.name().map(drop).ok_or_else(|| broken("its name in the handshake", "gave no name"))
}

pub fn quit(probe: &mut Probe) -> Result<(), Finding> {
    probe.process.send("quit");
    probe.process.ask();
    exits(probe, "after quit")
}

pub fn closed_input(probe: &mut Probe) -> Result<(), Finding> {
    probe.process.close_input();
    exits(probe, "after its input was closed")
}

fn exits(probe: &mut Probe, occasion: &str) -> Result<(), Finding> {
    let patience = probe.patience();
    probe.process.wait_for_exit(patience).map(drop).ok_or_else(|| {
        let expected = format!("an exit within {} ms", patience.as_millis());
        broken(expected, format!("kept running {occasion}"))
    })
}
