//! The vectors of words in which bitboards move in several directions at once.

use std::array::from_fn;
use std::hint::select_unpredictable;

use bytemuck::{Pod, Zeroable};

use super::Portable;

/// Eight 64-bit lanes, as two quads.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Pod, Zeroable)]
#[repr(C, align(64))]
pub struct Words(pub [u64; 8]);

/// Logic lane by lane.
pub trait WordMath: Copy {
    /// Fills each quad with copies of one word.
    fn quads(self, words: [u64; 2]) -> Words;
    /// `a & b`.
    fn and(self, a: Words, b: Words) -> Words;
    /// `a | b`.
    fn or(self, a: Words, b: Words) -> Words;
    /// `a & !b`.
    fn and_not(self, a: Words, b: Words) -> Words;
    /// Shifts each lane up by its count, which is below 64.
    fn shift_up(self, a: Words, counts: Words) -> Words;
    /// Shifts each lane down by its count, which is below 64.
    fn shift_down(self, a: Words, counts: Words) -> Words;
    /// Exchanges the lanes of each pair.
    fn swap_words(self, a: Words) -> Words;
    /// Exchanges the pairs of each quad.
    fn swap_pairs(self, a: Words) -> Words;

    /// Gives each lane the union of its quad.
    #[inline(always)]
    fn quad_unions(self, a: Words) -> Words {
        let pairs = self.or(a, self.swap_words(a));
        self.or(pairs, self.swap_pairs(pairs))
    }

    /// Lists the bits in which up to 64 words differ, by their places if each word has
    /// `word_bits`, and visits them meanwhile. The place `blank` fills out a pair.
    #[inline(always)]
    fn list_changes(
        self,
        [old, new]: [&[u64]; 2],
        [word_bits, blank]: [usize; 2],
        Changes { words: [gained, lost], places, count }: &mut Changes,
        mut visit: impl FnMut(Change),
    ) {
        // One loop over the changes in all words is mispredicted once, not once for each word.
        let (mut gained, mut lost) = (SetBits::new(gained, new, old), SetBits::new(lost, old, new));
        let (pairs, mut listed) = (places.as_chunks_mut().0, 0);
        while gained.occupied | lost.occupied != 0 {
            let pair = [gained.pop(word_bits, blank), lost.pop(word_bits, blank)];
            pairs[listed] = [pair[0] as u16, pair[1] as u16];
            visit(Change::Pair(pair[0], pair[1]));
            listed += 1;
        }
        *count = listed;
    }

    /// Visits again what this path has listed.
    #[inline(always)]
    fn for_each_change(self, changes: &Changes, mut visit: impl FnMut(Change)) {
        for &[gained, lost] in &changes.places.as_chunks().0[..changes.count] {
            visit(Change::Pair(gained.into(), lost.into()));
        }
    }
}

/// What [`WordMath::for_each_change`] visits. Each path gives the kind that is quicker on it.
#[derive(Clone, Copy)]
pub enum Change {
    /// A place, with ones if its bit is newly set, and otherwise minus ones.
    One(usize, [i16; 2]),
    /// The places of a bit that is newly set, and of one that is newly clear.
    Pair(usize, usize),
}

/// A list of changed bits and its working memory, which on the stack would be cleared each time.
#[derive(Clone, Copy, Zeroable)]
pub struct Changes {
    words: [[u64; 64]; 2],
    pub(super) places: [u16; 2 * 64 * 64],
    pub(super) count: usize,
}

/// The bits of some words, which are taken one by one without a branch.
struct SetBits<'a> {
    words: &'a mut [u64; 64],
    /// A bit for each word that has any left.
    occupied: u64,
}

impl<'a> SetBits<'a> {
    /// Those that are in `present` and not in `absent`.
    #[inline(always)]
    fn new(words: &'a mut [u64; 64], present: &[u64], absent: &[u64]) -> Self {
        let mut occupied = 0;
        for (index, word) in words[..present.len()].iter_mut().enumerate().rev() {
            *word = present[index] & !absent[index];
            occupied = 2 * occupied + u64::from(*word != 0);
        }
        SetBits { words, occupied }
    }

    /// The next place, or `blank` if there is none.
    #[inline(always)]
    fn pop(&mut self, word_bits: usize, blank: usize) -> usize {
        let index = self.occupied.trailing_zeros() as usize % self.words.len();
        let word = self.words[index];
        let rest = word & word.wrapping_sub(1);
        self.words[index] = rest;
        self.occupied &= self.occupied.wrapping_sub(u64::from(rest == 0));
        select_unpredictable(word == 0, blank, index * word_bits + word.trailing_zeros() as usize)
    }
}

#[inline(always)]
fn each(a: Words, b: Words, combine: impl Fn(u64, u64) -> u64) -> Words {
    Words(from_fn(|lane| combine(a.0[lane], b.0[lane])))
}

impl WordMath for Portable {
    #[inline(always)]
    fn quads(self, words: [u64; 2]) -> Words {
        Words(from_fn(|lane| words[lane / 4]))
    }

    #[inline(always)]
    fn and(self, a: Words, b: Words) -> Words {
        each(a, b, |a, b| a & b)
    }

    #[inline(always)]
    fn or(self, a: Words, b: Words) -> Words {
        each(a, b, |a, b| a | b)
    }

    #[inline(always)]
    fn shift_up(self, a: Words, counts: Words) -> Words {
        each(a, counts, |a, count| a << count)
    }

    #[inline(always)]
    fn shift_down(self, a: Words, counts: Words) -> Words {
        each(a, counts, |a, count| a >> count)
    }

    #[inline(always)]
    fn and_not(self, a: Words, b: Words) -> Words {
        each(a, b, |a, b| a & !b)
    }

    #[inline(always)]
    fn swap_words(self, a: Words) -> Words {
        Words(from_fn(|lane| a.0[lane ^ 1]))
    }

    #[inline(always)]
    fn swap_pairs(self, a: Words) -> Words {
        Words(from_fn(|lane| a.0[lane ^ 2]))
    }
}
