//! Unconditional life: what a side keeps even if it passes for ever, by Benson's algorithm.

use std::ops::BitOr;

use ludus::game::Side;
use ludus::games::go::{Board, Go, Points};

/// What one side holds.
#[derive(Clone, Copy, Default)]
pub struct Holding {
    /// Its unconditionally living stones, and the regions between them where nothing else can live.
    pub safe: Points,
    /// Its stones, and the empty regions that only they touch.
    pub claimed: Points,
}

impl Holding {
    pub fn of(go: &Go, board: &Board, side: Side, allows_suicide: bool) -> Holding {
        let (own, empty) = (board.stones(side), go.empty(board));
        if own.is_empty() {
            return Holding::default();
        }
        let beside_own = own.neighbours();
        let is_clear = |region: Points| (region - empty).is_empty();
        let mut regions: Vec<_> = (go.points() - own).parts().collect();
        let claimed = regions.iter().copied().filter(|&it| is_clear(it)).fold(own, BitOr::bitor);
        // A chain has an eye in a region if it touches all of this part. Where suicide is legal,
        // stones inside can be made to vanish.
        let eye_part = |region: Points| if allows_suicide { region } else { region & empty };
        let mut chains: Vec<_> = own.parts().map(|chain| (chain, chain.neighbours())).collect();
        let mut alive = own;
        loop {
            let mut weak = Points::NONE;
            chains.retain(|&(chain, around)| {
                let eyes = regions.iter().map(|&region| eye_part(region));
                let has_two = eyes.filter(|&eye| (eye - around).is_empty()).nth(1).is_some();
                weak = if has_two { weak } else { weak | chain };
                has_two
            });
            if weak.is_empty() {
                break;
            }
            let beside_weak = weak.neighbours();
            alive = alive - weak;
            regions.retain(|&region| (region & beside_weak).is_empty());
        }
        regions.retain(|&region| is_clear(region) || (region - beside_own).count() <= 1);
        Holding { safe: regions.into_iter().fold(alive, BitOr::bitor), claimed }
    }
}
