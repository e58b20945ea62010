//! Geometry of the Amazons bitboard: ranks of ten squares, each followed by a spare bit.

/// The distance in bits between ranks.
pub const STRIDE: u32 = 11;
/// The length of a table that any 7-bit square may index.
pub const SQUARES: usize = 128;

/// For each square, the four rays towards higher bits, then the four towards lower ones.
static RAYS: [[u128; 8]; SQUARES] = {
    const DIRECTIONS: [(i32, i32); 8] =
        [(1, 0), (-1, 1), (0, 1), (1, 1), (-1, 0), (1, -1), (0, -1), (-1, -1)];
    let mut rays = [[0; 8]; SQUARES];
    let mut index = 0;
    while index < SQUARES * 8 {
        let (square, (right, up)) = (index as i32 / 8, DIRECTIONS[index % 8]);
        let (mut file, mut rank) = (square % STRIDE as i32 + right, square / STRIDE as i32 + up);
        while 0 <= file && file < 10 && 0 <= rank && rank < 10 {
            rays[index / 8][index % 8] |= 1 << (rank * STRIDE as i32 + file);
            file += right;
            rank += up;
        }
        index += 1;
    }
    rays
};

/// The empty squares that a queen on `square` reaches in one move.
#[inline(always)]
pub fn queen_reach(square: u32, empty: u128) -> u128 {
    let rays = &RAYS[square as usize % SQUARES];
    let mut reach = 0;
    for &ray in &rays[..4] {
        reach |= ray & (ray & !empty).wrapping_sub(1);
    }
    for &ray in &rays[4..] {
        let nearest_blocker = (ray & !empty | 1).ilog2();
        reach |= ray & u128::MAX << nearest_blocker;
    }
    reach & empty
}

/// `squares` with their neighbours, and stray bits off the board.
#[inline(always)]
pub fn neighbourhood(squares: u128) -> u128 {
    let widened = squares | squares << 1 | squares >> 1;
    widened | widened << STRIDE | widened >> STRIDE
}

/// The empty squares that `amazons` reach in any number of moves.
#[inline(always)]
pub fn region(amazons: u128, empty: u128) -> u128 {
    let mut reached = neighbourhood(amazons) & empty;
    loop {
        let grown = neighbourhood(reached) & empty;
        if grown == reached {
            return reached;
        }
        reached = grown;
    }
}
