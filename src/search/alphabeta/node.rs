//! Principal-variation search of one node.

use super::MAX_HEIGHT;
use super::ordering::{Rated, StepList};
use super::strategy::{PositionOf, Strategy, URGENT};
use super::table::Entry;
use super::worker::{Place, Worker};
use crate::cpu::Cpu;
use crate::game::{Game, Step};
use crate::score::{INFINITE, MAX_ESTIMATE, Score, is_decisive, seen_from_earlier};

/// Above every rating that a strategy or an evaluation gives.
const FIRST: i32 = MAX_ESTIMATE + 100;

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

impl Node {
    /// Guesses are off where the search can reach the end of the game, and where the window asks
    /// only how soon a win comes: so solved values and win distances are exact.
    #[inline(always)]
    pub fn new(place: Place, alpha: Score, beta: Score, max_plies: i32) -> Node {
        let asks_distance = alpha > MAX_ESTIMATE || beta < -MAX_ESTIMATE;
        let is_full_width = asks_distance || place.depth >= max_plies;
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
    pub fn allows_guess(&self) -> bool {
        !self.is_principal && !self.is_full_width
    }

    /// Whether later steps may be skimped, given the best score so far. A loss is never taken as
    /// proven until every step has been tried.
    #[inline(always)]
    pub fn may_skimp(&self, best: Score) -> bool {
        !self.is_full_width && best >= -MAX_ESTIMATE
    }
}

impl<S: Strategy, C: Cpu> Worker<'_, S, C> {
    /// The value of a position if it lies inside the window, and otherwise a bound on it.
    pub fn search(
        &mut self,
        position: &PositionOf<S>,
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
        position: &PositionOf<S>,
        place: Place,
        alpha: Score,
        beta: Score,
    ) -> Score {
        if place.height >= MAX_HEIGHT {
            return self.quiesce(position, place, alpha, beta);
        }
        let key = self.game.key(position);
        let uses_table = place.depth >= self.selectivity.table_depth;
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
        let node = Node::new(place, alpha, beta, max_plies);
        let is_forced = self.is_forced(position);
        if !is_forced && let Some(estimate) = self.futile_score(position, &node) {
            return estimate.clamp(least, most);
        }

        let mut stored_step = Step::NONE;
        if uses_table && let Some(entry) = self.table.probe(key) {
            let score = seen_from_earlier(entry.score, place.ply);
            if S::SELECTIVITY.transpositions
                && !node.is_principal
                && node.is_settled_by(&entry, score)
            {
                return score;
            }
            stored_step = entry.step;
        }
        if !is_forced && let Some(estimate) = self.probe(position, &node) {
            return estimate.clamp(least, most);
        }

        let is_stranger = stored_step == Step::NONE && uses_table && node.allows_guess();
        let lost = i32::from(is_stranger && place.depth >= self.selectivity.stranger_depth);
        let place = Place { depth: place.depth - lost, ..place };
        let depth = place.depth + i32::from(is_forced);
        let node = Node { place: Place { depth, ..place }, ..node };

        let can_repeat =
            self.game.ending_occurrence().is_some() && !self.game.is_mid_move(position);
        let outer_repeat = std::mem::replace(&mut self.oldest_repeat, usize::MAX);
        if can_repeat {
            self.scratch.path.push(key);
        }
        let (best, best_step) = self.try_steps(position, node, stored_step);
        if can_repeat {
            self.scratch.path.pop();
        }
        let best = best.clamp(least, most);
        // A win by repeating a position from above this node holds for this path alone.
        let is_general = !is_decisive(best) || self.oldest_repeat >= self.scratch.path.len();
        self.oldest_repeat = self.oldest_repeat.min(outer_repeat);
        if uses_table && !self.is_aborted {
            let entry = Entry {
                step: best_step,
                score: seen_from_earlier(best, -place.ply),
                depth: place.depth,
                is_lower_bound: is_general && best > alpha,
                is_upper_bound: is_general && best < beta,
                is_full_width: node.is_full_width,
            };
            self.table.store(key, entry);
        }
        best
    }

    /// The best score, and the step that raised alpha or else the stored one.
    #[inline(always)]
    fn try_steps(
        &mut self,
        position: &PositionOf<S>,
        mut node: Node,
        stored: Step,
    ) -> (Score, Step) {
        let Place { depth, height, .. } = node.place;
        let (mut best, mut best_step) = (-INFINITE, stored);
        let mut steps = StepList::new();
        // The stored step often cuts off alone, so the others are listed only when it has not.
        let mut stage = Stage::Stored;
        if stored != Step::NONE {
            steps.push(stored, FIRST);
        }
        let breadth = match self.game.is_mid_move(position) {
            false => self.selectivity.breadth.at(depth),
            // These steps end in leaves, and come in no order of value.
            true if depth == 1 => usize::MAX,
            true => self.selectivity.mid_move_breadth.at(depth),
        };
        loop {
            let tried = steps.picked().len();
            if tried >= breadth && node.may_skimp(best) {
                break;
            }
            let Some(rated) = self.next_step(position, &node, stored, &mut steps, &mut stage)
            else {
                break;
            };
            let glance = (stage == Stage::Evaluated).then_some(rated.rating());
            if node.may_skimp(best)
                && let Some(most) = glance.and_then(|glance| self.futile_glance(&node, glance))
            {
                best = best.max(most);
                break;
            }
            let next = self.game.play(position, rated.step());
            let mut below = self.below(node.place, &next);
            if tried == 0 && below.depth >= self.selectivity.table_depth {
                self.table.prefetch(self.game.key(&next));
            }
            below.depth += i32::from(S::is_extended(&self.game, position, &next));
            let is_late = node.may_skimp(best) && (glance.is_some() || rated.rating() < URGENT);
            let shortfall = glance.map_or(0, |glance| node.alpha - glance);
            let reduction = if is_late { self.reduction(&node, tried, shortfall) } else { 0 };
            let score = self.try_move(position, &next, &node, below, tried == 0, reduction);
            if self.is_aborted {
                break;
            }
            best = best.max(score);
            if score > node.alpha {
                (node.alpha, best_step) = (score, rated.step());
                if node.is_principal {
                    self.extend_line(height, best_step);
                }
                if score >= node.beta {
                    let side = self.game.mover(position);
                    self.scratch.experience.reward(side, height, depth, best_step, steps.picked());
                    break;
                }
            }
        }
        (best, best_step)
    }

    /// Searches the first child in full. A later one must first show that it beats alpha, on a
    /// null window: at reduced depth, and then at the full one.
    #[inline(always)]
    pub fn try_move(
        &mut self,
        position: &PositionOf<S>,
        next: &PositionOf<S>,
        node: &Node,
        below: Place,
        is_first: bool,
        mut reduction: i32,
    ) -> Score {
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

    #[inline(always)]
    fn next_step(
        &mut self,
        position: &PositionOf<S>,
        node: &Node,
        stored: Step,
        steps: &mut StepList,
        stage: &mut Stage,
    ) -> Option<Rated> {
        let Place { depth, height, .. } = node.place;
        // Where the children are leaves, to evaluate them is to search them.
        let evaluates = depth >= self.selectivity.glance_depth
            && (depth > 1 || !self.game.is_mid_move(position));
        if *stage == Stage::Stored && steps.waiting().is_empty() {
            *stage = Stage::Listed;
            let (game, table, experience) = (&self.game, self.table, &self.scratch.experience);
            let prefetches = !evaluates && depth > self.selectivity.table_depth;
            let (side, killers) = (game.mover(position), experience.killers(height));
            S::candidates(
                game,
                position,
                #[inline(always)]
                |step| {
                    if prefetches {
                        table.prefetch(game.key(&game.play(position, step)));
                    }
                    if step == stored {
                    } else if evaluates {
                        steps.push(step, if step == killers[0] { FIRST } else { 0 });
                    } else {
                        let merit = experience.merit(side, height, step);
                        steps.push(step, S::priority(game, position, step) + merit);
                    }
                },
            );
        }
        if evaluates
            && *stage == Stage::Listed
            && steps.waiting().iter().all(|rated| rated.rating() < FIRST)
        {
            *stage = Stage::Evaluated;
            for rated in steps.waiting() {
                *rated = Rated::new(rated.step(), self.glance(position, rated.step()));
            }
        }
        steps.pick()
    }

    /// The evaluation after a step, for the side that makes it.
    #[inline(always)]
    fn glance(&mut self, position: &PositionOf<S>, step: Step) -> Score {
        self.count_node();
        let next = self.game.play(position, step);
        let estimate = match self.game.outcome(&next) {
            Some(outcome) => {
                crate::score::of_outcome(outcome, self.game.mover(&next)).signum() * MAX_ESTIMATE
            }
            None => self.evaluate(&next),
        };
        if self.game.mover(&next) == self.game.mover(position) { estimate } else { -estimate }
    }

    fn extend_line(&mut self, height: usize, step: Step) {
        let [line, rest, ..] = &mut self.scratch.lines[height..] else { return };
        line.clear();
        line.push(step);
        line.extend(rest.iter().copied());
    }
}

/// How far a node has got in preparing its steps.
#[derive(PartialEq, Eq)]
enum Stage {
    Stored,
    Listed,
    Evaluated,
}
