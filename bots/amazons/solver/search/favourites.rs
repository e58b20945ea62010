//! Answers that served against a loser's other moves.
//!
//! Weighing every answer takes longer than a small proof does. So where one of these promises a
//! small proof, it is tried before the rest are weighed, though a better one may be among them.

use std::ops::Range;

use arrayvec::ArrayVec;
use ludus::simd::Cpu;

use super::Search;
use super::win::{Candidate, least_cost};
use crate::solver::position::{Position, Shot};
use crate::solver::squares::Word;

const FAVOURITES: usize = 6;

/// The answers that lately seemed best at one ply, each with the squares that it needs empty.
#[derive(Clone, Default)]
pub struct Favourites<W>(ArrayVec<(Shot, W), FAVOURITES>);

impl<W: Word> Favourites<W> {
    #[inline(always)]
    pub fn add(&mut self, shot: Shot) {
        if let Some(index) = self.0.iter().position(|it| it.0 == shot) {
            self.0[..=index].rotate_right(1);
        } else if shot != Shot::SPARE {
            self.0.truncate(FAVOURITES - 1);
            self.0.insert(0, (shot, shot.path()));
        }
    }
}

impl<W: Word, C: Cpu> Search<'_, W, C> {
    /// Makes candidates of the favourites that are legal, if one costs less than `limit`.
    pub(super) fn weigh_favourites(
        &mut self,
        position: &Position<W>,
        limit: f32,
        ply: usize,
    ) -> Option<Range<usize>> {
        self.cpu.run(
            #[inline(always)]
            || {
                let start = self.candidates.len();
                for &(shot, path) in &self.favourites[ply].0 {
                    if position.own.has(shot.0[0].into()) && path & !position.empty == W::EMPTY {
                        let cost = self.networks.small.estimate(&position.after(shot)).cost();
                        self.candidates.push(Candidate { shot, cost, scouted: 0 });
                    }
                }
                self.nodes += 1;
                if least_cost(&self.candidates[start..]) < limit {
                    return Some(start..self.candidates.len());
                }
                self.candidates.truncate(start);
                None
            },
        )
    }
}
