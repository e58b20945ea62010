//! The bot's side of `CodinGame`'s Ultimate Tic-Tac-Toe: one game, then the input closes.

use std::time::Duration;

use anyhow::{Context, Result};

use super::Engine;
use super::input::Line;
use super::output::say;
use crate::error::Quoted;
use crate::limits::Limits;
use crate::notation::Dialect;
use crate::protocol::codingame::{NO_MOVE, move_line, parse_move};

/// Plays until the input closes. The protocol has no way to complain, so a bad turn is an error.
pub fn serve(engine: &mut Engine, mut input: impl Iterator<Item = Line>) -> Result<()> {
    let mut allowance = Duration::from_secs(1);
    while let Some(last) = input.next() {
        let last = last?;
        if !last.split_whitespace().eq(NO_MOVE.split(' ')) {
            engine.referee.play_text(&read_move(&last)?)?;
        }
        let mut next_line =
            || Ok::<_, anyhow::Error>(input.next().context("the input ends within a turn")??);
        let count = next_line()?;
        let count =
            count.parse().ok().filter(|count| (1..=81).contains(count)).with_context(|| {
                format!(
                    "bad number of legal moves {}: expected 1 to 81",
                    Quoted::from(count.as_str())
                )
            })?;
        let offered: Vec<_> =
            (0..count).map(|_| read_move(&next_line()?)).collect::<Result<_>>()?;
        // A host plays an opening by offering one move alone.
        let mut chosen = offered[0].clone();
        if offered.len() > 1 && engine.referee.outcome().is_none() {
            let move_time = Some(allowance.saturating_sub(engine.settings().move_overhead));
            let choice = engine.search(Limits { move_time, ..Limits::default() });
            let best = engine.referee.move_text(&choice.best, Dialect::Standard);
            if offered.contains(&best) {
                chosen = best;
            }
        }
        engine.referee.play_text(&chosen)?;
        say(move_line(&chosen));
        allowance = Duration::from_millis(100);
    }
    Ok(())
}

fn read_move(line: &str) -> Result<String> {
    parse_move(line).with_context(|| {
        format!("bad move {}: expected row and column, 0 to 8", Quoted::from(line))
    })
}
