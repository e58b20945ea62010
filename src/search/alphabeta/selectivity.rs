//! The shortcuts that a bot allows its search, and the numbers that size them.

use crate::score::Score;
use crate::search::Knob;

/// How many of the best-looking steps are searched at all.
#[derive(Clone, Copy, Debug)]
pub struct Breadth {
    /// So many at the horizon...
    pub least: i32,
    /// ...and this percentage of a step more for each ply above it.
    pub growth_percent: i32,
}

impl Breadth {
    /// Every step.
    pub const FULL: Breadth = Breadth { least: 10_000, growth_percent: 0 };

    #[inline(always)]
    pub(super) fn at(self, depth: i32) -> usize {
        (self.least + depth * self.growth_percent / 100) as usize
    }
}

/// A bot's shortcuts. With none, the search equals plain minimax.
#[derive(Clone, Copy, Debug)]
pub struct Selectivity {
    /// A stored score may end the search of a position that is met again.
    pub transpositions: bool,
    /// A position that comes twice within the search is scored as if repeated to the end.
    pub short_cycles: bool,
    /// If 1, a forced move costs no depth, and its position is never judged by an estimate.
    pub forced_lines: i32,
    /// Nodes nearer than this to the horizon skip the table, where searching is cheaper than
    /// waiting for memory.
    pub table_depth: i32,
    /// How far from the last score the first window of a new depth reaches.
    pub aspiration: Score,
    /// The plies past the horizon in which noisy steps are tried.
    pub noisy_plies: i32,
    /// From this depth, steps are ordered by a glance: the evaluation of where they lead.
    pub glance_depth: i32,
    /// From this depth, a node that the table knows no step for loses a ply: it is seldom important.
    pub stranger_depth: i32,
    /// Late steps are searched shallower by this percentage of `ln(depth) ln(place)` plies...
    pub reduction_percent: i32,
    /// ...and by this percentage of a ply for each 100 by which a glance is short of alpha.
    pub shortfall_percent: i32,
    /// A node within this many plies of the horizon may be cut on its evaluation alone...
    pub futility_depth: i32,
    /// ...if that is above beta by this much...
    pub futility_base: Score,
    /// ...and this much more for each ply.
    pub futility_margin: Score,
    /// Within this many plies, so may a node that is below alpha...
    pub despair_depth: i32,
    /// ...by this percentage of the same margin.
    pub despair_percent: i32,
    /// From this depth, a search of half the depth may stand for the whole...
    pub probe_depth: i32,
    /// ...if it is above beta by this much.
    pub probe_margin: Score,
    /// The first steps of moves.
    pub breadth: Breadth,
    /// The later steps of moves, but for those that end in leaves.
    pub mid_move_breadth: Breadth,
    /// The whole moves that are searched at the root.
    pub root_breadth: i32,
    /// No new depth begins once this percentage of a typical move's time is spent...
    pub time_percent: i32,
    /// ...less this much for each of the last five depths that agreed on the move.
    pub stability_percent: i32,
}

/// A depth that no search reaches.
const NEVER: i32 = 127;

impl Selectivity {
    /// No shortcut at all.
    pub const NONE: Selectivity = Selectivity {
        transpositions: false,
        short_cycles: false,
        forced_lines: 0,
        table_depth: 1,
        aspiration: 20,
        noisy_plies: NEVER,
        glance_depth: NEVER,
        stranger_depth: NEVER,
        reduction_percent: 0,
        shortfall_percent: 0,
        futility_depth: 0,
        futility_base: 0,
        futility_margin: 0,
        despair_depth: 0,
        despair_percent: 100,
        probe_depth: NEVER,
        probe_margin: 100,
        breadth: Breadth::FULL,
        mid_move_breadth: Breadth::FULL,
        root_breadth: Breadth::FULL.least,
        time_percent: 90,
        stability_percent: 8,
    };

    /// The shortcuts that suit every game.
    pub const SAFE: Selectivity =
        Selectivity { transpositions: true, short_cycles: true, ..Selectivity::NONE };

    /// What `depth` more plies are unlikely to change an evaluation by.
    #[inline(always)]
    pub(super) fn margin(&self, depth: i32) -> Score {
        self.futility_base + self.futility_margin * depth
    }

    pub(crate) fn knobs(&mut self) -> Vec<Knob<'_>> {
        let widest = Breadth::FULL.least;
        let knobs = [
            ("ForcedLines", 0, 1, &mut self.forced_lines),
            ("TableDepth", 1, NEVER, &mut self.table_depth),
            ("Aspiration", 1, 1000, &mut self.aspiration),
            ("NoisyPlies", 0, NEVER, &mut self.noisy_plies),
            ("GlanceDepth", 1, NEVER, &mut self.glance_depth),
            ("StrangerDepth", 2, NEVER, &mut self.stranger_depth),
            ("ReductionPercent", 0, 400, &mut self.reduction_percent),
            ("ShortfallPercent", 0, 1000, &mut self.shortfall_percent),
            ("FutilityDepth", 0, 30, &mut self.futility_depth),
            ("FutilityBase", 0, 1000, &mut self.futility_base),
            ("FutilityMargin", 0, 500, &mut self.futility_margin),
            ("DespairDepth", 0, 30, &mut self.despair_depth),
            ("DespairPercent", 0, 500, &mut self.despair_percent),
            ("ProbeDepth", 2, NEVER, &mut self.probe_depth),
            ("ProbeMargin", 0, 1000, &mut self.probe_margin),
            ("Breadth", 1, widest, &mut self.breadth.least),
            ("BreadthGrowth", 0, 1000, &mut self.breadth.growth_percent),
            ("MidMoveBreadth", 1, widest, &mut self.mid_move_breadth.least),
            ("MidMoveBreadthGrowth", 0, 1000, &mut self.mid_move_breadth.growth_percent),
            ("RootBreadth", 1, widest, &mut self.root_breadth),
            ("TimePercent", 10, 300, &mut self.time_percent),
            ("StabilityPercent", 0, 50, &mut self.stability_percent),
        ];
        knobs.map(|(name, least, most, value)| Knob { name, least, most, value }).into()
    }
}
