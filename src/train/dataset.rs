//! The positions of some files of games, read as they are needed.

use anyhow::{Context, Result};
use rand::RngExt;
use rand::rngs::Xoshiro256PlusPlus;
use rand::seq::{IndexedRandom, SliceRandom};

use super::games_file::GamesFile;
use super::labels::{Labelled, Labelling};
use super::selfplay::PlayedGame;
use crate::eval::{Encoder, Inputs, Position};
use crate::game::Game;
use crate::simd::Portable;

/// The last of so many games is never trained on.
const GAMES_PER_HELD_OUT: usize = 32;

pub fn is_held_out(number: usize) -> bool {
    number % GAMES_PER_HELD_OUT == GAMES_PER_HELD_OUT - 1
}

/// For where speed does not matter, so that an encoder is not compiled again there.
#[inline(never)]
pub fn inputs_of<E: Encoder>(game: &E::Game, position: &Position<E::Game>) -> Inputs {
    E::inputs(Portable, game, position)
}

/// A position, with the mover's chance of winning it.
pub struct Sample<P> {
    pub position: P,
    pub chance: f32,
    /// Its place among the rule sets.
    pub rules: u32,
}

pub struct Dataset<'a, E: Encoder> {
    /// The rules of each rule set.
    pub games: &'a [E::Game],
    pub labelling: Labelling,
    pub files: &'a [GamesFile],
}

impl<E: Encoder> Dataset<'_, E> {
    /// Visits the positions of a game that the network learns. An illegal game is an error.
    #[inline(always)]
    pub fn label(
        &self,
        file: &GamesFile,
        played: &PlayedGame,
        mut visit: impl FnMut(Labelled<Position<E::Game>>),
    ) -> Result<()> {
        let game = &self.games[file.rules];
        let wanted = |labelled: Labelled<Position<E::Game>>| {
            if E::JUDGES_MID_MOVE || !game.is_mid_move(labelled.position) {
                visit(labelled);
            }
        };
        self.labelling.apply(game, played, wanted).context("it holds an illegal game")
    }

    /// Replaces `samples` with so many of random games, shuffled, each in a random one of its
    /// symmetries. Some game that is not held out has a position.
    #[inline(always)]
    pub fn draw(
        &self,
        count: usize,
        samples: &mut Vec<Sample<Position<E::Game>>>,
        random: &mut Xoshiro256PlusPlus,
    ) -> Result<()> {
        samples.clear();
        while samples.len() < count {
            let file = self.files.choose(random).expect("a round has a file");
            let (games, game, rules) = (file.read()?, &self.games[file.rules], file.rules as u32);
            let first = random.random_range(0..games.len());
            for number in (first..games.len()).chain(0..first).filter(|&it| !is_held_out(it)) {
                let add = |Labelled { position, chance, .. }: Labelled<Position<E::Game>>| {
                    let position =
                        E::mirrored(game, position, random.random_range(0..E::SYMMETRIES));
                    samples.push(Sample { position, chance: chance as f32, rules });
                };
                self.label(file, &games[number], add).with_context(|| file.damage())?;
                if samples.len() >= count {
                    break;
                }
            }
        }
        samples.shuffle(random);
        samples.truncate(count);
        Ok(())
    }
}
