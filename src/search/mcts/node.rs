//! One step of the tree with its statistics, which threads share without locks.

use std::ops::Range;
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use std::sync::atomic::{AtomicI16, AtomicU16, AtomicU32};

use crate::game::Step;
use crate::score::{INFINITE, Score};
use crate::search::Value;

/// The proof of a step that the history forbids: worse than any loss.
pub const FORBIDDEN: Score = -INFINITE;
const UNPROVEN: i16 = i16::MIN;
/// Stands for the first child while a thread is preparing the children.
const CLAIMED: u32 = u32::MAX;
/// In the count of children: some legal steps have none.
const PARTIAL: u16 = 1 << 15;
/// A mean over more visits than this would no longer move in an `f32`.
const MEMORY: u32 = 1 << 18;

#[derive(Default)]
struct Mean(AtomicU32);

impl Mean {
    #[inline(always)]
    fn get(&self) -> f32 {
        f32::from_bits(self.0.load(Relaxed))
    }

    fn set(&self, value: f32) {
        self.0.store(value.to_bits(), Relaxed);
    }

    /// Two threads at once may lose a sample, which is cheaper than making them wait.
    fn add(&self, sample: f32, share: f32) {
        self.set(self.get() + (sample - self.get()) * share);
    }
}

/// Values and proofs are for the side that chooses the step, and count from before it.
#[derive(Default)]
pub struct Node {
    step: AtomicU16,
    /// The top half of an `f32`.
    prior: AtomicU16,
    proof: AtomicI16,
    child_count: AtomicU16,
    first_child: AtomicU32,
    visits: AtomicU32,
    /// The simulations that have come this way, and still wait for their value.
    pending: AtomicU32,
    chance: Mean,
    lead: Mean,
    /// Of the utility.
    variance: Mean,
}

impl Node {
    pub fn reset(&self, step: Step) {
        self.step.store(step.0, Relaxed);
        self.visits.store(0, Relaxed);
        self.set_value(Value::default());
        self.variance.set(0.0);
        self.prove(None);
        self.set_children(0..0, false);
    }

    #[inline(always)]
    pub fn step(&self) -> Step {
        Step(self.step.load(Relaxed))
    }

    #[inline(always)]
    pub fn prior(&self) -> f32 {
        f32::from_bits(u32::from(self.prior.load(Relaxed)) << 16)
    }

    pub fn set_prior(&self, prior: f32) {
        self.prior.store(((prior.to_bits() + (1 << 15)) >> 16) as u16, Relaxed);
    }

    #[inline(always)]
    pub fn proof(&self) -> Option<Score> {
        Some(self.proof.load(Relaxed)).filter(|&proof| proof != UNPROVEN).map(Score::from)
    }

    pub fn prove(&self, proof: Option<Score>) {
        self.proof.store(proof.map_or(UNPROVEN, |score| score as i16), Relaxed);
    }

    /// The places of the children in the tree; none for a leaf.
    #[inline(always)]
    pub fn children(&self) -> Range<usize> {
        match self.first_child.load(Acquire) {
            0 | CLAIMED => 0..0,
            first => {
                let count = self.child_count.load(Relaxed) & !PARTIAL;
                first as usize..first as usize + usize::from(count)
            }
        }
    }

    /// Whether some legal steps have no child.
    pub fn is_partial(&self) -> bool {
        self.child_count.load(Relaxed) & PARTIAL != 0
    }

    /// Whether this thread is the one to expand the leaf.
    pub fn claim(&self) -> bool {
        self.first_child.compare_exchange(0, CLAIMED, Relaxed, Relaxed).is_ok()
    }

    pub fn set_children(&self, places: Range<usize>, is_partial: bool) {
        self.child_count.store(places.len() as u16 | if is_partial { PARTIAL } else { 0 }, Relaxed);
        self.first_child.store(if places.is_empty() { 0 } else { places.start as u32 }, Release);
    }

    #[inline(always)]
    pub fn visits(&self) -> u32 {
        self.visits.load(Relaxed)
    }

    /// The visits, with those that are on their way.
    #[inline(always)]
    pub fn traffic(&self) -> u32 {
        self.visits() + self.pending.load(Relaxed)
    }

    pub fn enter(&self) {
        self.pending.fetch_add(1, Relaxed);
    }

    pub fn leave(&self) {
        self.pending.fetch_sub(1, Relaxed);
    }

    /// The mean over the visits, unless a proof gives the chance.
    #[inline(always)]
    pub fn value(&self) -> Value {
        let chance =
            self.proof().map_or(self.chance.get(), |proof| (proof.signum() + 1) as f32 / 2.0);
        Value { chance, lead: self.lead.get() }
    }

    pub fn set_value(&self, value: Value) {
        self.chance.set(value.chance);
        self.lead.set(value.lead);
    }

    pub fn variance(&self) -> f32 {
        self.variance.get()
    }

    /// Counts a visit.
    pub fn add(&self, value: Value, utility: impl Fn(Value) -> f32) {
        let share = 1.0 / (self.visits() + 1).min(MEMORY) as f32;
        let surprise = utility(value) - utility(self.value());
        self.variance.add(surprise * surprise * (1.0 - share), share);
        self.chance.add(value.chance, share);
        self.lead.add(value.lead, share);
        self.visits.fetch_add(1, Relaxed);
    }
}
