//! What a player or an operator can do at a table.

use anyhow::{Result, ensure};
use serde::Deserialize;

use super::frame::dead_stones;
use super::table::{Ending, Game, Mode, Reason, check_clock, check_side};

#[derive(Deserialize)]
#[serde(tag = "action", rename_all = "snake_case", deny_unknown_fields)]
pub enum Action {
    /// `after` is the number of moves that the page has seen, so a stale click changes nothing.
    Move {
        text: String,
        after: usize,
    },
    Undo {},
    Resign {},
    OfferDraw {},
    Pause {},
    Resume {},
    /// Makes the engine play its best move so far.
    Hurry {},
    SetClocks {
        clocks_ms: [u64; 2],
    },
    /// Enters the result that the arbiter gives.
    Finish {
        ending: Ending,
    },
    /// Turns a chain of Go from alive to dead, or back.
    MarkDead {
        stone: String,
    },
}

impl Action {
    /// After an error, `game` is to be thrown away.
    pub fn apply(self, game: &mut Game) -> Result<()> {
        let is_operated = game.table.terms.mode == Mode::Operate;
        let is_for_later =
            matches!(self, Self::Undo {} | Self::MarkDead { .. } | Self::Finish { .. });
        ensure!(is_for_later || !game.is_over(), "the game is over");
        let is_for_operators = matches!(self, Self::SetClocks { .. } | Self::Finish { .. });
        ensure!(is_operated || !is_for_operators, "only an operator can do that");
        match self {
            Self::Move { text, after } => {
                ensure!(after == game.referee.move_count(), "the game has moved on");
                ensure!(!game.awaits_engine(), "it is the engine's turn");
                game.play(&game.referee.parse_move(&text)?);
            }
            Self::Undo {} if is_operated => {
                let has_undone = game.table.ending.take().is_some() || game.take_back();
                ensure!(has_undone, "there is no move to take back");
                game.table.paused |= game.awaits_engine();
            }
            Self::Undo {} => undo_turn(game)?,
            Self::Resign {} => {
                let loser = game.engine_side().map_or(game.referee.mover(), |engine| !engine);
                game.lose(loser, Reason::Resignation);
            }
            Self::OfferDraw {} => {
                let agrees = |engine| game.table.score.is_some_and(|score| !score.favours(engine));
                ensure!(game.engine_side().is_none_or(agrees), "the engine declines a draw");
                game.table.ending = Some(Ending { winner: None, reason: Reason::Agreement });
            }
            Self::Pause {} => game.table.paused = true,
            Self::Resume {} => game.table.paused = false,
            Self::Hurry {} => ensure!(game.awaits_engine(), "the engine is not thinking"),
            Self::SetClocks { clocks_ms } => {
                clocks_ms.into_iter().try_for_each(check_clock)?;
                game.table.clocks_ms = clocks_ms;
            }
            Self::Finish { ending } => {
                check_side(ending.winner)?;
                game.table.ending = Some(ending);
            }
            Self::MarkDead { stone } => {
                let dead = &mut game.table.line.dead;
                dead.push(stone);
                *dead = dead_stones(&*game.referee, dead);
            }
        }
        Ok(())
    }
}

/// Goes back to a position in which a person is to move.
fn undo_turn(game: &mut Game) -> Result<()> {
    let engine = game.engine_side();
    let ended = game.table.ending.take();
    if ended.is_some_and(|ending| ending.reason != Reason::Time) {
        return Ok(());
    }
    loop {
        ensure!(game.take_back(), "there is no move to take back");
        if engine != Some(game.referee.mover()) {
            return Ok(());
        }
    }
}
