//! How promising each move looks before any playout has tried it.

use ludus::game::Step;
use ludus::games::go::{self, Go, PASS, STRIDE};
use ludus::grid::Cell;

use crate::board::{Board, Colour, Point, point_of};
use crate::patterns;

/// Multiplies the weight of each legal step. `recent` is the last move and the one before it.
pub fn weigh(
    game: &Go,
    position: &go::Board,
    board: &Board,
    recent: [Step; 2],
    priors: &mut [(Step, f32)],
) {
    let stones = position.occupied();
    let near_stones = (0..3).fold(stones, |near, _| near | near.neighbours() & game.points());
    let is_late = position.passes() > 0 || stones.count() * 2 > game.points().count();
    for (step, weight) in priors {
        let point = point_of(*step);
        *weight = if *step == PASS {
            if is_late { 0.5 } else { 0.0 }
        } else if !board.is_legal(point) || board.fills_eye(point) {
            0.0
        } else {
            let is_lonely = !near_stones.has(step.0.into());
            tactical_weight(board, point)
                * place_weight(game, *step, is_lonely)
                * nearness_weight(*step, recent)
        };
    }
}

fn tactical_weight(board: &Board, point: Point) -> f32 {
    let (own, enemy) = (board.mover as Colour, !board.mover as Colour);
    let mut weight = if patterns::matches(board, point) { 3.0 } else { 1.0 };
    let sacrificed = board.self_atari_size(point);
    for stone in board.chains_beside(point, enemy) {
        if board.is_in_atari(stone) {
            return weight * if board.chain_size(stone) > 1 { 15.0 } else { 6.0 };
        }
        if sacrificed == 0 && board.two_liberties(stone).is_some() {
            let mut after = board.clone();
            after.play(point);
            weight *= if after.is_caught(stone) { 6.0 } else { 2.0 };
        }
    }
    if sacrificed > 0 {
        return 0.2 / sacrificed as f32;
    }
    match board.chains_beside(point, own).into_iter().find(|&stone| board.is_in_atari(stone)) {
        Some(stone) if board.is_caught(stone) => 0.1,
        Some(stone) => weight * if board.chain_size(stone) > 1 { 15.0 } else { 5.0 },
        None => weight,
    }
}

/// Far from any stone, the third and fourth lines are good and the edge is not.
fn place_weight(game: &Go, step: Step, is_lonely: bool) -> f32 {
    let Cell { file, rank } = Cell::at(step.0.into(), STRIDE);
    let [across, up] = [file, rank].map(|line| line.min(game.size() - 1 - line) + 1);
    match (across.min(up), is_lonely) {
        (1, true) => 0.02,
        (2, true) => 0.1,
        (3 | 4, true) if across.max(up) <= 4 && game.size() > 11 => 20.0,
        (3 | 4, true) => 2.0,
        (1, false) => 0.4,
        _ => 1.0,
    }
}

fn nearness_weight(step: Step, recent: [Step; 2]) -> f32 {
    let here = Cell::at(step.0.into(), STRIDE);
    let [last, earlier] = recent.map(|step| {
        let there = Cell::at(step.0.into(), STRIDE);
        let (across, up) = (here.file.abs_diff(there.file), here.rank.abs_diff(there.rank));
        if step == PASS { u32::MAX } else { across + up + across.max(up) }
    });
    let by_distance = |distance, nearest: f32| match distance {
        ..=3 => nearest,
        4 | 5 => nearest * 0.6,
        6 | 7 => nearest * 0.25,
        _ => 0.0,
    };
    1.0 + by_distance(last, 5.0) + by_distance(earlier, 1.5)
}
