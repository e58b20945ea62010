//! What a bot tells the exact search about a game in which nothing repeats.

use super::bound_table::SharedBounds;
use crate::game::Game;
use crate::simd::Cpu;

/// A result for the side to move, within ±127: a margin, or how soon a win comes.
pub type ExactScore = i32;

/// The way from a node to a later one, which may be several moves on.
#[derive(Clone, Copy)]
pub struct Edge<N> {
    /// Where it leads.
    pub node: N,
    /// What the mover gains on the way.
    pub gain: ExactScore,
    /// Whether the opponent is to move there.
    pub flips: bool,
}

impl<N> Edge<N> {
    /// The value for the mover, given the later node's own.
    #[inline(always)]
    pub(super) fn value(&self, later: ExactScore) -> ExactScore {
        self.gain + if self.flips { -later } else { later }
    }

    /// The target at the later node whose answer says whether the mover reaches `target`.
    #[inline(always)]
    pub fn target(&self, target: ExactScore) -> ExactScore {
        if self.flips { self.gain - target + 1 } else { target - self.gain }
    }
}

/// What a move comes to.
#[derive(Clone, Copy)]
pub enum Successor<N> {
    /// The game ends, with this value for the mover.
    Terminal(ExactScore),
    /// The game goes on.
    Open(Edge<N>),
}

/// A bot's knowledge. Methods that take a [`Cpu`] are `#[inline(always)]`.
pub trait SearchSpace: Sync {
    /// The game that it knows.
    type Game: Game;
    /// An unfinished position, in whatever form suits the search.
    type Node: Copy + Send + Sync;
    /// A thread's memory for [`SearchSpace::outlook`].
    type Scratch: Default;

    /// How much a move's record of cutoffs, from -1024 to 1024, adds to its priority, in 16ths.
    const HISTORY_WEIGHT: i32 = 0;
    /// The nodes between looks at the clock: well under a millisecond's worth.
    const NODES_PER_POLL: u64 = 256;

    /// What the whole move from `before` to `after` comes to, and its label.
    fn successor(
        &self,
        before: &<Self::Game as Game>::Position,
        after: &<Self::Game as Game>::Position,
    ) -> (Successor<Self::Node>, u16);

    /// Visits at least one of a node's best moves, until `visit` answers true. Each has a label
    /// below 512, which like moves in other positions share.
    fn successors<C: Cpu>(
        &self,
        cpu: C,
        node: &Self::Node,
        visit: impl FnMut(Successor<Self::Node>, u16) -> bool,
    );

    /// Without search, a lower bound of at least `target`, or an upper bound below it.
    fn judge<C: Cpu>(
        &self,
        cpu: C,
        node: &Self::Node,
        target: ExactScore,
        table: SharedBounds,
    ) -> Option<ExactScore>;

    /// A hash that is equal only for nodes of equal value.
    fn key<C: Cpu>(&self, cpu: C, node: &Self::Node) -> u64;

    /// How soon to try the move with this label, within ±1,000,000.
    fn priority<C: Cpu>(&self, cpu: C, edge: &Edge<Self::Node>, label: u16) -> i32;

    /// What adds to a priority if the mover wants `target`. It may be slow, since it is asked only
    /// where the table leaves a choice of moves.
    #[inline(always)]
    fn outlook<C: Cpu>(
        &self,
        _cpu: C,
        _scratch: &mut Self::Scratch,
        _edge: &Edge<Self::Node>,
        _target: ExactScore,
    ) -> i32 {
        0
    }

    /// Whether a node is enough work for threads to agree on who does it.
    fn is_large(&self, node: &Self::Node) -> bool;
}
