//! Kalah's hand evaluation, which is that of any mancala game.

use ludus::eval::Features;
use ludus::games::kalah::Kalah;
use ludus::games::mancala::Board;
use ludus::simd::Cpu;

use crate::mancala;

#[derive(Default)]
pub struct HandFeatures;

impl Features for HandFeatures {
    type Game = Kalah;

    const WEIGHTS: &[i32] = &include!("weights.in") as &[i32; mancala::FEATURES];

    #[inline(always)]
    fn features<C: Cpu>(_: C, _: &Kalah, board: &Board, visit: impl FnMut(usize, i32)) {
        mancala::features(board, visit);
    }
}
