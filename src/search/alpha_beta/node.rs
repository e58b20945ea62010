//! Principal-variation search of one node.

use arrayvec::ArrayVec;

use super::ordering::StepList;
use super::picker::{FIRST, Stage};
use super::pruning::Outlook;
use super::strategy::Strategy;
use super::transposition::Entry;
use super::worker::{Place, Worker};
use super::{MAX_HEIGHT, Selectivity};
use crate::eval::score::{INFINITE, MAX_ESTIMATE, Score, WIN, is_decisive, seen_from_earlier};
use crate::eval::{Evaluator, Position, value_key};
use crate::game::{Game, Step};
use crate::simd::Cpu;

/// A thread that finds more of a node's steps claimed helps with the next.
const MOST_PUT_OFF: usize = 8;

/// One node's task.
#[derive(Clone, Copy)]
pub struct Node {
    pub place: Place,
    pub alpha: Score,
    pub beta: Score,
    /// The window is open, so the best line matters as well as the score.
    pub is_principal: bool,
    /// Nothing may be reduced or pruned on a guess.
    pub is_full_width: bool,
}

/// Where a step or a move leads, and how it is to be searched.
pub struct Child<P> {
    pub position: P,
    pub place: Place,
    pub is_first: bool,
    pub reduction: i32,
}

/// What becomes of the step that the table gives.
#[derive(Clone, Copy)]
pub enum StoredStep {
    First { extension: i32 },
    Excluded,
}

impl Node {
    /// Guesses are off where the search can reach the end of the game, and where the window asks
    /// only how soon a win comes: so solved values and win distances are exact.
    #[inline(always)]
    pub fn new(place: Place, alpha: Score, beta: Score, full_width_depth: i32) -> Node {
        let asks_distance = alpha > MAX_ESTIMATE || beta < -MAX_ESTIMATE;
        let is_full_width = asks_distance || place.depth >= full_width_depth;
        Node { place, alpha, beta, is_principal: beta - alpha > 1, is_full_width }
    }

    /// Whether a stored entry answers this node.
    #[inline(always)]
    fn is_settled_by(&self, entry: &Entry, score: Score) -> bool {
        let is_enough =
            entry.depth >= self.place.depth && (entry.is_full_width || !self.is_full_width);
        entry.is_lower_bound && score >= self.beta && (is_enough || score > MAX_ESTIMATE)
            || entry.is_upper_bound && score <= self.alpha && (is_enough || score < -MAX_ESTIMATE)
    }

    /// Whether an estimate may answer this node.
    #[inline(always)]
    pub fn may_prune(&self) -> bool {
        !self.is_principal && !self.is_full_width
    }

    /// Whether later steps may be skimped, given the best score so far. A loss is never taken as
    /// proven until every step has been tried.
    #[inline(always)]
    pub fn may_prune_late(&self, best: Score) -> bool {
        !self.is_full_width && best >= -MAX_ESTIMATE
    }
}

impl<S: Strategy, E: Evaluator<Game = S::Game>, C: Cpu> Worker<'_, S, E, C> {
    /// The value of a position if it lies inside the window, and otherwise a bound on it.
    pub fn search(
        &mut self,
        position: &Position<S::Game>,
        place: Place,
        alpha: Score,
        beta: Score,
    ) -> Score {
        self.cpu.run(
            #[inline(always)]
            || self.search_inline(position, place, alpha, beta),
        )
    }

    #[inline(always)]
    fn search_inline(
        &mut self,
        position: &Position<S::Game>,
        place: Place,
        alpha: Score,
        beta: Score,
    ) -> Score {
        if place.height >= MAX_HEIGHT {
            return self.quiesce(position, place, alpha, beta);
        }
        let key = value_key(&self.game, position);
        let uses_table = place.depth >= self.selectivity.tt_depth;
        self.count_node();
        let (least, most) = self.bounds(position, place.ply);
        if least == most || least >= beta {
            return least;
        }
        if most <= alpha {
            return most;
        }
        let max_plies = S::max_plies(&self.game, position);
        let place = Place { depth: place.depth.min(max_plies), ..place };
        let node = Node::new(place, alpha, beta, max_plies.min(self.shared.full_width_depth));
        let is_forced = self.is_forced(position);
        if !is_forced && let Some(estimate) = self.static_cutoff(position, &node) {
            return estimate.clamp(least, most);
        }

        let (mut stored_step, mut singular_target) = (Step::NONE, None);
        if uses_table && let Some(entry) = self.table.probe(key) {
            let score = seen_from_earlier(entry.score, place.ply);
            if S::SELECTIVITY.transpositions
                && !node.is_principal
                && node.is_settled_by(&entry, score)
                && self.holds_here(&entry, position)
            {
                return score;
            }
            stored_step = entry.step;
            singular_target = self.singular_target(position, &node, &entry).filter(|_| !is_forced);
        }
        if !is_forced && let Some(estimate) = self.probcut(position, &node) {
            return estimate.clamp(least, most);
        }

        let lacks_stored_step = stored_step == Step::NONE && uses_table && node.may_prune();
        let lost = i32::from(lacks_stored_step && place.depth >= self.selectivity.iir_depth);
        let place = Place { depth: place.depth - lost, ..place };
        let depth = place.depth + i32::from(is_forced);
        let node = Node { place: Place { depth, ..place }, ..node };

        let can_repeat =
            self.game.ending_occurrence().is_some() && !self.game.is_mid_move(position);
        let outer_repeat = std::mem::replace(&mut self.oldest_repeat, usize::MAX);
        if can_repeat {
            self.scratch.repetitions.push(self.game.key(position));
        }
        let (best, best_step) =
            self.test_and_try_steps(position, node, stored_step, singular_target);
        if can_repeat {
            self.scratch.repetitions.pop();
        }
        let best = best.clamp(least, most);
        if !self.is_aborted && !is_forced {
            self.learn_correction(position, &node, best);
        }
        // A proof that relies on positions above this node holds for this path alone.
        let is_general = !is_decisive(best) || self.oldest_repeat >= self.scratch.repetitions.len();
        self.oldest_repeat = self.oldest_repeat.min(outer_repeat);
        if uses_table && !self.is_aborted {
            let entry = Entry {
                step: best_step,
                score: seen_from_earlier(best, -place.ply),
                depth: place.depth,
                is_lower_bound: is_general && best > alpha,
                is_upper_bound: is_general && best < beta,
                is_full_width: node.is_full_width,
                is_from_other_past: false,
            };
            self.table.store(key, entry);
        }
        best
    }

    /// Whether a stored win or loss is still proven, given what has led to the position this time.
    #[inline(always)]
    fn holds_here(&self, entry: &Entry, position: &Position<S::Game>) -> bool {
        let plies = WIN - entry.score.abs();
        let is_in_time = self.game.plies_to_stall(position).is_none_or(|left| plies <= left.into());
        !is_decisive(entry.score) || is_in_time && !entry.is_from_other_past
    }

    /// The best score, and the step that raised alpha or else the stored one.
    #[inline(always)]
    pub fn try_steps(
        &mut self,
        position: &Position<S::Game>,
        mut node: Node,
        stored: Step,
        role: StoredStep,
    ) -> (Score, Step) {
        let Place { depth, height, .. } = node.place;
        let (mut best, mut best_step) = (-INFINITE, stored);
        let mut steps = StepList::new();
        // The stored step often cuts off alone, so the others are listed only when it has not.
        let mut stage = Stage::Stored;
        let mut first_extension = 0;
        if let StoredStep::First { extension } = role
            && stored != Step::NONE
        {
            steps.push(stored, FIRST);
            first_extension = extension;
        }
        let move_count = self.move_count(position, depth);
        let (mut put_off, mut has_more) = (ArrayVec::<_, MOST_PUT_OFF>::new(), true);
        loop {
            let tried = steps.picked().len();
            has_more &= tried < move_count || !node.may_prune_late(best);
            let (step, child) = if has_more
                && let Some(rated) = self.next_step(position, &node, stored, &mut steps, &mut stage)
            {
                let next = self.game.play(position, rated.step());
                let outlook = if node.may_prune_late(best) {
                    self.outlook(&node, stage, rated, &next, tried)
                } else {
                    Outlook::Reduced(0)
                };
                let reduction = match outlook {
                    Outlook::Reduced(plies) => plies,
                    Outlook::Futile { most, are_all_later } => {
                        (best, has_more) = (best.max(most), !are_all_later);
                        continue;
                    }
                };
                let mut place = self.place_of_step(position, &node, &next, tried == 0);
                place.depth += std::mem::take(&mut first_extension);
                (rated.step(), Child { position: next, place, is_first: tried == 0, reduction })
            } else {
                has_more = false;
                let Some(earlier) = put_off.pop_at(0) else { break };
                earlier
            };
            let may_put_off = has_more && !child.is_first && !put_off.is_full();
            let Some(score) = self.offer_move(position, &node, &child, may_put_off) else {
                put_off.push((step, child));
                continue;
            };
            if self.is_aborted {
                break;
            }
            best = best.max(score);
            if score > node.alpha {
                (node.alpha, best_step) = (score, step);
                if node.is_principal {
                    self.extend_line(height, best_step);
                }
                if score >= node.beta {
                    let side = self.game.mover(position);
                    self.scratch.history.reward(side, height, depth, best_step, steps.picked());
                    break;
                }
            }
        }
        (best, best_step)
    }

    /// How many steps are searched, unless all of those lose.
    #[inline(always)]
    fn move_count(&self, position: &Position<S::Game>, depth: i32) -> usize {
        let Selectivity { lmp, mid_move_lmp, static_order_depth, .. } = &self.selectivity;
        match self.game.is_mid_move(position) {
            false if depth < *static_order_depth && self.has_policy() => {
                lmp.at(depth).min(self.policy_steps(position, depth))
            }
            false => lmp.at(depth),
            true if depth == 1 && self.has_policy() => self.policy_steps(position, depth),
            // These steps end in leaves, and come in no order of value.
            true if depth == 1 => usize::MAX,
            true => mid_move_lmp.at(depth),
        }
    }

    #[inline(always)]
    fn place_of_step(
        &self,
        position: &Position<S::Game>,
        node: &Node,
        next: &Position<S::Game>,
        is_first: bool,
    ) -> Place {
        let mut below = self.below(node.place, next);
        if is_first && below.depth >= self.selectivity.tt_depth {
            self.table.prefetch(value_key(&self.game, next));
        }
        below.depth += i32::from(S::is_extended(&self.game, position, next));
        // A later step is expected to fail, and the first to do what its node does.
        let should_succeed = is_first && node.place.is_cut;
        below.is_cut = should_succeed == (self.game.mover(next) == self.game.mover(position));
        below
    }

    /// A child's score, unless it is put off because another thread is searching it.
    #[inline(always)]
    pub fn offer_move(
        &mut self,
        position: &Position<S::Game>,
        node: &Node,
        child: &Child<Position<S::Game>>,
        may_put_off: bool,
    ) -> Option<Score> {
        if node.place.depth >= self.selectivity.sharing_depth {
            self.share_move(position, node, child, may_put_off)
        } else {
            Some(self.try_move(position, node, child))
        }
    }

    /// Searches the first child in full. A later one must first show that it beats alpha, on a
    /// null window: at reduced depth, and then at the full one.
    #[inline(always)]
    pub fn try_move(
        &mut self,
        position: &Position<S::Game>,
        node: &Node,
        child: &Child<Position<S::Game>>,
    ) -> Score {
        let Child { position: ref next, place: below, is_first, mut reduction } = *child;
        if node.is_principal {
            self.scratch.lines[below.height].clear();
        }
        let mut beta = if is_first { node.beta } else { node.alpha + 1 };
        loop {
            let place = Place { depth: below.depth - reduction, ..below };
            let score = self.descend(position, next, place, node.alpha, beta);
            if score <= node.alpha || self.is_aborted {
                return score;
            }
            if reduction > 0 {
                reduction = 0;
            } else if score < node.beta && beta < node.beta {
                beta = node.beta;
            } else {
                return score;
            }
        }
    }

    fn extend_line(&mut self, height: usize, step: Step) {
        let [line, rest, ..] = &mut self.scratch.lines[height..] else { return };
        line.clear();
        line.push(step);
        line.extend(rest.iter().copied());
    }
}
