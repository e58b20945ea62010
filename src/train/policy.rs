//! One step of training for a policy. Its teacher is the network that judges positions: every step
//! is judged, and the policy learns the softmax of the scores. So each position labels all its
//! steps, and those that the policy now overlooks are not missing from what it learns.

use rand::RngExt;
use rand::rngs::Xoshiro256PlusPlus;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::adam::{Parameters, Row, add_scaled, dot, lanes, rounded, within};
use super::dataset::Sample;
use super::value::SLICES;
use crate::eval::network::{Accumulators, FIRST_UNIT, HEAD_UNIT, Network, POLICY_WIDTH};
use crate::eval::score::{MAX_ESTIMATE, of_outcome};
use crate::eval::{Encoder, Position};
use crate::game::{Game, Step};
use crate::simd::{Cpu, LANES};

/// A step that scores so much less than another is `e` times less likely.
const TEMPERATURE: f32 = 30.0;
/// A step whose chance is within this of the teacher's has no gradient worth adding.
const NEGLIGIBLE: f32 = 0.002;
/// Recall counts the positions whose best step is among so many.
const RECALLED: usize = 5;
const BLOCKS: usize = POLICY_WIDTH / LANES;

type Layer = [Row; BLOCKS];

/// The weights of the result, and then those of each input.
#[derive(Serialize, Deserialize)]
pub struct PolicyModel(Vec<[Parameters; BLOCKS]>);

impl PolicyModel {
    /// Begins from `start`, or from random weights if that is empty.
    pub fn new(inputs: usize, start: &[i16], random: &mut Xoshiro256PlusPlus) -> PolicyModel {
        let mut weights = start.to_vec();
        if start.is_empty() {
            let mut draw = |least: f32, most: f32, unit| {
                rounded(random.random_range(least..most) * f32::from(unit))
            };
            weights.extend((0..POLICY_WIDTH).map(|_| draw(-1.0, 1.0, HEAD_UNIT)));
            weights.extend((0..inputs * POLICY_WIDTH).map(|_| draw(-0.02, 0.06, FIRST_UNIT)));
        }
        let (outputs, rows) = weights.split_at(POLICY_WIDTH);
        let all: Vec<_> =
            Parameters::of(outputs, HEAD_UNIT).chain(Parameters::of(rows, FIRST_UNIT)).collect();
        PolicyModel(all.as_chunks().0.to_vec())
    }

    pub fn inputs(&self) -> usize {
        self.0.len().saturating_sub(1)
    }

    pub fn quantised(&self) -> Vec<i16> {
        let (outputs, rows) = self.0.as_flattened().split_at(BLOCKS);
        let outputs = outputs.iter().flat_map(|it| it.quantised(HEAD_UNIT));
        outputs.chain(rows.iter().flat_map(|it| it.quantised(FIRST_UNIT))).collect()
    }
}

struct Judged {
    step: Step,
    /// Its inputs, in those of the slice.
    inputs: std::ops::Range<usize>,
    hidden: Layer,
    /// The policy's logit and the teacher's, and later their chances.
    rated: [f32; 2],
}

struct Slice {
    accumulators: Accumulators,
    inputs: Vec<u16>,
    steps: Vec<Judged>,
    recalled: usize,
}

/// The teacher, and the memory of a batch.
pub struct PolicyLearner {
    teacher: Network,
    slices: Vec<Slice>,
    gradients: Vec<Option<Layer>>,
}

impl PolicyLearner {
    pub fn new<E: Encoder>(teacher: &[i16]) -> PolicyLearner {
        let teacher = Network::new(E::SHAPE, teacher);
        let slice = |_| Slice {
            accumulators: Accumulators::new(E::SHAPE, &teacher),
            inputs: Vec::new(),
            steps: Vec::new(),
            recalled: 0,
        };
        let slices = (0..SLICES).map(slice).collect();
        PolicyLearner { teacher, slices, gradients: vec![None; 1 + E::POLICY_INPUTS] }
    }

    /// Trains on a batch, and gives the positions whose best step the policy had among its first.
    pub fn step<E: Encoder, C: Cpu>(
        &mut self,
        cpu: C,
        model: &mut PolicyModel,
        games: &[E::Game],
        batch: [&[Sample<Position<E::Game>>]; SLICES],
        rate: f32,
    ) -> usize {
        self.slices.par_iter_mut().zip(batch).for_each(|(slice, samples)| {
            slice.inputs.clear();
            slice.steps.clear();
            slice.recalled = 0;
            for Sample { position, rules, .. } in samples {
                cpu.run(
                    #[inline(always)]
                    || {
                        slice.judge::<E, C>(
                            cpu,
                            model,
                            &self.teacher,
                            &games[*rules as usize],
                            position,
                        );
                    },
                );
            }
        });
        cpu.run(
            #[inline(always)]
            || self.descend(model, rate),
        );
        self.slices.iter().map(|slice| slice.recalled).sum()
    }

    #[inline(always)]
    fn descend(&mut self, model: &mut PolicyModel, rate: f32) {
        let outputs = model.0[0].map(|it| it.weights);
        for slice in &self.slices {
            for Judged { inputs, hidden, rated: [own, wanted], .. } in &slice.steps {
                let error = own - wanted;
                if error.abs() < NEGLIGIBLE {
                    continue;
                }
                let is_live = |sum: f32| f32::from(sum > 0.0) * f32::from(sum < 1.0);
                let slopes: Layer =
                    lanes(|block| lanes(|at| outputs[block][at] * is_live(hidden[block][at])));
                let rows =
                    slice.inputs[inputs.clone()].iter().map(|&it| (1 + usize::from(it), &slopes));
                for (row, terms) in rows.chain([(0, hidden)]) {
                    let gradient = self.gradients[row].get_or_insert_default();
                    (0..BLOCKS)
                        .for_each(|block| add_scaled(&mut gradient[block], &terms[block], error));
                }
            }
        }
        for (parameters, gradient) in model.0.iter_mut().zip(&mut self.gradients) {
            if let Some(gradient) = gradient.take() {
                (0..BLOCKS).for_each(|block| parameters[block].step(&gradient[block], rate, 1.0));
            }
        }
    }
}

impl Slice {
    #[inline(always)]
    fn judge<E: Encoder, C: Cpu>(
        &mut self,
        cpu: C,
        PolicyModel(rows): &PolicyModel,
        teacher: &Network,
        game: &E::Game,
        position: &Position<E::Game>,
    ) {
        let (first, mover) = (self.steps.len(), game.mover(position));
        E::policy_inputs(cpu, game, position, |step, own| {
            let inputs = self.inputs.len()..self.inputs.len() + own.len();
            self.inputs.extend(own);
            self.steps.push(Judged { step, inputs, hidden: Layer::default(), rated: [0.0; 2] });
        });
        let steps = &mut self.steps[first..];
        for judged in steps.iter_mut() {
            let mut sums = Layer::default();
            for &input in &self.inputs[judged.inputs.clone()] {
                let row = &rows[1 + usize::from(input)];
                (0..BLOCKS)
                    .for_each(|block| add_scaled(&mut sums[block], &row[block].weights, 1.0));
            }
            judged.hidden = lanes(|block| lanes(|at| within(sums[block][at], 0.0, 1.0)));
            let logit =
                (0..BLOCKS).map(|block| dot(&judged.hidden[block], &rows[0][block].weights)).sum();

            let next = game.play(position, judged.step);
            let outcome = game.outcome(&next).filter(|_| !game.is_mid_move(&next));
            let score = if let Some(outcome) = outcome {
                of_outcome(outcome, mover).signum() * MAX_ESTIMATE
            } else {
                let (inputs, side) = (E::inputs(cpu, game, &next), game.mover(&next));
                let score = self.accumulators.evaluate(cpu, E::SHAPE, teacher, side, &inputs).score;
                if side == mover { score } else { -score }
            };
            judged.rated = [logit, score as f32 / TEMPERATURE];
        }
        let most = [0, 1].map(|who| steps.iter().map(|it| it.rated[who]).fold(f32::MIN, f32::max));
        let best = steps
            .iter()
            .filter(|it| it.rated[1] >= most[1])
            .map(|it| it.rated[0])
            .fold(f32::MIN, f32::max);
        self.recalled +=
            usize::from(steps.iter().filter(|it| it.rated[0] > best).count() < RECALLED);
        for (who, most) in most.into_iter().enumerate() {
            let mut total = 0.0;
            for it in steps.iter_mut() {
                it.rated[who] = libm::expf(it.rated[who] - most);
                total += it.rated[who];
            }
            for it in steps.iter_mut() {
                it.rated[who] /= total;
            }
        }
    }
}
