//! Moves in hand: how many moves in a row a side can make that sow nothing into the other row.
//! Whoever runs out first must feed the opponent.

use std::sync::LazyLock;

use ludus::games::mancala::{PITS, Row};

/// Every move from the last pit leaves the row.
const INNER_PITS: usize = PITS as usize - 1;
/// Each inner pit is one digit of a row's index, and the first is the lowest.
const ROWS: usize = 7 * 6 * 5 * 4 * 3;

/// The seeds with which a pit reaches the other row. More make no difference here.
const fn spilling(pit: usize) -> usize {
    PITS as usize - pit
}

#[inline(always)]
fn index(seeds: [usize; INNER_PITS]) -> usize {
    let mut index = 0;
    for pit in (0..INNER_PITS).rev() {
        index = index * (spilling(pit) + 1) + seeds[pit].min(spilling(pit));
    }
    index
}

fn longest_run(seeds: [usize; INNER_PITS], known: &mut [Option<u8>; ROWS]) -> u8 {
    if let Some(moves) = known[index(seeds)] {
        return moves;
    }
    let runs = (0..INNER_PITS).filter(|&pit| (1..spilling(pit)).contains(&seeds[pit])).map(|pit| {
        let mut next = seeds;
        next[pit] = 0;
        next[pit + 1..].iter_mut().take(seeds[pit]).for_each(|later| *later += 1);
        1 + longest_run(next, known)
    });
    let moves = runs.max().unwrap_or(0);
    known[index(seeds)] = Some(moves);
    moves
}

static MOVES: LazyLock<[u8; ROWS]> = LazyLock::new(|| {
    let mut known = [None; ROWS];
    std::array::from_fn(|mut digits| {
        let seeds = std::array::from_fn(|pit| {
            let seeds = digits % (spilling(pit) + 1);
            digits /= spilling(pit) + 1;
            seeds
        });
        longest_run(seeds, &mut known)
    })
});

#[inline(always)]
pub fn moves_in_hand(row: Row) -> u32 {
    MOVES[index(std::array::from_fn(|pit| row.seeds(pit as u32) as usize))].into()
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
