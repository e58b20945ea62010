//! The surroundings of a square.

use ludus::games::amazons::rays::{SQUARES, STRIDE};

/// Two ranks and two files from the corner, a word holds all squares within two steps.
pub const CENTRE: u32 = 2 * STRIDE + 2;
/// The different results of [`Plane::pattern`].
pub const PATTERNS: usize = 512;

/// Some squares, laid out so that those around any one are a single load away.
pub struct Plane([u8; 32]);

impl Plane {
    #[inline(always)]
    pub fn new(squares: u128) -> Plane {
        let mut bytes = [0; 32];
        bytes[CENTRE as usize / 8..][..16].copy_from_slice(&squares.to_le_bytes());
        Plane(bytes)
    }

    /// A word that has this square at [`CENTRE`].
    #[inline(always)]
    pub fn around(&self, square: u32) -> u64 {
        let bytes = &self.0[square as usize % SQUARES / 8..][..8];
        u64::from_le_bytes(bytes.try_into().expect("there are eight")) >> (square % 8)
    }

    /// Nine bits, for a square and its neighbours. The product slides their ranks together.
    #[inline(always)]
    pub fn pattern(&self, square: u32) -> u32 {
        const RANKS: u64 = 0o7 | 0o7 << STRIDE | 0o7 << (2 * STRIDE);
        let ranks = self.around(square) >> (STRIDE + 1) & RANKS;
        ((ranks * 0x1_0101) >> 16) as u32 % PATTERNS as u32
    }

    /// How many are next to a square.
    #[inline(always)]
    pub fn adjacent(&self, square: u32) -> u32 {
        const NEIGHBOURS: u64 = (0o7 | 0o5 << STRIDE | 0o7 << (2 * STRIDE)) << (STRIDE + 1);
        (self.around(square) & NEIGHBOURS).count_ones()
    }

    /// How many are within two steps of a square.
    #[inline(always)]
    pub fn near(&self, square: u32) -> u32 {
        const FIVE_RANKS: u64 = 31 * ((1 << (5 * STRIDE)) - 1) / ((1 << STRIDE) - 1);
        (self.around(square) & FIVE_RANKS).count_ones()
    }
}
