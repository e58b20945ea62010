//! An endgame table of either mancala game: from a file if there is one, and else a small one.

use std::io;
use std::path::Path;

use anyhow::{Result, ensure};
use ludus::games::mancala::Board;
use ludus::score::Score;
use ludus::solve::Effort;
use ludus::solve::table_file::{Entries, TableFile};

use super::index::{Index, MAX_SEEDS, seeds_in_play};

const USUAL_SEEDS: u32 = 18;

/// How the table for one set of rules is made. An entry has `WIDTH` bytes.
pub trait Recipe<const WIDTH: usize> {
    /// The seeds of the table that is built at every start.
    const SMALL_SEEDS: u32;

    fn file(&self) -> TableFile;

    fn index(&self) -> Index;

    /// Adds the entries for `seeds` to those for fewer.
    fn build_level(&self, index: &Index, seeds: u32, entries: &mut [[u8; WIDTH]]) -> Result<()>;

    fn build(&self, seeds: u32, effort: Option<&Effort>) -> Result<Vec<u8>> {
        let index = self.index();
        let mut entries = ludus::solve::table_file::filled(index.level(seeds).end, [0; WIDTH])?;
        for level in 0..=seeds {
            effort.inspect(|effort| effort.show(|| format!("{level} of {seeds} seeds begun")));
            self.build_level(&index, level, &mut entries)?;
        }
        Ok(entries.into_flattened())
    }

    fn write(&self, folder: &Path, seeds: Option<u32>, effort: &Effort) -> Result<String> {
        let seeds = seeds.unwrap_or(USUAL_SEEDS);
        ensure!((1..=MAX_SEEDS).contains(&seeds), "a table has from 1 to {MAX_SEEDS} seeds");
        self.file().write(folder, seeds, || self.build(seeds, Some(effort)))
    }

    /// The best table to be had, and what was wrong with any file.
    fn load(&self, folder: &Path) -> (Table<WIDTH>, io::Result<()>) {
        let index = self.index();
        let bytes_of = |seeds| (seeds <= MAX_SEEDS).then(|| WIDTH * index.level(seeds).end);
        let (stored, small) = (self.file().open(folder, bytes_of), Self::SMALL_SEEDS);
        let ((seeds, entries), opened) =
            TableFile::or_small(stored, small, || self.build(small, None));
        (Table { seeds, index, entries }, opened)
    }
}

pub struct Table<const WIDTH: usize> {
    /// The most seeds in play that it covers.
    pub seeds: u32,
    index: Index,
    entries: Entries,
}

impl<const WIDTH: usize> Table<WIDTH> {
    #[inline(always)]
    pub fn get(&self, board: &Board) -> Option<[u8; WIDTH]> {
        (seeds_in_play(board) <= self.seeds)
            .then(|| self.entries.as_chunks().0[self.index.of(board)])
    }

    #[inline(always)]
    #[allow(dead_code, reason = "only Kalah's solver waits on the table")]
    pub fn prefetch(&self, board: &Board) {
        if seeds_in_play(board) <= self.seeds {
            ludus::cpu::prefetch(&self.entries[WIDTH * self.index.of(board)]);
        }
    }
}

/// The mover's lead in the stores.
#[inline(always)]
pub fn banked_lead(board: &Board) -> i32 {
    board.own.store() as i32 - board.other.store() as i32
}

/// The mover's lead in the rows, which is its margin once each side takes its own.
#[inline(always)]
pub fn row_lead(board: &Board) -> i32 {
    board.own.seeds_in_play() as i32 - board.other.seeds_in_play() as i32
}

/// The estimate for a position in which a table gives the mover `margin` of the seeds in play. A
/// winner gains by getting seeds off the board, so that it makes progress.
#[inline(always)]
pub fn estimate(board: &Board, margin: i32) -> Score {
    let lead = banked_lead(board) + margin;
    lead.signum() * (1500 - 10 * seeds_in_play(board) as i32) + 100 * lead
}
