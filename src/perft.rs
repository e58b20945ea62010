//! Counting move sequences, to check rules against other programs.

use crate::cpu::{Cpu, CpuPath};
use crate::game::Game;
use crate::on_cpu;

/// The deepest count that may be asked for: beyond any that can finish, and safe for the stack.
pub const MAX_PERFT_DEPTH: u32 = 100;

/// The number of sequences of exactly `depth` whole moves. A finished game has no moves, and rules
/// about repetition and progress are ignored.
pub fn perft<G: Game>(game: &G, position: &G::Position, depth: u32) -> u64 {
    if depth == 0 {
        return 1;
    }
    on_cpu!(CpuPath::detect(), |cpu| count(cpu, game, position, depth))
}

fn count<C: Cpu, G: Game>(cpu: C, game: &G, position: &G::Position, depth: u32) -> u64 {
    cpu.run(
        #[inline(always)]
        || {
            let mut leaves = 0;
            if game.outcome(position).is_none() {
                game.steps(
                    position,
                    #[inline(always)]
                    |step| {
                        let next = game.play(position, step);
                        let depth = depth - u32::from(!game.is_mid_move(&next));
                        leaves += if depth == 0 { 1 } else { count(cpu, game, &next, depth) };
                    },
                );
            }
            leaves
        },
    )
}
