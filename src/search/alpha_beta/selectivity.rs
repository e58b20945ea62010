//! The shortcuts that a bot allows its search, and the numbers that size them.

use crate::eval::score::{Estimate, Score};
use crate::search::Tunable;

/// The limit of late move pruning: how many of the best-looking steps are searched at all.
#[derive(Clone, Copy, Debug)]
pub struct MoveCount {
    /// So many at the horizon...
    pub least: i32,
    /// ...and this percentage of a step more for each ply above it.
    pub growth_percent: i32,
}

impl MoveCount {
    /// Every step.
    pub const FULL: MoveCount = MoveCount { least: 10_000, growth_percent: 0 };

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
    pub one_reply_extension: i32,
    /// Nodes nearer than this to the horizon skip the transposition table, where searching is cheaper than
    /// waiting for memory.
    pub tt_depth: i32,
    /// How far from the last score the first window of a new depth reaches.
    pub aspiration: Score,
    /// The plies past the horizon in which noisy steps are tried.
    pub quiescence_plies: i32,
    /// From this depth, steps are ordered by the static evaluation of where they lead.
    pub static_order_depth: i32,
    /// Internal iterative reduction: from this depth, a node with no stored step loses a ply.
    pub iir_depth: i32,
    /// Late move reductions: this percentage of `ln(depth) ln(place)` plies...
    pub lmr_percent: i32,
    /// ...and this percentage of a ply for each 100 by which the step's static evaluation, or else
    /// its forecast, is short of alpha. Uncertainty scales that 100 for an evaluation.
    pub lmr_eval_percent: i32,
    /// Where a cutoff is expected, they are this percentage of a ply more.
    pub lmr_cut_percent: i32,
    /// Singular extensions: from this depth, a stored step is searched a ply deeper...
    pub singular_depth: i32,
    /// ...if a search of half the depth finds all others worse by this much.
    pub singular_margin: Score,
    /// Correction history: how fast it learns, from 0, which turns it off, to 128.
    pub correction_rate: i32,
    /// Reverse futility pruning: a node this near the horizon may be cut on its evaluation...
    pub rfp_depth: i32,
    /// ...if that is above beta by this much...
    pub rfp_base: Score,
    /// ...and this much more for each ply.
    pub rfp_margin: Score,
    /// Razoring: within this many plies, so may a node that is below alpha...
    pub razor_depth: i32,
    /// ...by this percentage of the same margin.
    pub razor_percent: i32,
    /// `ProbCut`: from this depth, a search of half the depth may stand for the whole...
    pub probcut_depth: i32,
    /// ...if it is above beta by this much.
    pub probcut_margin: Score,
    /// This percentage of the margins of futility, razoring and `ProbCut`, and of the 100 of
    /// `lmr_eval_percent`, is in proportion to the evaluation's uncertainty.
    pub uncertainty_percent: i32,
    /// Late move pruning of the first steps of moves.
    pub lmp: MoveCount,
    /// The same for the later steps of moves, but for those that end in leaves.
    pub mid_move_lmp: MoveCount,
    /// The whole moves that are searched at the root.
    pub root_lmp: i32,
    /// Where the evaluator has a policy: the first steps of moves that are evaluated for ordering,
    /// or below `static_order_depth` are searched. The others are searched only to prove a loss.
    pub policy_steps: MoveCount,
    /// The same for the later steps of moves, and for those that end in leaves.
    pub mid_move_policy_steps: MoveCount,
    /// Within this many plies of the horizon, the first of those steps is searched at once...
    pub hasty_depth: i32,
    /// ...whose evaluation is above beta by this much.
    pub hasty_margin: Score,
    /// Forecasts, for steps that the policy orders and that are not evaluated: a step is worth its
    /// node's evaluation, less this much for each logit by which the policy likes another better.
    /// With 0, there are none.
    pub forecast_logit: Score,
    /// A step is futile if that is short of alpha by this percentage of the margin of futility.
    pub forecast_margin_percent: i32,
    /// It is reduced by this percentage of a ply more for each such logit...
    pub lmr_policy_percent: i32,
    /// ...and by this percentage of a ply less.
    pub lmr_relief_percent: i32,
    /// Its rating gains this percentage of its merit by history and killers.
    pub policy_history_percent: i32,
    /// The root has only the steps that a node of this depth evaluates; at 127, it has all. A lower
    /// value is for self-play, since a loss is then reported that is not proven.
    pub root_policy_depth: i32,
    /// From this depth, threads agree on who searches a move.
    pub sharing_depth: i32,
    /// No new depth begins once this percentage of a typical move's time is spent...
    pub time_percent: i32,
    /// ...less this much for each of the last five depths that agreed on the move.
    pub stability_percent: i32,
    /// That time shrinks by this percentage of the best move's share of the nodes beyond the usual,
    /// and grows alike when the share is less.
    pub effort_percent: i32,
}

/// A depth that no search reaches.
const NEVER: i32 = 127;

impl Selectivity {
    /// No shortcut at all.
    pub const NONE: Selectivity = Selectivity {
        transpositions: false,
        short_cycles: false,
        one_reply_extension: 0,
        tt_depth: 1,
        aspiration: 20,
        quiescence_plies: NEVER,
        static_order_depth: NEVER,
        iir_depth: NEVER,
        lmr_percent: 0,
        lmr_eval_percent: 0,
        lmr_cut_percent: 0,
        singular_depth: NEVER,
        singular_margin: 40,
        correction_rate: 0,
        rfp_depth: 0,
        rfp_base: 0,
        rfp_margin: 0,
        razor_depth: 0,
        razor_percent: 100,
        probcut_depth: NEVER,
        probcut_margin: 100,
        uncertainty_percent: 0,
        lmp: MoveCount::FULL,
        mid_move_lmp: MoveCount::FULL,
        root_lmp: MoveCount::FULL.least,
        policy_steps: MoveCount::FULL,
        mid_move_policy_steps: MoveCount::FULL,
        hasty_depth: 0,
        hasty_margin: 0,
        forecast_logit: 0,
        forecast_margin_percent: 100,
        lmr_policy_percent: 0,
        lmr_relief_percent: 0,
        policy_history_percent: 0,
        root_policy_depth: NEVER,
        sharing_depth: 8,
        time_percent: 90,
        stability_percent: 8,
        effort_percent: 0,
    };

    /// The shortcuts that suit every game.
    pub const SAFE: Selectivity =
        Selectivity { transpositions: true, short_cycles: true, ..Selectivity::NONE };

    /// A start for tuning, near the middle of what the built-in games have come to.
    pub const USUAL: Selectivity = Selectivity {
        aspiration: 30,
        static_order_depth: 3,
        iir_depth: 7,
        lmr_percent: 80,
        lmr_eval_percent: 40,
        rfp_depth: 6,
        rfp_base: 25,
        rfp_margin: 60,
        probcut_depth: 6,
        ..Selectivity::SAFE
    };

    /// For the games that a network learns from. These stand apart from the shortcuts of play, so
    /// that tuning does not change what a `learn` command gives.
    pub(crate) const SELF_PLAY: Selectivity = Selectivity {
        quiescence_plies: 1,
        lmr_percent: 50,
        rfp_depth: 3,
        rfp_margin: 70,
        aspiration: 40,
        ..Selectivity::SAFE
    };

    /// What `depth` more plies are unlikely to change an evaluation by.
    #[inline(always)]
    pub(super) fn margin(&self, depth: i32, uncertainty: Score) -> Score {
        self.scaled(self.rfp_base + self.rfp_margin * depth, uncertainty)
    }

    /// What a margin for the usual uncertainty becomes for another.
    #[inline(always)]
    pub(super) fn scaled(&self, margin: Score, uncertainty: Score) -> Score {
        const USUAL: Score = Estimate::USUAL_UNCERTAINTY;
        margin * (USUAL + (uncertainty - USUAL) * self.uncertainty_percent / 100) / USUAL
    }

    pub(super) fn for_threads(self, threads: usize) -> Selectivity {
        if threads > 1 { self } else { Selectivity { sharing_depth: i32::MAX, ..self } }
    }

    pub(super) fn skips_root_moves(&self) -> bool {
        self.root_policy_depth < NEVER
    }

    pub(crate) fn tunables(&mut self) -> Vec<Tunable<'_>> {
        let (all, mid_move) = (MoveCount::FULL.least, &mut self.mid_move_lmp);
        let (policy, mid_move_policy) = (&mut self.policy_steps, &mut self.mid_move_policy_steps);
        let tunables: [(&'static [&'static str], _, _, _); 41] = [
            (&["OneReplyExtension", "ForcedLines"], 0, 1, &mut self.one_reply_extension),
            (&["TtDepth", "TableDepth"], 1, NEVER, &mut self.tt_depth),
            (&["Aspiration"], 1, 1000, &mut self.aspiration),
            (&["QuiescencePlies", "NoisyPlies"], 0, NEVER, &mut self.quiescence_plies),
            (&["StaticOrderDepth", "GlanceDepth"], 1, NEVER, &mut self.static_order_depth),
            (&["IirDepth", "StrangerDepth"], 2, NEVER, &mut self.iir_depth),
            (&["LmrPercent", "ReductionPercent"], 0, 400, &mut self.lmr_percent),
            (&["LmrEvalPercent", "ShortfallPercent"], 0, 1000, &mut self.lmr_eval_percent),
            (&["LmrCutPercent"], 0, 400, &mut self.lmr_cut_percent),
            (&["SingularDepth"], 3, NEVER, &mut self.singular_depth),
            (&["SingularMargin"], 0, 1000, &mut self.singular_margin),
            (&["CorrectionRate"], 0, 128, &mut self.correction_rate),
            (&["RfpDepth", "FutilityDepth"], 0, 30, &mut self.rfp_depth),
            (&["RfpBase", "FutilityBase"], 0, 1000, &mut self.rfp_base),
            (&["RfpMargin", "FutilityMargin"], 0, 500, &mut self.rfp_margin),
            (&["RazorDepth", "DespairDepth"], 0, 30, &mut self.razor_depth),
            (&["RazorPercent", "DespairPercent"], 0, 500, &mut self.razor_percent),
            (&["ProbCutDepth", "ProbeDepth"], 2, NEVER, &mut self.probcut_depth),
            (&["ProbCutMargin", "ProbeMargin"], 0, 1000, &mut self.probcut_margin),
            (&["UncertaintyPercent"], 0, 100, &mut self.uncertainty_percent),
            (&["LmpBase", "Breadth"], 1, all, &mut self.lmp.least),
            (&["LmpGrowth", "BreadthGrowth"], 0, 1000, &mut self.lmp.growth_percent),
            (&["MidMoveLmpBase", "MidMoveBreadth"], 1, all, &mut mid_move.least),
            (&["MidMoveLmpGrowth", "MidMoveBreadthGrowth"], 0, 1000, &mut mid_move.growth_percent),
            (&["RootLmp", "RootBreadth"], 1, all, &mut self.root_lmp),
            (&["PolicyBase"], 1, all, &mut policy.least),
            (&["PolicyGrowth"], 0, 10_000, &mut policy.growth_percent),
            (&["MidMovePolicyBase"], 1, all, &mut mid_move_policy.least),
            (&["MidMovePolicyGrowth"], 0, 10_000, &mut mid_move_policy.growth_percent),
            (&["HastyDepth"], 0, 30, &mut self.hasty_depth),
            (&["HastyMargin"], -1000, 1000, &mut self.hasty_margin),
            (&["ForecastLogit"], 0, 200, &mut self.forecast_logit),
            (&["ForecastMarginPercent"], 0, 500, &mut self.forecast_margin_percent),
            (&["LmrPolicyPercent"], 0, 400, &mut self.lmr_policy_percent),
            (&["LmrReliefPercent"], 0, 400, &mut self.lmr_relief_percent),
            (&["PolicyHistoryPercent"], 0, 100, &mut self.policy_history_percent),
            (&["RootPolicyDepth"], 0, NEVER, &mut self.root_policy_depth),
            (&["SharingDepth"], 1, NEVER, &mut self.sharing_depth),
            (&["TimePercent"], 10, 300, &mut self.time_percent),
            (&["StabilityPercent"], 0, 50, &mut self.stability_percent),
            (&["EffortPercent"], 0, 200, &mut self.effort_percent),
        ];
        tunables.map(|(names, least, most, value)| Tunable { names, least, most, value }).into()
    }
}
