//! A perfect numbering of the ways to put seeds in the pits, with the stores empty.
//!
//! Fewer seeds come first, so a small table is the beginning of a large one. A position's number is
//! the rank of its running totals in the combinatorial number system.

use std::iter::successors;
use std::ops::Range;

use ludus::game::Side;
use ludus::game::bits::binomial;
use ludus::games::mancala::{Board, PITS, Row};

/// The most seeds that can be numbered.
pub const MAX_SEEDS: u32 = 24;
const BYTES: usize = 2 * PITS as usize;

#[inline(always)]
pub fn seeds_in_play(board: &Board) -> u32 {
    Row(board.own.0 + board.other.0).seeds_in_play()
}

#[derive(Clone)]
pub struct Index {
    pits: u32,
    /// For each pit of both rows, what a running total there adds to the number.
    terms: [[u32; 32]; BYTES],
}

impl Index {
    /// The numbering for rows of this many pits.
    pub fn new(pits: u32) -> Index {
        let mut index = Index { pits, terms: [[0; 32]; BYTES] };
        for place in 0..2 * pits {
            let terms = (0..=MAX_SEEDS).map(|total| binomial(total + place, place + 1) as u32);
            let byte = index.byte_of(place);
            index.terms[byte].iter_mut().zip(terms).for_each(|(slot, term)| *slot = term);
        }
        index
    }

    fn byte_of(&self, place: u32) -> usize {
        (place / self.pits * PITS + PITS - self.pits + place % self.pits) as usize
    }

    /// The numbers of the positions with exactly this many seeds.
    pub fn level(&self, seeds: u32) -> Range<usize> {
        binomial(seeds + 2 * self.pits - 1, 2 * self.pits)
            ..binomial(seeds + 2 * self.pits, 2 * self.pits)
    }

    /// The number of a position's pits.
    #[inline(always)]
    pub fn of(&self, board: &Board) -> usize {
        let own = board.own.pits().wrapping_mul(Row::EACH_PIT).to_le_bytes();
        let other =
            (board.other.pits() + u64::from(own[5])).wrapping_mul(Row::EACH_PIT).to_le_bytes();
        let totals = own[..6].iter().chain(&other[..6]);
        totals.zip(&self.terms).map(|(&total, terms)| terms[usize::from(total % 32)]).sum::<u32>()
            as usize
    }

    /// Visits the positions with exactly this many seeds, in order.
    #[inline(always)]
    pub fn for_each(&self, seeds: u32, visit: &mut impl FnMut(&Board)) {
        let row = |pits: u64| Row(pits << (8 * (PITS - self.pits)));
        let own_rows: Vec<Vec<Row>> =
            (0..=seeds).map(|total| compositions(total, self.pits).map(row).collect()).collect();
        // The first part is what the opponent's row leaves for the mover's.
        for parts in compositions(seeds, self.pits + 1) {
            for &own in &own_rows[usize::from(parts as u8)] {
                visit(&Board { own, other: row(parts >> 8), mover: Side::P1 });
            }
        }
    }
}

/// The ways to split `total` into so many parts of a byte each, from the highest number down.
fn compositions(total: u32, parts: u32) -> impl Iterator<Item = u64> {
    successors(Some(u64::from(total) << (8 * (parts - 1))), |split| {
        let (first, rest) = (split & 0xff, split & !0xff);
        let lowest = rest.trailing_zeros() & !7;
        (rest != 0).then(|| rest - (1 << lowest) + ((first + 1) << (lowest - 8)))
    })
}
