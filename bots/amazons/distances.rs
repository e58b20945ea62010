//! Flood fills: which squares each side reaches first, moving as kings and as queens.

use ludus::game::bits::Bits;
use ludus::games::amazons::Board;
use ludus::games::amazons::rays::STRIDE;
use ludus::simd::{Cpu, Words};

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
    /// The same in up to two moves, if the race lasts so long.
    pub second: [u128; 2],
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

/// The bits of five ranks.
pub const HALF_BOARD: u32 = 5 * STRIDE;

/// The lower five ranks, and the upper.
#[inline(always)]
pub fn halves(squares: u128) -> [u64; 2] {
    [squares as u64 % (1 << HALF_BOARD), (squares >> HALF_BOARD) as u64]
}

/// Races until neither side can go further. The lead weighs the first six moves alike.
///
/// A quad holds the halves of the mover's board and then of the opponent's.
#[inline(always)]
pub fn king_race<C: Cpu>(cpu: C, board: &Board) -> Race {
    const OTHER_RANKS: u64 = (HALF_BOARD - STRIDE) as u64;
    let quad = |[[a, b], [c, d]]: [[u64; 2]; 2]| Words([a, b, c, d, a, b, c, d]);
    let sides = |Words(it): Words| {
        let board = |low: usize| u128::from(it[low]) | u128::from(it[low + 1]) << HALF_BOARD;
        [board(0), board(2)]
    };
    let (file, rank) = (cpu.quads([1; 2]), cpu.quads([STRIDE.into(); 2]));
    // A count of 63 moves every square off the board.
    let (to_lower, to_upper) = (quad([[OTHER_RANKS, 63]; 2]), quad([[63, OTHER_RANKS]; 2]));
    let (empty, none) = (quad([halves(board.empty); 2]), cpu.quads([0; 2]));
    let mut grown = quad([halves(board.own), halves(board.other)]);
    let (mut reached, mut nearer, mut lead) = (none, none, 0);
    for moves in 0.. {
        let wide = cpu.or(grown, cpu.or(cpu.shift_up(grown, file), cpu.shift_down(grown, file)));
        let tall = cpu.or(wide, cpu.or(cpu.shift_up(wide, rank), cpu.shift_down(wide, rank)));
        let across = cpu.swap_words(wide);
        let across = cpu.or(cpu.shift_up(across, to_lower), cpu.shift_down(across, to_upper));
        grown = cpu.and(cpu.or(tall, across), empty);
        let Words([a, b, c, d, ..]) = cpu.and_not(grown, reached);
        if a | b | c | d == 0 {
            break;
        }
        (reached, nearer) = (grown, cpu.or(nearer, cpu.and_not(grown, cpu.swap_pairs(grown))));
        if moves < 6 {
            let count = |lane: usize| reached.0[lane].count() as i32;
            lead += count(0) + count(1) - count(2) - count(3);
        }
    }
    Race { nearer: sides(nearer), reached: sides(reached), lead, first: [0; 2], second: [0; 2] }
}

/// Races until every one of the `reachable` squares is taken. The lead weighs the first three
/// moves 4, 2 and 1.
#[inline(always)]
pub fn queen_race<C: Cpu>(cpu: C, board: &Board, reachable: u128) -> Race {
    let slides = Slides::new(cpu, board.empty);
    let mut race = Race::default();
    let (mut reached, mut weight) = (Boards::new(cpu, [board.own, board.other]), 4);
    loop {
        reached = slides.reach(reached);
        let [own, other] = reached.squares();
        if weight == 4 {
            race.first = [own, other];
        }
        if weight >= 2 {
            race.second = [own, other];
        }
        race.record([own, other], weight);
        weight /= 2;
        if own | other == reachable {
            race.lead += (2 * weight - 1).max(0) * (own.count() as i32 - other.count() as i32);
            return race;
        }
    }
}

/// For one, two and three of each side's `prizes`, the squares on its amazons' rays that have so many
/// behind them.
#[inline(always)]
pub fn gates<C: Cpu>(cpu: C, board: &Board, prizes: [u128; 2]) -> [[u128; 2]; 3] {
    let Slides { up, down } = Slides::new(cpu, board.empty);
    let (amazons, prizes) = (Boards::new(cpu, [board.own, board.other]), Boards::new(cpu, prizes));
    let mut upward = amazons.slid::<true>(up).and(up[0]);
    let mut downward = amazons.slid::<false>(down).and(up[0]);
    let mut gates = [[0; 2]; 3];
    for gate in &mut gates {
        upward = upward.and(prizes).shifted::<false, 1>().and(upward).slid::<false>(down);
        downward = downward.and(prizes).shifted::<true, 1>().and(downward).slid::<true>(up);
        *gate = upward.or(downward).united().squares();
    }
    gates
}

/// For each side, a bitboard for each of four directions, as low and high words.
#[derive(Clone, Copy)]
struct Boards<C> {
    cpu: C,
    low: Words,
    high: Words,
}

impl<C: Cpu> Boards<C> {
    #[inline(always)]
    fn new(cpu: C, [own, other]: [u128; 2]) -> Self {
        let high = cpu.quads([(own >> 64) as u64, (other >> 64) as u64]);
        Boards { cpu, low: cpu.quads([own as u64, other as u64]), high }
    }

    /// Each side's first board.
    #[inline(always)]
    fn squares(self) -> [u128; 2] {
        let board =
            |lane: usize| u128::from(self.low.0[lane]) | u128::from(self.high.0[lane]) << 64;
        [board(0), board(4)]
    }

    /// Each board joined by those of its side's other directions.
    #[inline(always)]
    fn united(self) -> Self {
        Boards {
            low: self.cpu.quad_unions(self.low),
            high: self.cpu.quad_unions(self.high),
            ..self
        }
    }

    /// Moves each board `STEPS` squares in its direction: towards high bits if `UP`.
    #[inline(always)]
    fn shifted<const UP: bool, const STEPS: u64>(self) -> Self {
        const fn counts(first: u64, steps: i64) -> Words {
            let stride = STRIDE as i64;
            let [a, b, c, d] = [steps, steps * (stride - 1), steps * stride, steps * (stride + 1)];
            let [a, b, c, d] = [
                first.wrapping_add_signed(a),
                first.wrapping_add_signed(b),
                first.wrapping_add_signed(c),
                first.wrapping_add_signed(d),
            ];
            Words([a, b, c, d, a, b, c, d])
        }
        let (bits, carried) = const { (counts(0, STEPS as i64), counts(64, -(STEPS as i64))) };
        let Boards { cpu, low, high } = self;
        if UP {
            let high = cpu.or(cpu.shift_up(high, bits), cpu.shift_down(low, carried));
            Boards { cpu, low: cpu.shift_up(low, bits), high }
        } else {
            let low = cpu.or(cpu.shift_down(low, bits), cpu.shift_up(high, carried));
            Boards { cpu, low, high: cpu.shift_down(high, bits) }
        }
    }

    #[inline(always)]
    fn and(self, other: Self) -> Self {
        Boards {
            low: self.cpu.and(self.low, other.low),
            high: self.cpu.and(self.high, other.high),
            ..self
        }
    }

    #[inline(always)]
    fn or(self, other: Self) -> Self {
        Boards {
            low: self.cpu.or(self.low, other.low),
            high: self.cpu.or(self.high, other.high),
            ..self
        }
    }

    /// The ends of runs of one, two and four of these squares.
    #[inline(always)]
    fn runs<const UP: bool>(self) -> [Self; 3] {
        let twos = self.and(self.shifted::<UP, 1>());
        [self, twos, twos.and(twos.shifted::<UP, 2>())]
    }

    /// A Kogge-Stone fill: jumps of 1, 2, 4 and 2 add up to every length from 0 to 9.
    #[inline(always)]
    fn slid<const UP: bool>(mut self, [ones, twos, fours]: [Self; 3]) -> Self {
        self = self.or(ones.and(self.shifted::<UP, 1>()));
        self = self.or(twos.and(self.shifted::<UP, 2>()));
        self = self.or(fours.and(self.shifted::<UP, 4>()));
        self.or(twos.and(self.shifted::<UP, 2>()))
    }
}

/// The empty runs of one position, which every queen move of both sides slides along.
struct Slides<C> {
    up: [Boards<C>; 3],
    down: [Boards<C>; 3],
}

impl<C: Cpu> Slides<C> {
    #[inline(always)]
    fn new(cpu: C, empty: u128) -> Self {
        let empty = Boards::new(cpu, [empty; 2]);
        Slides { up: empty.runs::<true>(), down: empty.runs::<false>() }
    }

    /// The empty squares among `start`, and those that a queen reaches from it in one move.
    #[inline(always)]
    fn reach(&self, start: Boards<C>) -> Boards<C> {
        start.slid::<true>(self.up).or(start.slid::<false>(self.down)).and(self.up[0]).united()
    }
}

#[cfg(test)]
mod tests {
    use ludus::game::{Game, Notation, Options, for_each_move};
    use ludus::games::amazons::Amazons;
    use ludus::games::amazons::rays::queen_reach;
    use ludus::on_cpu;
    use ludus::simd::CpuPath;

    use super::*;

    fn any_child(game: Amazons, board: &Board) -> Board {
        let mut children = Vec::new();
        for_each_move(&game, board, &mut |_, next| children.push(*next));
        children[game.key(board) as usize % children.len()]
    }

    #[test]
    fn a_gate_has_so_many_prizes_behind_it_on_a_ray() {
        let game = Amazons::with_options(&Options::new(Amazons::INFO.options));
        let mut board = game.start();
        while game.outcome(&board).is_none() {
            let prizes = [u128::MAX, u128::MAX / 5];
            let mut by_rules = [[0; 2]; 3];
            for (side, amazons) in [board.own, board.other].into_iter().enumerate() {
                for from in amazons.cells() {
                    let reach = queen_reach(from, board.empty);
                    for gate in reach.cells().map(u128::bit) {
                        let behind = reach & !gate & !queen_reach(from, board.empty ^ gate);
                        for gates in
                            by_rules.iter_mut().take((behind & prizes[side]).count() as usize)
                        {
                            gates[side] |= gate;
                        }
                    }
                }
            }
            for path in CpuPath::all() {
                assert_eq!(on_cpu!(path, |cpu| gates(cpu, &board, prizes)), by_rules);
            }
            board = any_child(game, &board);
        }
    }

    #[test]
    fn vector_slides_equal_the_rules_on_every_path() {
        let game = Amazons::with_options(&Options::new(Amazons::INFO.options));
        let mut board = game.start();
        while game.outcome(&board).is_none() {
            let sides = [board.own, board.other];
            let by_rules = sides
                .map(|side| side.cells().fold(0, |all, from| all | queen_reach(from, board.empty)));
            for path in CpuPath::all() {
                let found = on_cpu!(path, |cpu| {
                    Slides::new(cpu, board.empty).reach(Boards::new(cpu, sides)).squares()
                });
                assert_eq!(found, by_rules);
            }
            board = any_child(game, &board);
        }
    }
}
