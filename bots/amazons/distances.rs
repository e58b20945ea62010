//! Flood fills: which squares each side reaches first, moving as kings and as queens.

use ludus::bits::Bits;
use ludus::cpu::{Cpu, Quad};
use ludus::games::amazons::Board;
use ludus::games::amazons::rays::{STRIDE, neighbourhood};

/// The result of racing both sides to every empty square. Pairs are the mover's, then the
/// opponent's.
#[derive(Default)]
pub struct Race {
    /// The squares that each side reaches in fewer moves than the other.
    pub nearer: [u128; 2],
    /// The squares that each side has reached when the race ends.
    pub reached: [u128; 2],
    /// The mover's lead in squares reached, summed over the moves with the weights of the race.
    pub lead: i32,
    /// The squares that each side reaches in one move.
    pub first: [u128; 2],
}

impl Race {
    #[inline(always)]
    fn record(&mut self, reached: [u128; 2], weight: i32) {
        self.nearer[0] |= reached[0] & !reached[1];
        self.nearer[1] |= reached[1] & !reached[0];
        self.lead += weight * (reached[0].count() as i32 - reached[1].count() as i32);
        self.reached = reached;
    }

    /// The squares that the mover is nearer to, less those that the opponent is.
    #[inline(always)]
    pub fn territory(&self) -> i32 {
        self.nearer[0].count() as i32 - self.nearer[1].count() as i32
    }
}

/// Races until neither side can go further. The lead weighs the first six moves alike.
#[inline(always)]
pub fn king_race(board: &Board) -> Race {
    let mut race = Race::default();
    let (mut own, mut other) = (board.own, board.other);
    for moves in 0.. {
        (own, other) = (neighbourhood(own) & board.empty, neighbourhood(other) & board.empty);
        if [own, other] == race.reached {
            break;
        }
        race.record([own, other], i32::from(moves < 6));
    }
    race
}

/// Races until every one of the `reachable` squares is taken. The lead weighs the first three
/// moves 4, 2 and 1.
#[inline(always)]
pub fn queen_race<C: Cpu>(cpu: C, board: &Board, reachable: u128) -> Race {
    let slides = Slides::new(cpu, board.empty);
    let mut race = Race::default();
    let (mut own, mut other) = (board.own, board.other);
    let mut weight = 4;
    loop {
        (own, other) = (slides.reach(own) & board.empty, slides.reach(other) & board.empty);
        if weight == 4 {
            race.first = [own, other];
        }
        race.record([own, other], weight);
        weight /= 2;
        if own | other == reachable {
            race.lead += (2 * weight - 1).max(0) * (own.count() as i32 - other.count() as i32);
            return race;
        }
    }
}

/// A bitboard for each of four directions, as low and high words.
#[derive(Clone, Copy)]
struct Boards<C: Cpu> {
    cpu: C,
    low: C::Quad,
    high: C::Quad,
}

impl<C: Cpu> Boards<C> {
    #[inline(always)]
    fn splat(cpu: C, squares: u128) -> Self {
        Boards {
            cpu,
            low: cpu.quad([squares as u64; 4]),
            high: cpu.quad([(squares >> 64) as u64; 4]),
        }
    }

    /// Moves each board `steps` squares in its direction: towards high bits if `UP`.
    #[inline(always)]
    fn shifted<const UP: bool>(self, steps: u64) -> Self {
        let stride = u64::from(STRIDE);
        let [a, b, c, d] = [steps, steps * (stride - 1), steps * stride, steps * (stride + 1)];
        let (bits, carried) =
            (self.cpu.quad([a, b, c, d]), self.cpu.quad([64 - a, 64 - b, 64 - c, 64 - d]));
        let Boards { low, high, .. } = self;
        if UP {
            Boards {
                low: low.shift_up(bits),
                high: high.shift_up(bits) | low.shift_down(carried),
                ..self
            }
        } else {
            Boards {
                low: low.shift_down(bits) | high.shift_up(carried),
                high: high.shift_down(bits),
                ..self
            }
        }
    }

    #[inline(always)]
    fn and(self, other: Self) -> Self {
        Boards { low: self.low & other.low, high: self.high & other.high, ..self }
    }

    #[inline(always)]
    fn or(self, other: Self) -> Self {
        Boards { low: self.low | other.low, high: self.high | other.high, ..self }
    }

    /// The ends of runs of one, two and four of these squares.
    #[inline(always)]
    fn runs<const UP: bool>(self) -> [Self; 3] {
        let twos = self.and(self.shifted::<UP>(1));
        [self, twos, twos.and(twos.shifted::<UP>(2))]
    }

    /// A Kogge-Stone fill: jumps of 1, 2, 4 and 2 add up to every length from 0 to 9.
    #[inline(always)]
    fn slid<const UP: bool>(mut self, [ones, twos, fours]: [Self; 3]) -> Self {
        self = self.or(ones.and(self.shifted::<UP>(1)));
        self = self.or(twos.and(self.shifted::<UP>(2)));
        self = self.or(fours.and(self.shifted::<UP>(4)));
        self.or(twos.and(self.shifted::<UP>(2)))
    }
}

/// The empty runs of one position, which every queen move of both sides slides along.
struct Slides<C: Cpu> {
    up: [Boards<C>; 3],
    down: [Boards<C>; 3],
}

impl<C: Cpu> Slides<C> {
    #[inline(always)]
    fn new(cpu: C, empty: u128) -> Self {
        let empty = Boards::splat(cpu, empty);
        Slides { up: empty.runs::<true>(), down: empty.runs::<false>() }
    }

    /// `squares`, with all that a queen reaches from them in one move.
    #[inline(always)]
    fn reach(&self, squares: u128) -> u128 {
        let start = Boards::splat(self.up[0].cpu, squares);
        let reached = start.slid::<true>(self.up).or(start.slid::<false>(self.down));
        u128::from(reached.low.union()) | u128::from(reached.high.union()) << 64
    }
}

#[cfg(test)]
mod tests {
    use ludus::cpu::{CpuPath, Portable};
    use ludus::game::{Game, for_each_move};
    use ludus::games::amazons::Amazons;
    use ludus::games::amazons::rays::queen_reach;
    use ludus::notation::Notation;
    use ludus::on_cpu;
    use ludus::options::Options;

    use super::*;

    #[test]
    fn vector_slides_equal_the_rules_on_both_paths() {
        let game = Amazons::with_options(&Options::new(Amazons::INFO.options));
        let mut board = game.start();
        while game.outcome(&board).is_none() {
            let by_rules =
                board.own.cells().fold(board.own, |all, from| all | queen_reach(from, board.empty));
            assert_eq!(Slides::new(Portable, board.empty).reach(board.own), by_rules);
            let detected =
                on_cpu!(CpuPath::detect(), |cpu| Slides::new(cpu, board.empty).reach(board.own));
            assert_eq!(detected, by_rules);
            let mut children = Vec::new();
            for_each_move(&game, &board, &mut |_, next| children.push(*next));
            board = children[game.key(&board) as usize % children.len()];
        }
    }
}
