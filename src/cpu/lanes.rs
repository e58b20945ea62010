//! The vectors of small whole numbers that networks are computed in. Sums and products wrap.

use std::array::from_fn;

/// The numbers in a vector.
pub const LANES: usize = 16;

/// A vector at rest.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[repr(align(32))]
pub struct Block(pub [i16; LANES]);

/// Sixteen 16-bit lanes, or eight 32-bit ones where a method says so.
pub trait Lanes: Copy {
    /// Puts the vector to rest.
    fn block(self) -> Block;
    /// Adds the products of `weights` and `factors`.
    fn plus_products(self, weights: Self, factors: Self) -> Self;
    /// Holds each lane between those of `least` and `most`.
    fn clamped(self, least: Self, most: Self) -> Self;
    /// The products of lanes from 0 to 2048, divided by 4096 and rounded.
    fn scaled_products(self, other: Self) -> Self;
    /// Adds, to each 32-bit lane, the two products of `weights` and `factors` that lie in it.
    fn plus_pair_products(self, weights: Self, factors: Self) -> Self;
    /// The 32-bit lanes.
    fn sums(self) -> [i32; LANES / 2];
}

impl Lanes for Block {
    #[inline(always)]
    fn block(self) -> Block {
        self
    }

    #[inline(always)]
    fn plus_products(self, Block(weights): Block, Block(factors): Block) -> Block {
        Block(from_fn(|lane| self.0[lane].wrapping_add(weights[lane].wrapping_mul(factors[lane]))))
    }

    #[inline(always)]
    fn clamped(self, Block(least): Block, Block(most): Block) -> Block {
        Block(from_fn(|lane| self.0[lane].max(least[lane]).min(most[lane])))
    }

    #[inline(always)]
    fn scaled_products(self, Block(other): Block) -> Block {
        let product = |lane: usize| i32::from(self.0[lane]) * i32::from(other[lane]);
        Block(from_fn(|lane| ((product(lane) + 2048) >> 12) as i16))
    }

    #[inline(always)]
    fn plus_pair_products(self, Block(weights): Block, Block(factors): Block) -> Block {
        let (sums, product) =
            (self.sums(), |lane: usize| i32::from(weights[lane]) * i32::from(factors[lane]));
        let sums: [i32; LANES / 2] = from_fn(|pair| {
            sums[pair].wrapping_add(product(2 * pair).wrapping_add(product(2 * pair + 1)))
        });
        Block(bytemuck::cast(sums))
    }

    #[inline(always)]
    fn sums(self) -> [i32; LANES / 2] {
        bytemuck::cast(self.0)
    }
}
