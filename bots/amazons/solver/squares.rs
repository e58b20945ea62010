//! Sets of squares, in the narrowest word that holds the board.

use ludus::game::bits::Bits;
use ludus::games::amazons::{Amazons, rays};

/// Ranks that lie [`Word::STRIDE`] bits apart, with at least one spare bit after each.
pub trait Word: Bits + Into<u128> {
    const STRIDE: u32;
    const DIRECTIONS: [u32; 4] = [1, Self::STRIDE - 1, Self::STRIDE, Self::STRIDE + 1];

    /// These squares with their neighbours, and stray bits off the board.
    #[inline(always)]
    fn around(self) -> Self {
        let widened = self | self << 1 | self >> 1;
        widened | widened << Self::STRIDE | widened >> Self::STRIDE
    }

    /// Those of `open` that a king reaches from these squares in any number of moves.
    #[inline(always)]
    fn flood(self, open: Self) -> Self {
        // A step too many costs less than a mispredicted end of the loop.
        let mut reached = (self.around() & open).around() & open;
        loop {
            let next = reached.around() & open;
            reached = next.around() & open;
            if reached == next {
                return reached;
            }
        }
    }

    /// Those of `empty` that a queen reaches from these squares in up to four steps of one move.
    #[inline(always)]
    fn slides(self, empty: Self) -> Self {
        let mut reached = self & empty;
        for step in Self::DIRECTIONS {
            let (mut up, mut down) = (self << step & empty, self >> step & empty);
            (up, down) = (up | up << step & empty, down | down >> step & empty);
            let pairs = empty & empty << step;
            reached = reached | up | down | up << (2 * step) & pairs;
            reached = reached | down >> (2 * step) & pairs >> step;
        }
        reached
    }

    /// The squares that touch at least two of these, and those that touch at least three.
    #[inline(always)]
    fn crowded(self) -> [Self; 2] {
        let (left, right) = (self << 1, self >> 1);
        let (one, two) = (left | right, left & right);
        let rank = [one | self, two | one & self, two & self];
        let mut total = [one, two, Self::EMPTY];
        for [one, two, three] in [
            [rank[0] << Self::STRIDE, rank[1] << Self::STRIDE, rank[2] << Self::STRIDE],
            [rank[0] >> Self::STRIDE, rank[1] >> Self::STRIDE, rank[2] >> Self::STRIDE],
        ] {
            total[2] = total[2] | three | total[1] & one | total[0] & two;
            total[1] = total[1] | two | total[0] & one;
            total[0] = total[0] | one;
        }
        [total[1], total[2]]
    }

    /// The empty squares that a queen on `square` reaches in one move.
    fn reach(square: u32, empty: Self) -> Self;

    /// The same squares as a set in the layout of the rules.
    fn from_rules(squares: u128) -> Self;

    /// The number that the rules give to a square.
    fn to_rules(square: u8) -> u32 {
        u32::from(square) / Self::STRIDE * rays::STRIDE + u32::from(square) % Self::STRIDE
    }
}

impl Word for u128 {
    const STRIDE: u32 = rays::STRIDE;

    #[inline(always)]
    fn reach(square: u32, empty: u128) -> u128 {
        rays::queen_reach(square, empty)
    }

    fn from_rules(squares: u128) -> u128 {
        squares
    }
}

/// Whether a `u64` holds the board.
pub fn is_narrow(game: Amazons) -> bool {
    game.columns() < u64::STRIDE && game.rows() <= u64::BITS / u64::STRIDE
}

/// For each square, the four rays towards higher bits, then the four towards lower ones.
static NARROW_RAYS: [[u64; 8]; 64] = {
    let (mut rays, mut index) = ([[0; 8]; 64], 0);
    while index < 64 * 8 {
        let (mut square, step) = (1_u64 << (index / 8), u64::DIRECTIONS[index % 4]);
        while square != 0 {
            square = if index % 8 < 4 { square << step } else { square >> step };
            square &= 0x7f7f_7f7f_7f7f_7f7f;
            rays[index / 8][index % 8] |= square;
        }
        index += 1;
    }
    rays
};

impl Word for u64 {
    const STRIDE: u32 = 8;

    #[inline(always)]
    fn reach(square: u32, empty: u64) -> u64 {
        let (rays, mut reach) = (&NARROW_RAYS[square as usize % 64], 0);
        for (&up, &down) in rays[..4].iter().zip(&rays[4..]) {
            reach |= up & (up & !empty).wrapping_sub(1);
            reach |= down & u64::MAX << (down & !empty | 1).ilog2();
        }
        reach & empty
    }

    #[inline(always)]
    fn from_rules(squares: u128) -> u64 {
        u64::from_le_bytes(std::array::from_fn(|rank| {
            (squares >> (rank as u32 * rays::STRIDE)) as u8 & 0x7f
        }))
    }
}
