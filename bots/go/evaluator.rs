//! A network with the meaning of its outputs.

use ludus::game::{Game, Step};
use ludus::games::go::{Go, PASS, Repetition};
use ludus::search::Opinion;
use ludus::search::mcts::Trail;

use crate::inputs::{Query, Situation, Symmetry};
use crate::network::{Answer, Instructions, Network, Workspace};

/// Far beyond any output of a sound network. It keeps a wild one from upsetting the search.
const MAX_OUTPUT: f32 = 1000.0;

pub struct Evaluator {
    pub network: Network,
    pub instructions: Instructions,
}

impl Evaluator {
    pub fn query(
        &self,
        go: &Go,
        trail: &Trail<Go>,
        situation: &Situation,
        symmetry: Symmetry,
    ) -> Query {
        Query::new(go, trail, situation, symmetry, self.network.assumes_suicide)
    }

    pub fn answers(&self, go: &Go, space: &mut Workspace, queries: &[&Query]) -> Vec<Answer> {
        let questions: Vec<_> = queries.iter().map(|query| &query.question).collect();
        self.network.answer(self.instructions, space, go.size() as usize, &questions)
    }

    /// See [`ludus::search::Searcher::opinion`].
    pub fn opinion(&self, go: &Go, query: &Query, answer: &Answer, optimism: f32) -> Opinion {
        let place = |step| query.symmetry.place(go.size(), step);
        let steps = query.situation.legal.iter().map(|point| Step(point as u16)).chain([PASS]);
        let steps: Vec<_> = steps.collect();
        let logits = steps.iter().map(|&step| answer.policy[place(step)]);
        let policy = softmax(logits.map(|[usual, hopeful]| usual + (hopeful - usual) * optimism));

        let mut ownership = vec![0.0; PASS.0.into()];
        let for_black = go.mover(&query.situation.board).sign();
        for point in go.points().iter() {
            let logit = tame(answer.ownership[place(Step(point as u16))]);
            ownership[point as usize] = for_black * (1.0 - 2.0 / ((2.0 * logit).exp() + 1.0));
        }

        // Superko leaves no endless cycle.
        let kinds = if go.rules.repetition() == Repetition::SimpleKo { 3 } else { 2 };
        let chances = softmax(answer.outcome[..kinds].iter().copied());
        let outcomes = [chances[0], chances[1], chances.get(2).copied().unwrap_or(0.0)];
        let (score, units) = (|index: usize| tame(answer.scores[index]), self.network.score_units);
        let (mean, spread) = (score(0) * units[0], softplus(score(1)) * units[1]);
        let error = |index: usize| match self.network.version {
            ..9 => -1.0,
            9 => softplus(score(index)) * if index == 5 { 10.0 } else { 1.0 },
            10..14 => (softplus(score(index)) * units[index]).sqrt(),
            _ => softplus(score(index) / 2.0) * units[index].sqrt(),
        };
        let openness = if self.network.version < 9 { -1.0 } else { softplus(score(3)) * units[3] };
        let ends = 1.0 - outcomes[2];
        Opinion {
            outcomes,
            lead: score(2) * units[2] * ends,
            margin: [mean * ends, (mean * mean + spread * spread) * ends],
            uncertainties: [openness, error(4), error(5)],
            policy: steps.into_iter().zip(policy).collect(),
            ownership,
        }
    }
}

fn tame(output: f32) -> f32 {
    if output.is_nan() { 0.0 } else { output.clamp(-MAX_OUTPUT, MAX_OUTPUT) }
}

fn softplus(x: f32) -> f32 {
    x.max(0.0) + (-x.abs()).exp().ln_1p()
}

fn softmax(logits: impl Iterator<Item = f32>) -> Vec<f32> {
    let logits: Vec<_> = logits.map(tame).collect();
    let most = logits.iter().copied().fold(f32::MIN, f32::max);
    let powers: Vec<_> = logits.into_iter().map(|logit| (logit - most).exp()).collect();
    let total: f32 = powers.iter().sum();
    powers.into_iter().map(|power| power / total).collect()
}
