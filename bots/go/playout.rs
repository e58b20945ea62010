//! Playing a game out quickly: answer the last move where something is urgent, else play anywhere.

use ludus::game::{Side, Step};
use rand::RngExt;
use rand::rngs::Xoshiro256PlusPlus;

use crate::board::{Board, Colour, EMPTY, NOWHERE, Point, neighbours, ring, step_of};
use crate::patterns;
use crate::tactics::Candidates;

/// The most stones that may be put in atari on purpose: a larger sacrifice gives two eyes.
const MAX_SACRIFICE: u32 = 5;

pub struct Playout<'a> {
    pub board: Board,
    /// The opponent's last move.
    pub last: Point,
    pub random: &'a mut Xoshiro256PlusPlus,
}

impl Playout<'_> {
    /// Plays until both sides pass, and notes the stones played.
    pub fn run(&mut self, played: &mut Vec<(Side, Step)>) {
        // Playouts know only simple ko, so longer cycles need a limit.
        let max_moves = 3 * self.board.empties().len() + 60;
        let mut passes = 0;
        played.clear();
        while passes < 2 && played.len() < max_moves {
            let point = self.answer().or_else(|| self.anywhere());
            played.extend(point.map(|point| (self.board.mover, step_of(point))));
            passes = if point.is_some() { 0 } else { passes + 1 };
            self.last = point.unwrap_or(NOWHERE);
            self.board.play(self.last);
        }
    }

    fn answer(&mut self) -> Option<Point> {
        if self.board.colour(self.last) != !self.board.mover as Colour {
            return None;
        }
        // Each rule is sometimes passed over, so that no mistake is made in every playout.
        let rules = [
            (add_atari_answers as fn(&Board, Point, &mut Candidates), 230),
            (add_vital_points, 200),
            (add_liberty_fights, 128),
            (add_shapes, 240),
        ];
        let mut moves = Candidates::new();
        for ((add, chance), luck) in rules.into_iter().zip(self.random.random::<[u8; 4]>()) {
            if luck < chance {
                add(&self.board, self.last, &mut moves);
                if !moves.is_empty() {
                    return Some(moves[self.random.random_range(0..moves.len())]);
                }
            }
        }
        None
    }

    fn anywhere(&mut self) -> Option<Point> {
        let (board, empties) = (&self.board, self.board.empties());
        let (before, after) = empties.split_at(self.random.random_range(0..empties.len()));
        let mut sacrifice = None;
        for point in after.iter().chain(before).map(|&point| Point::from(point)) {
            if board.fills_eye(point) || !board.is_legal(point) {
                continue;
            }
            match board.self_atari_size(point) {
                0 | 1 => return Some(point),
                ..=MAX_SACRIFICE => sacrifice = sacrifice.or(Some(point)),
                _ => {}
            }
        }
        sacrifice
    }
}

fn add_if_safe(board: &Board, point: Point, moves: &mut Candidates) {
    if board.is_legal(point) && board.self_atari_size(point) == 0 {
        let _ = moves.try_push(point);
    }
}

/// Takes the last stone if it is in atari, and saves what it has put in atari.
fn add_atari_answers(board: &Board, last: Point, moves: &mut Candidates) {
    if board.is_in_atari(last) && board.is_legal(board.last_liberty(last)) {
        moves.push(board.last_liberty(last));
    }
    for stone in neighbours(last) {
        if board.colour(stone) == board.mover as Colour && board.is_in_atari(stone) {
            board.add_counter_captures(stone, moves);
            add_if_safe(board, board.last_liberty(stone), moves);
        }
    }
}

/// Plays in the middle of a small eye that the last move has closed or cleared.
fn add_vital_points(board: &Board, last: Point, moves: &mut Candidates) {
    let beside = neighbours(last).into_iter().filter(|&point| board.colour(point) == EMPTY);
    for point in beside.filter_map(|start| board.vital_point(start)) {
        add_if_safe(board, point, moves);
    }
}

/// Takes the way out of a chain with two liberties: the last move's, or one of the mover's by it.
fn add_liberty_fights(board: &Board, last: Point, moves: &mut Candidates) {
    for stone in board.chains_beside(last, board.mover as Colour).into_iter().chain([last]) {
        for liberty in board.two_liberties(stone).into_iter().flatten() {
            if board.liberties_after::<3>(liberty, board.colour(stone)) >= 3 {
                add_if_safe(board, liberty, moves);
            }
        }
    }
}

fn add_shapes(board: &Board, last: Point, moves: &mut Candidates) {
    for point in ring(last) {
        if board.colour(point) == EMPTY && patterns::matches(board, point) {
            add_if_safe(board, point, moves);
        }
    }
}
