//! Moves in hand: how many moves in a row a side can make that sow nothing into the other row.
//! Whoever runs out first must feed the opponent.

use std::sync::LazyLock;

use ludus::games::mancala::{PITS, Row};

/// Every move from the last pit leaves the row.
const INNER_PITS: u32 = PITS - 1;
/// Each inner pit is one digit of a row's index, and the first is the lowest.
const ROWS: usize = 7 * 6 * 5 * 4 * 3;

/// The seeds with which a pit reaches the other row. More make no difference here.
const fn spilling(pit: u32) -> u32 {
    PITS - pit
}

/// The pits of a row, each with no more seeds than it takes to reach the other row.
#[inline(always)]
fn capped(row: Row) -> u64 {
    let full = (row.pits_with_at_least(Row::TO_LEAVE) >> 7) * 0xff;
    row.pits() & !full | Row::TO_LEAVE & full
}

/// A product sums the first three digits in one of its bytes, and another the last two.
#[inline(always)]
fn index(row: Row) -> usize {
    let digits = capped(row);
    let low = Row(digits.wrapping_mul(0x01_00_00 + 7 * 0x01_00 + 7 * 6)).seeds(2);
    let high = Row((digits >> 24) * (0x01_00 + 4)).seeds(1);
    (low + 7 * 6 * 5 * high) as usize
}

fn longest_run(row: Row, known: &mut [Option<u8>; ROWS]) -> u8 {
    if let Some(moves) = known[index(row)] {
        return moves;
    }
    let quiet = (0..INNER_PITS).filter(|&pit| (1..spilling(pit)).contains(&row.seeds(pit)));
    let runs = quiet.map(|pit| {
        let seeds = row.seeds(pit);
        let sown = Row::EACH_PIT >> (8 * (PITS - seeds)) << (8 * (pit + 1));
        1 + longest_run(Row(row.0 - (u64::from(seeds) << (8 * pit)) + sown), known)
    });
    let moves = runs.max().unwrap_or(0);
    known[index(row)] = Some(moves);
    moves
}

static MOVES: LazyLock<[u8; ROWS]> = LazyLock::new(|| {
    let mut known = [None; ROWS];
    std::array::from_fn(|digits| {
        let (mut digits, mut row) = (digits as u32, 0);
        for pit in 0..INNER_PITS {
            row |= u64::from(digits % (spilling(pit) + 1)) << (8 * pit);
            digits /= spilling(pit) + 1;
        }
        longest_run(Row(row), &mut known)
    })
});

#[inline(always)]
pub fn moves_in_hand(row: Row) -> u32 {
    MOVES[index(row)].into()
}

#[test]
fn a_row_is_played_in_the_order_that_lasts_longest() {
    let moves = |[a, b, c, d, e, f]: [u8; 6]| {
        moves_in_hand(Row(u64::from_le_bytes([a, b, c, d, e, f, 0, 0])))
    };
    assert_eq!(moves([1, 0, 0, 0, 0, 0]), 5);
    assert_eq!(moves([6, 5, 4, 3, 2, 1]), 0);
    // The front seed goes first, or the two would pile up.
    assert_eq!(moves([0, 0, 0, 1, 1, 9]), 3);
    assert_eq!(moves([0, 0, 0, 1, 30, 0]), 1);
}
