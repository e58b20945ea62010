//! Amazons has thousands of moves, so both searches look only at the few that seem best: the best
//! queen steps, and after each the best arrows.

use ludus::game::bits::Bits;
use ludus::games::amazons::rays::region;
use ludus::games::amazons::{Amazons, Board};
use ludus::search::{LightPuct, MoveCount, Selectivity, Strategy};

/// A second arrow is tried only when the first disappoints, or its queen step would look too bad.
pub const PUCT: LightPuct = LightPuct {
    exploration: [1600, 85],
    first_play_reduction: [65, 18],
    narrowing: 850,
    policy_temperature: [1300, 1000],
    burst: 250,
};

/// The squares that both sides can reach.
fn contested(board: &Board) -> u32 {
    (region(board.own, board.empty) & region(board.other, board.empty)).count()
}

/// Whether so much is contested that the tree search does better than alpha-beta.
pub fn is_open(board: &Board) -> bool {
    contested(board) > 20
}

pub const SELF_PLAY: Selectivity = Selectivity {
    static_order_depth: 1,
    lmp: MoveCount { least: 3, growth_percent: 100 },
    mid_move_lmp: MoveCount { least: 2, growth_percent: 50 },
    root_lmp: 12,
    policy_steps: MoveCount { least: 5, growth_percent: 300 },
    mid_move_policy_steps: MoveCount { least: 2, growth_percent: 200 },
    hasty_depth: 1,
    root_policy_depth: 3,
    aspiration: 150,
    ..Selectivity::SAFE
};

#[derive(Default)]
pub struct AmazonsStrategy;

impl Strategy for AmazonsStrategy {
    type Game = Amazons;

    const SELECTIVITY: Selectivity = Selectivity {
        aspiration: 40,
        static_order_depth: 1,
        lmr_percent: 80,
        lmr_eval_percent: 75,
        rfp_depth: 3,
        rfp_base: 15,
        rfp_margin: 50,
        razor_depth: 1,
        razor_percent: 80,
        lmp: MoveCount { least: 7, growth_percent: 170 },
        mid_move_lmp: MoveCount { least: 5, growth_percent: 40 },
        root_lmp: 64,
        policy_steps: MoveCount { least: 2, growth_percent: 800 },
        mid_move_policy_steps: MoveCount { least: 2, growth_percent: 150 },
        hasty_depth: 2,
        ..Selectivity::SAFE
    };
    const NODES_PER_POLL: u64 = 256;

    /// Filling one's own territory takes no thought, so only shared squares count.
    fn moves_left(_: &Amazons, board: &Board) -> u32 {
        match contested(board) {
            0 => 30,
            shared => 8 + shared / 6,
        }
    }

    #[inline(always)]
    fn max_plies(_: &Amazons, board: &Board) -> i32 {
        board.empty.count() as i32
    }
}
