//! What Delta's network sees: the stones, the cells that slides can reach, and counts of lines.

use ludus::bits::Bits;
use ludus::games::delta::{DIRECTIONS, STONES, STRIDE, Stones};
use ludus::network::{Inputs, Shape};

use crate::strategy::{SIDE_FEATURES, side_features};

/// The second head is for a mover with no stone in reserve.
pub const SHAPE: Shape =
    Shape { words: 5, word_bits: 29, amounts: 2 * SIDE_FEATURES, width: 64, heads: 2 };

/// The cells where the shortest slides end.
#[inline(always)]
fn landings(stones: u32, empty: u32) -> u32 {
    let mut landings = 0;
    for direction in DIRECTIONS {
        landings |= (stones << direction & empty) << direction;
        landings |= (stones >> direction & empty) >> direction;
    }
    landings & empty
}

#[inline(always)]
pub fn of(stones: &Stones) -> Inputs {
    let (own, other, empty) = (stones.own, stones.other, stones.empty());
    let stage = 1 << (own | other).count();
    let words = [own, other, landings(own, empty), landings(other, empty), stage].map(u64::from);
    let amounts = [side_features(own, empty), side_features(other, empty)];
    Inputs::new(&words, amounts.as_flattened(), usize::from(own.count() == STONES))
}

/// A position under each symmetry.
pub fn images(stones: &Stones) -> [Stones; 8] {
    const FILE: u32 = 0o01_01_01_01_01;
    let reversed = |stride: u32, line: u32| {
        move |cells: u32| {
            (0..5).map(|at| (cells >> (at * stride) & line) << ((4 - at) * stride)).sum()
        }
    };
    let transposed =
        |cells: u32| cells.cells().map(|cell| 1 << (cell % STRIDE * STRIDE + cell / STRIDE)).sum();
    let images = [*stones, stones.mapped(transposed)].map(|image| {
        [image, image.mapped(reversed(1, FILE))]
            .map(|image| [image, image.mapped(reversed(STRIDE, 0o37))])
    });
    std::array::from_fn(|symmetry| images.as_flattened().as_flattened()[symmetry])
}
