//! The network as the guide of the tree search, with what it does not know of how games end here.

use ludus::game::{Game, Outcome};
use ludus::games::go::{Board, Go, Judgement, PASS, Points};
use ludus::hashing::mix_pair;
use ludus::search::mcts::{Examined, Guide, Trail, Tuning, Verdict};
use ludus::search::{Opinion, Value};
use rand::RngExt;
use rand::rngs::Xoshiro256PlusPlus;

use crate::cache::{Cache, MAX_STEPS};
use crate::evaluator::Evaluator;
use crate::inputs::{Query, Situation, Symmetry};
use crate::network::{Network, Workspace};

/// Below the root, a step with a smaller prior would take too many visits to be reached.
const MIN_PRIOR: f32 = 0.0005;
/// The least prior of a pass that may well end the game.
const CLOSING_PRIOR: f32 = 0.2;
/// The policy's optimism at the root. Below it, the search looks for surprises with all of it.
const ROOT_OPTIMISM: f32 = 0.2;

pub struct NetworkGuide {
    pub evaluator: Evaluator,
    pub cache: Cache,
}

pub struct Leaf {
    query: Query,
    /// The root has none: it is neither looked up nor kept.
    key: Option<u64>,
}

impl Guide for NetworkGuide {
    type Game = Go;
    type Leaf = Leaf;
    type Scratch = Workspace;

    const BENCH_NODES: u64 = 300;

    fn tuning(go: &Go) -> Tuning {
        Tuning {
            exploration: 0.5,
            first_play_reduction: 0.1,
            point_value: 0.08 / go.size() as f32,
            batch: Network::batch_size(go.size() as usize),
        }
    }

    fn examine(
        &self,
        go: &Go,
        trail: &Trail<Go>,
        random: &mut Xoshiro256PlusPlus,
    ) -> Examined<Leaf> {
        let situation = Situation::of(go, trail);
        // The last moves change an evaluation so little that the key leaves them out.
        let details = situation.banned.iter().chain([situation.komi.to_bits()]).map(u64::from);
        let key = (!trail.is_root()).then(|| details.fold(go.key(&trail.position), mix_pair));
        if let Some(verdict) = key.and_then(|key| self.cache.find(key)) {
            return Examined::Known(verdict);
        }
        let symmetry = Symmetry(random.random_range(0..8));
        Examined::Open(Leaf { query: self.evaluator.query(go, trail, &situation, symmetry), key })
    }

    fn evaluate(&self, go: &Go, space: &mut Workspace, leaves: Vec<Leaf>) -> Vec<Verdict> {
        let queries: Vec<_> = leaves.iter().map(|leaf| &leaf.query).collect();
        let answers = self.evaluator.answers(go, space, &queries);
        let judge = |(Leaf { query, key }, answer): (&Leaf, _)| {
            let optimism = if key.is_some() { 1.0 } else { ROOT_OPTIMISM };
            let opinion = self.evaluator.opinion(go, query, answer, optimism);
            let mut verdict = verdict(go, query, opinion, key.is_none());
            if let Some(key) = *key {
                keep_likely(&mut verdict);
                self.cache.store(key, &verdict);
            }
            verdict
        };
        leaves.iter().zip(&answers).map(judge).collect()
    }

    fn moves_left(go: &Go, board: &Board) -> u32 {
        go.empty(board).count() / 4 + go.size()
    }
}

fn verdict(go: &Go, query: &Query, opinion: Opinion, is_root: bool) -> Verdict {
    let (board, mut value) = (&query.situation.board, opinion.value());
    let (mover, Opinion { policy: mut priors, ownership, .. }) = (go.mover(board), opinion);
    let judgement = || Some(Judgement::new(*go, *board, &ownership)).filter(Judgement::is_settled);
    if board.passes() >= 2 {
        if let Some(lead) = judgement().map(|judgement| judgement.lead(mover) as f32) {
            value = Value { chance: (lead + 0.5).clamp(0.0, 1.0), lead };
        }
        return Verdict { value, priors: Vec::new(), is_partial: true, ownership };
    }

    // The network takes stones in a safe territory to be gone already.
    let [own, other] = query.holdings;
    let doomed = if go.ends_by_agreement { Points::NONE } else { own.safe & board.stones(!mover) };
    let captures = doomed.neighbours() & query.situation.legal;
    let is_winning_pass = go.outcome(&go.play(board, PASS)) == Some(Outcome::Win(mover));
    let is_closing =
        go.ends_by_agreement && (is_root || board.passes() > 0) && judgement().is_some();
    let (pass, stones) = priors.split_last_mut().expect("a pass is legal");
    let has_liberty = go.empty(board).neighbours();
    for (step, prior) in stones {
        let point = u32::from(step.0);
        // Some hosts forbid suicide under rules that allow it.
        let is_suicide = !has_liberty.has(point) && !go.play(board, *step).stones(mover).has(point);
        if is_suicide || doomed.is_empty() && (own.safe | other.safe).has(point) {
            *prior = 0.0;
        } else if captures.has(point) {
            *prior += pass.1 / captures.count() as f32;
        }
    }
    if is_winning_pass {
        pass.1 = 1.0;
    } else if is_closing {
        pass.1 = pass.1.max(CLOSING_PRIOR);
    } else if !captures.is_empty() {
        pass.1 *= 0.01;
    }
    Verdict { value, priors, is_partial: false, ownership }
}

fn keep_likely(verdict: &mut Verdict) {
    let (count, priors) = (verdict.priors.len(), &mut verdict.priors);
    let best = priors.iter().map(|&(_, prior)| prior).fold(0.0, f32::max);
    priors.retain(|&(_, prior)| prior >= MIN_PRIOR.min(best));
    priors.sort_by(|a, b| b.1.total_cmp(&a.1));
    priors.truncate(MAX_STEPS);
    verdict.is_partial |= priors.len() < count;
}
