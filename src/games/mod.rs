//! The rules and notation of every game, and the one list that names them.

pub mod amazons;
pub mod connect4;
pub mod delta;
pub mod fanorona;
pub mod go;
pub mod kalah;
pub mod mancala;
pub mod placement;
pub mod ultimate;
pub mod wari;

use crate::error::UnknownGame;
use crate::referee::{Referee, referee};

const GAMES: &[fn() -> Box<dyn Referee>] = &[
    referee::<wari::Wari>,
    referee::<kalah::Kalah>,
    referee::<placement::TicTacToe>,
    referee::<placement::TicTacToe3d>,
    referee::<placement::SuperTicTacToe>,
    referee::<placement::Qubic>,
    referee::<ultimate::Ultimate>,
    referee::<connect4::Connect4>,
    referee::<delta::Delta>,
    referee::<amazons::Amazons>,
    referee::<fanorona::Fanorona>,
    referee::<go::Go>,
];

/// A new referee for each game.
pub fn all() -> impl Iterator<Item = Box<dyn Referee>> {
    GAMES.iter().map(|new_referee| new_referee())
}

/// A new referee for the game with this id, in any letter case.
pub fn find(id: &str) -> Result<Box<dyn Referee>, UnknownGame> {
    all().find(|referee| referee.info().id.eq_ignore_ascii_case(id)).ok_or_else(|| {
        let ids: Vec<_> = all().map(|referee| referee.info().id).collect();
        UnknownGame { name: id.into(), known: ids.join(", ") }
    })
}
