//! Training a round's network, with a falling rate.
//!
//! Positions are drawn in chunks, so memory does not grow with the data. Each chunk follows from
//! the seed and its number, so training can be saved between any two.

use std::array::from_fn;
use std::path::Path;
use std::time::Instant;

use anyhow::{Context, Result};
use rand::SeedableRng;
use rand::rngs::Xoshiro256PlusPlus;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::dataset::{Dataset, Sample, inputs_of, is_held_out};
use super::games_file::GamesFile;
use super::policy::{PolicyLearner, PolicyModel};
use super::progress::Timer;
use super::stored;
use super::value::{BATCH, SLICE, SLICES, ValueLearner, ValueModel};
use crate::eval::network::{Accumulators, Network, Weights};
use crate::eval::score::chance;
use crate::eval::{Encoder, Position};
use crate::game::Game;
use crate::game::hashing::mix_pair;
use crate::simd::Cpu;

const CHUNK_BATCHES: usize = 1024;
/// The batches over which the rate rises, while Adam learns the sizes of the gradients.
const WARMING_BATCHES: f32 = 50.0;
/// A policy's position takes as long as dozens for the value, so it sees one in so many...
const SAMPLES_PER_POLICY_SAMPLE: usize = 64;
/// ...in batches with so many in a slice...
const POLICY_SLICE: usize = 4;
/// ...and from this rate, whatever the value's is.
const POLICY_RATE: f32 = 0.012;

/// For each slice of a batch, the positions that it will get. Each part has files of its own, so
/// that a batch mixes many.
type Chunk<E> = [Vec<Sample<Position<<E as Encoder>::Game>>>; SLICES];

/// Training so far.
#[derive(Serialize, Deserialize)]
pub struct Trained {
    batches: usize,
    value: ValueModel,
    policy: Option<PolicyModel>,
    /// The means over the latest batches.
    pub square_error: f64,
    pub policy_recall: Option<f64>,
    pub core_seconds: f64,
}

impl Trained {
    pub fn weights<E: Encoder>(&self) -> Weights {
        let policy = self.policy.as_ref().map(PolicyModel::quantised).unwrap_or_default();
        Weights { value: self.value.quantised(E::SHAPE), policy, has_uncertainty: true }
    }
}

pub struct Trainer<'a, E: Encoder> {
    pub dataset: &'a Dataset<'a, E>,
    /// The positions to draw.
    pub draws: usize,
    pub peak_rate: f32,
    pub seed: u64,
    /// Where unfinished training is kept.
    pub checkpoint: &'a Path,
}

impl<E: Encoder> Trainer<'_, E> {
    fn batches(&self) -> usize {
        self.draws.div_ceil(BATCH)
    }

    /// The share of its peak that a rate has.
    fn schedule(&self, batch: usize) -> f32 {
        let warmth = ((batch + 1) as f32 / WARMING_BATCHES).min(1.0);
        warmth * (1.0 - batch as f32 / self.batches() as f32)
    }

    fn random(&self, stream: usize) -> Xoshiro256PlusPlus {
        Xoshiro256PlusPlus::seed_from_u64(mix_pair(self.seed, stream as u64))
    }

    fn begin(&self, start: Option<&Weights>) -> Result<Trained> {
        let (mut random, mut samples) = (self.random(usize::MAX), Vec::new());
        self.dataset.draw(4 * BATCH, &mut samples, &mut random)?;
        let inputs =
            |it: &Sample<_>| inputs_of::<E>(&self.dataset.games[it.rules as usize], &it.position);
        let examples: Vec<_> = samples.iter().map(inputs).collect();
        let value = start.map(|it| it.value_with_uncertainty(E::SHAPE));
        let value = ValueModel::new(E::SHAPE, value.as_deref(), &examples, &mut random);
        let (start, mut random) =
            (start.map_or(&[][..], |it| &it.policy), self.random(usize::MAX - 1));
        let policy =
            (E::POLICY_INPUTS > 0).then(|| PolicyModel::new(E::POLICY_INPUTS, start, &mut random));
        Ok(Trained {
            batches: 0,
            value,
            policy,
            square_error: 0.0,
            policy_recall: None,
            core_seconds: 0.0,
        })
    }

    /// Trains from `start`, or else from random weights, on the threads of the present pool. It
    /// tells `show` of the share that is done and the error.
    pub fn train<C: Cpu>(
        &self,
        cpu: C,
        start: Option<&Weights>,
        show: impl Fn(f64, f64),
    ) -> Result<Trained> {
        let is_sound = |it: &Trained| {
            it.value.has_shape(E::SHAPE)
                && it.policy.as_ref().map_or(0, PolicyModel::inputs) == E::POLICY_INPUTS
        };
        let resumed = stored::resume(self.checkpoint, is_sound)?;
        let mut trained = resumed.map_or_else(|| self.begin(start), Ok)?;
        let mut learner = ValueLearner::new(E::SHAPE, &trained.value);
        let (mut chunk, mut saving): (Chunk<E>, _) = (from_fn(|_| Vec::new()), Timer::for_saving());
        // The last chunk is whole, so that the error at the end is a mean of many batches.
        while let left @ 1.. = self.batches().saturating_sub(trained.batches) {
            let (started, count) = (Instant::now(), (left - 1) % CHUNK_BATCHES + 1);
            chunk.par_iter_mut().enumerate().try_for_each(|(part, samples)| {
                let random = &mut self.random(trained.batches * SLICES + part);
                cpu.run(
                    #[inline(always)]
                    || self.dataset.draw(count * SLICE, samples, random),
                )
            })?;
            let measured = count.min(self.batches().div_ceil(20));
            trained.square_error = 0.0;
            // At a rate of 0 there is only the error to measure.
            for index in if self.peak_rate > 0.0 { 0 } else { count - measured }..count {
                let batch = from_fn(|part| &chunk[part][index * SLICE..][..SLICE]);
                let rate = self.peak_rate * self.schedule(trained.batches + index);
                let error =
                    learner.step::<E, C>(cpu, &mut trained.value, self.dataset.games, batch, rate);
                if index + measured >= count {
                    trained.square_error += f64::from(error) / measured as f64;
                }
            }
            self.train_policy(cpu, &mut trained, &chunk);
            trained.batches += count;
            trained.core_seconds +=
                started.elapsed().as_secs_f64() * rayon::current_num_threads() as f64;
            show(trained.batches as f64 / self.batches() as f64, trained.square_error);
            if saving.is_due() {
                stored::write(self.checkpoint, &trained)?;
            }
        }
        Ok(trained)
    }

    fn train_policy<C: Cpu>(&self, cpu: C, trained: &mut Trained, chunk: &Chunk<E>) {
        let Some(policy) = trained.policy.as_mut().filter(|_| E::POLICY_INPUTS > 0) else { return };
        let mut learner = PolicyLearner::new::<E>(&trained.value.quantised(E::SHAPE));
        let starts = (0..chunk[0].len()).step_by(POLICY_SLICE * SAMPLES_PER_POLICY_SAMPLE);
        let positions = starts.len() * POLICY_SLICE * SLICES;
        let step = |start: usize| {
            let batch = from_fn(|part| &chunk[part][start..][..POLICY_SLICE]);
            let rate = POLICY_RATE * self.schedule(trained.batches + start / SLICE);
            learner.step::<E, C>(cpu, policy, self.dataset.games, batch, rate)
        };
        trained.policy_recall = Some(starts.map(step).sum::<usize>() as f64 / positions as f64);
    }

    /// The mean square error of a network's chances in the held-out games of some files.
    pub fn held_out_error<C: Cpu>(
        &self,
        cpu: C,
        weights: &Weights,
        files: &[GamesFile],
    ) -> Result<Option<f64>> {
        let network = Network::new(E::SHAPE, &weights.value);
        let (mut accumulators, mut errors) = (Accumulators::new(E::SHAPE, &network), (0.0, 0_u32));
        for file in files {
            let (games, game) = (file.read()?, &self.dataset.games[file.rules]);
            for (_, played) in games.iter().enumerate().filter(|&(number, _)| is_held_out(number)) {
                let labelled = self.dataset.label(file, played, |it| {
                    let estimate = cpu.run(
                        #[inline(always)]
                        || {
                            let inputs = E::inputs(cpu, game, it.position);
                            accumulators.evaluate(
                                cpu,
                                E::SHAPE,
                                &network,
                                game.mover(it.position),
                                &inputs,
                            )
                        },
                    );
                    errors =
                        (errors.0 + (chance(estimate.score) - it.chance).powi(2), errors.1 + 1);
                });
                labelled.with_context(|| file.damage())?;
            }
        }
        Ok((errors.1 > 0).then(|| errors.0 / f64::from(errors.1)))
    }
}
