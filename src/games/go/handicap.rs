//! Handicap stones: on GTP's fixed points, or placed freely.

use super::{Board, Go, Points};
use crate::game::Side;
use crate::grid::Cell;

impl Go {
    /// The most stones that have fixed points on this board; none below 7x7.
    pub fn max_fixed_handicap(&self) -> u32 {
        match self.size {
            ..7 => 0,
            size if size == 7 || size % 2 == 0 => 4,
            _ => 9,
        }
    }

    /// Where GTP version 2 puts `count` stones, if it defines that.
    pub fn fixed_handicap(&self, count: u32) -> Option<Points> {
        if !(2..=self.max_fixed_handicap()).contains(&count) {
            return None;
        }
        let low = if self.size < 13 { 2 } else { 3 };
        let (middle, high) = (self.size / 2, self.size - 1 - low);
        let corners = [(low, low), (high, high), (low, high), (high, low)];
        let sides = [(low, middle), (high, middle), (middle, low), (middle, high)];
        let centre = (count > 4 && count % 2 == 1).then_some((middle, middle));
        let points = centre.into_iter().chain(corners).chain(sides).take(count as usize);
        Some(points.map(|(file, rank)| Cell { file, rank }).collect())
    }

    /// The start with Black's handicap on `stones`: at least two, and not the whole board.
    pub fn handicap_start(&self, stones: Points) -> Option<Board> {
        (2..self.points.count()).contains(&stones.count()).then(|| {
            let mut board =
                Board { handicap: stones.count() as u16, mover: Side::P2, ..Board::EMPTY };
            board.add(Side::P1, stones);
            board
        })
    }
}
