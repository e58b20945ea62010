//! Endgame tablebases: from a file if there is one, and else a small one built at the start.

mod file;

use std::io;
use std::ops::RangeInclusive;
use std::path::Path;
use std::sync::Arc;

use anyhow::{Result, ensure};
pub use file::{Entries, TablebaseFile, filled};

use super::Effort;
use crate::eval::score::{Estimate, Score};
use crate::eval::{Evaluator, Position, Slot};
use crate::game::{Game, Step};
use crate::simd::Cpu;

/// The values of all positions up to some size, under one set of rules.
pub trait Tablebase: Send + Sync + Sized + 'static {
    /// The game.
    type Game: Game;

    /// What a size counts, in the plural.
    const UNIT: &str;
    /// The size that `tables` builds unless it is told another.
    const USUAL_SIZE: u32;

    /// Its file.
    fn file(game: &Self::Game) -> TablebaseFile;

    /// The sizes that can be built.
    fn sizes(game: &Self::Game) -> RangeInclusive<u32>;

    /// The size that is built at every start.
    fn small_size(game: &Self::Game) -> u32;

    /// The length of the entries for one of the sizes.
    fn bytes(game: &Self::Game, size: u32) -> usize;

    /// Works out the entries, and tells `begin` of each size on the way.
    fn build(game: &Self::Game, size: u32, begin: &dyn Fn(u32)) -> Result<Vec<u8>>;

    /// The tablebase with these entries.
    fn new(game: &Self::Game, size: u32, entries: Entries) -> Self;

    /// The estimate for a position that it holds.
    fn estimate(&self, game: &Self::Game, position: &Position<Self::Game>) -> Option<Score>;

    /// Lines that sum up its values, for comparison with published ones.
    fn summary(&self) -> Vec<String> {
        Vec::new()
    }
}

/// Puts the best tablebase to be had in `slot`. An error is about a file that was not used.
pub(crate) fn load<T: Tablebase>(slot: &Slot<T>, game: &T::Game, folder: &Path) -> io::Result<()> {
    let bytes_of = |size| T::sizes(game).contains(&size).then(|| T::bytes(game, size));
    let (mut opened, small) = (T::file(game).open(folder, bytes_of), T::small_size(game));
    let stored = opened.as_mut().ok().and_then(Option::take).filter(|(size, _)| *size >= small);
    let (size, entries) = stored.unwrap_or_else(|| {
        (small, Entries::Built(T::build(game, small, &|_| {}).expect("a small one fits in memory")))
    });
    slot.set(Some(T::new(game, size, entries)));
    opened.map(drop)
}

/// Builds a tablebase's file, and gives the lines of a report.
pub(crate) fn write<T: Tablebase>(
    game: &T::Game,
    folder: &Path,
    size: Option<u32>,
    effort: &Effort,
) -> Result<Vec<String>> {
    let (size, sizes, file) = (size.unwrap_or(T::USUAL_SIZE), T::sizes(game), T::file(game));
    let (least, most, unit) = (sizes.start(), sizes.end(), T::UNIT);
    ensure!(sizes.contains(&size), "a table has from {least} to {most} {unit} under these rules");
    file.check_writable(folder)?;
    let begin = |level| effort.show(|| format!("{level} of {size} {unit} begun"));
    let entries = T::build(game, size, &begin)?;
    let written = file.write(folder, size, &entries)?;
    Ok([T::new(game, size, Entries::Built(entries)).summary(), vec![written]].concat())
}

/// The evaluator that asks the tablebase in a slot, and `E` about whatever that lacks.
pub struct Probing<T, E>(pub Slot<T>, pub E);

impl<T: Tablebase, E: Evaluator<Game = T::Game>> Evaluator for Probing<T, E> {
    type Game = T::Game;
    type Scratch = (Option<Arc<T>>, E::Scratch);

    fn scratch(&self) -> Self::Scratch {
        (self.0.get(), self.1.scratch())
    }

    #[inline(always)]
    fn score<C: Cpu>(
        &self,
        cpu: C,
        scratch: &mut Self::Scratch,
        game: &T::Game,
        position: &Position<T::Game>,
    ) -> Score {
        self.estimate(cpu, scratch, game, position).score
    }

    #[inline(always)]
    fn estimate<C: Cpu>(
        &self,
        cpu: C,
        (tablebase, scratch): &mut Self::Scratch,
        game: &T::Game,
        position: &Position<T::Game>,
    ) -> Estimate {
        if let Some(tablebase) = tablebase
            && let Some(score) = tablebase.estimate(game, position)
        {
            return Estimate { score, uncertainty: 1 };
        }
        self.1.estimate(cpu, scratch, game, position)
    }

    #[inline(always)]
    fn has_policy(&self, (_, scratch): &Self::Scratch) -> bool {
        self.1.has_policy(scratch)
    }

    #[inline(always)]
    fn rate_steps<C: Cpu>(
        &self,
        cpu: C,
        (_, scratch): &mut Self::Scratch,
        game: &T::Game,
        position: &Position<T::Game>,
        visit: impl FnMut(Step, i32),
    ) {
        self.1.rate_steps(cpu, scratch, game, position, visit);
    }
}
