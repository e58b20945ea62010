//! Connect Four for the exact search. A win is worth 1, and 1 more for each two cells left empty.

use ludus::game::bits::{Bits, has_four, open_lines};
use ludus::game::hashing::mix_pair;
use ludus::games::connect4::{Connect4, Discs};
use ludus::simd::Cpu;
use ludus::solve::exact::{Edge, ExactScore, SearchSpace, SharedBounds, Successor};

use super::follow_up::FollowUp;

/// With more discs than this, a position's mirror image is unlikely to be in the same search.
const MIRRORED_DISCS: u32 = 12;
const LARGE_EMPTY_CELLS: u32 = 20;

/// A position whose mover cannot win at once, and has a choice of moves that do not lose at once.
#[derive(Clone, Copy)]
pub struct Node<B> {
    pub discs: Discs<B>,
    /// The empty cells that would give the mover four.
    pub own_threats: B,
    pub other_threats: B,
}

pub struct Connect4Space<B> {
    game: Connect4<B>,
    follow_up: FollowUp<B>,
    /// For each cell, twice its distance from the centre column.
    off_centre: [u8; 128],
}

/// The value of a win that leaves some cells empty.
#[inline(always)]
pub fn win_leaving(empty_cells: i32) -> ExactScore {
    (empty_cells + 2).max(0) / 2
}

impl<B: Bits> Connect4Space<B> {
    pub fn new(game: Connect4<B>) -> Self {
        let column = |cell: usize| cell as u32 / game.stride();
        let off_centre =
            std::array::from_fn(|cell| (2 * column(cell) + 1).abs_diff(game.columns()) as u8);
        Connect4Space { game, follow_up: FollowUp::new(game), off_centre }
    }

    /// Plays out the forced moves of a mover who cannot win at once. The value is its opponent's.
    #[inline(always)]
    fn settle(&self, mut discs: Discs<B>, mut own_threats: B) -> Successor<Node<B>> {
        let (game, mut flips) = (&self.game, true);
        loop {
            let (empty, landings) = (game.all_cells() ^ discs.all(), game.landings(&discs));
            let other_threats = game.completions(discs.other) & empty;
            let blocks = landings & other_threats;
            let safe = if blocks == B::EMPTY { landings } else { blocks } & !(other_threats >> 1);
            if blocks == B::EMPTY && safe.has_several() {
                let node = Node { discs, own_threats, other_threats };
                return Successor::Open(Edge { node, gain: 0, flips });
            }
            if safe == B::EMPTY || blocks.has_several() {
                let value = win_leaving(empty.count() as i32 - 2);
                return Successor::Terminal(if flips { value } else { -value });
            }
            discs = Discs { own: discs.other, other: discs.own | safe };
            (own_threats, flips) = (other_threats & !safe, !flips);
        }
    }

    /// Those of `discs` that lie in a line which `empty` cells could complete.
    #[inline(always)]
    fn live(&self, discs: B, empty: B) -> B {
        let (usable, mut cells) = (discs | empty, B::EMPTY);
        for direction in self.game.directions() {
            let pairs = usable & usable >> direction;
            let lines = pairs & pairs >> (2 * direction);
            let halves = lines | lines << (2 * direction);
            cells = cells | halves | halves << direction;
        }
        cells & discs
    }
}

impl<B: Bits> SearchSpace for Connect4Space<B> {
    type Game = Connect4<B>;
    type Node = Node<B>;
    type Scratch = ();

    const HISTORY_WEIGHT: i32 = 16;

    fn successor(&self, before: &Discs<B>, after: &Discs<B>) -> (Successor<Node<B>>, u16) {
        let game = &self.game;
        let empty = game.all_cells() ^ after.all();
        let threats = game.completions(after.own) & empty;
        let successor = if has_four(after.other, game.directions()) {
            Successor::Terminal(win_leaving(empty.count() as i32))
        } else if threats & game.landings(after) != B::EMPTY {
            Successor::Terminal(-win_leaving(empty.count() as i32 - 1))
        } else {
            self.settle(*after, threats)
        };
        (successor, (after.all() ^ before.all()).first() as u16)
    }

    #[inline(always)]
    fn successors<C: Cpu>(
        &self,
        _: C,
        node: &Node<B>,
        mut visit: impl FnMut(Successor<Node<B>>, u16) -> bool,
    ) {
        let Node { discs, other_threats, .. } = *node;
        let side = discs.all().count() % 2;
        for cell in (self.game.landings(&discs) & !(other_threats >> 1)).cells() {
            let next = Discs { own: discs.other, other: discs.own | B::bit(cell) };
            if visit(self.settle(next, other_threats), (side << 7 | cell) as u16) {
                return;
            }
        }
    }

    #[inline(always)]
    fn judge<C: Cpu>(
        &self,
        _: C,
        node: &Node<B>,
        target: ExactScore,
        _: SharedBounds,
    ) -> Option<ExactScore> {
        let empty = self.game.all_cells() ^ node.discs.all();
        let cells = empty.count() as i32;
        let (least, most) =
            (-win_leaving(cells - 4), win_leaving(cells - 3) * i32::from(cells > 2));
        if least >= target {
            return Some(least);
        }
        if most < target {
            return Some(most);
        }
        self.follow_up.bound_below(node, empty, target)
    }

    /// A disc that can be in no four of its own colour only blocks, so its colour is left out.
    #[inline(always)]
    fn key<C: Cpu>(&self, _: C, node: &Node<B>) -> u64 {
        let (game, discs) = (&self.game, node.discs);
        let (empty, heights) = (game.all_cells() ^ discs.all(), discs.all() + game.bottom_row());
        let mut code = (self.live(discs.own, empty) | heights, self.live(discs.other, empty));
        if discs.all().count() <= MIRRORED_DISCS {
            code = code.min((game.mirrored(code.0), game.mirrored(code.1)));
        }
        mix_pair(code.0.folded(), code.1.folded())
    }

    #[inline(always)]
    fn priority<C: Cpu>(&self, _: C, edge: &Edge<Node<B>>, label: u16) -> i32 {
        let (game, Node { discs, own_threats, other_threats }) = (&self.game, edge.node);
        let (own, other, made, faced) = if edge.flips {
            (discs.other, discs.own, other_threats, own_threats)
        } else {
            (discs.own, discs.other, own_threats, other_threats)
        };
        let empty = game.all_cells() ^ discs.all();
        let is_replier = empty.count().is_multiple_of(2) == edge.flips;
        let own_rows = if is_replier { game.reply_cells() } else { !game.reply_cells() };
        // A threat right above the opponent's is never reached.
        let threats = made & !(faced << 1);
        let mut priority = 300 * threats.count()
            + 200 * (threats & own_rows).count()
            + 300 * (threats & game.landings(&discs) << 1).count()
            + 1000 * u32::from(!edge.flips);
        let mut against = 20 * u32::from(self.off_centre[usize::from(label) % 128]);
        for &direction in &game.directions()[1..] {
            let (open, half_full) = open_lines(other, empty, direction);
            priority += 120 * open_lines(own, empty, direction).1.count();
            against += 60 * open.count() + 40 * half_full.count();
        }
        priority as i32 - against as i32 + 60 * empty.count() as i32
    }

    #[inline(always)]
    fn is_large(&self, node: &Node<B>) -> bool {
        (self.game.all_cells() ^ node.discs.all()).count() >= LARGE_EMPTY_CELLS
    }
}
