//! Machine words as sets of cells.

use std::fmt::Debug;
use std::ops::{Add, BitAnd, BitOr, BitXor, Not, Shl, Shr, Sub};

/// An unsigned word that is wide enough for some board.
pub trait Bits:
    Copy
    + Eq
    + Debug
    + Send
    + Sync
    + 'static
    + Add<Output = Self>
    + Sub<Output = Self>
    + BitAnd<Output = Self>
    + BitOr<Output = Self>
    + BitXor<Output = Self>
    + Not<Output = Self>
    + Shl<u32, Output = Self>
    + Shr<u32, Output = Self>
    + Into<u128>
{
    /// The empty set.
    const EMPTY: Self;

    /// The set of one cell.
    fn bit(index: u32) -> Self;

    /// The number of cells in the set.
    fn count(self) -> u32;

    /// The lowest cell of a set that is not empty.
    fn first(self) -> u32;

    /// Whether the set holds a cell.
    #[inline(always)]
    fn has(self, index: u32) -> bool {
        self & Self::bit(index) != Self::EMPTY
    }

    /// The cells of the set, lowest first.
    #[inline(always)]
    fn cells(self) -> Cells<Self> {
        Cells(self)
    }
}

/// See [`Bits::cells`].
pub struct Cells<B>(B);

impl<B: Bits> Iterator for Cells<B> {
    type Item = u32;

    #[inline(always)]
    fn next(&mut self) -> Option<u32> {
        if self.0 == B::EMPTY {
            return None;
        }
        let first = self.0.first();
        self.0 = self.0 & (self.0 - B::bit(0));
        Some(first)
    }
}

macro_rules! implement_bits {
    ($($word:ty),*) => {$(
        impl Bits for $word {
            const EMPTY: Self = 0;

            #[inline(always)]
            fn bit(index: u32) -> Self {
                1 << index
            }

            #[inline(always)]
            fn count(self) -> u32 {
                self.count_ones()
            }

            #[inline(always)]
            fn first(self) -> u32 {
                self.trailing_zeros()
            }
        }
    )*};
}
implement_bits!(u16, u32, u64, u128);

/// Whether four of `stones` lie in a row along one of the index differences in `directions`.
#[inline(always)]
pub fn has_four<B: Bits>(stones: B, directions: [u32; 4]) -> bool {
    let mut fours = B::EMPTY;
    for direction in directions {
        let pairs = stones & stones >> direction;
        fours = fours | pairs & pairs >> (2 * direction);
    }
    fours != B::EMPTY
}

/// The cells, on the board or off it, that would give `stones` four in a row along `direction`.
#[inline(always)]
pub fn fourth_cells<B: Bits>(stones: B, direction: u32) -> B {
    let two_below = stones << direction & stones << (2 * direction);
    let two_above = stones >> direction & stones >> (2 * direction);
    two_below & (stones << (3 * direction) | stones >> direction)
        | two_above & (stones >> (3 * direction) | stones << direction)
}
