//! One step of the tree with its statistics, which threads share without locks.

use std::ops::Range;
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use std::sync::atomic::{AtomicI16, AtomicU16, AtomicU32, AtomicU64};

use crate::game::Step;
use crate::score::{INFINITE, Score};

/// The proof of a step that the history forbids: worse than any loss.
pub const FORBIDDEN: Score = -INFINITE;
const UNPROVEN: i16 = i16::MIN;
/// Stands for the first child while a thread is preparing the children.
const CLAIMED: u32 = u32::MAX;
/// A value of 1 in a sum of values.
const VALUE_UNIT: f32 = 65_536.0;

/// Values and proofs are for the side that chooses the step, and count from before it.
#[derive(Default)]
pub struct Node {
    step: AtomicU16,
    /// The top half of an `f32`.
    prior: AtomicU16,
    proof: AtomicI16,
    child_count: AtomicU16,
    first_child: AtomicU32,
    /// A visit counts from the way down, so to other threads it is a loss until its value comes.
    visits: AtomicU32,
    value_sum: AtomicU64,
    /// The number and the mean value, as two `f32`s, of playouts that took this step later.
    later: AtomicU64,
}

impl Node {
    pub fn reset(&self, step: Step, prior: f32) {
        self.step.store(step.0, Relaxed);
        self.prior.store((prior.to_bits() >> 16) as u16, Relaxed);
        self.visits.store(0, Relaxed);
        self.value_sum.store(0, Relaxed);
        self.later.store(0, Relaxed);
        self.prove(None);
        self.set_children(0..0);
    }

    #[inline(always)]
    pub fn step(&self) -> Step {
        Step(self.step.load(Relaxed))
    }

    #[inline(always)]
    pub fn prior(&self) -> f32 {
        f32::from_bits(u32::from(self.prior.load(Relaxed)) << 16)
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
            first => first as usize..first as usize + usize::from(self.child_count.load(Relaxed)),
        }
    }

    /// Whether this thread is the one to expand the leaf.
    pub fn claim(&self) -> bool {
        self.first_child.compare_exchange(0, CLAIMED, Relaxed, Relaxed).is_ok()
    }

    pub fn set_children(&self, places: Range<usize>) {
        self.child_count.store(places.len() as u16, Relaxed);
        self.first_child.store(places.start as u32, Release);
    }

    #[inline(always)]
    pub fn visits(&self) -> u32 {
        self.visits.load(Relaxed)
    }

    /// Counts a visit, and gives the number before it.
    pub fn visit(&self) -> u32 {
        self.visits.fetch_add(1, Relaxed)
    }

    #[inline(always)]
    pub fn value_sum(&self) -> f32 {
        self.value_sum.load(Relaxed) as i64 as f32 / VALUE_UNIT
    }

    pub fn add_value(&self, value: f32) {
        self.value_sum.fetch_add((value * VALUE_UNIT) as u64, Relaxed);
    }

    /// Makes the values those of the other side.
    pub fn change_sides(&self) {
        let all_won = u64::from(self.visits()) * VALUE_UNIT as u64;
        self.value_sum.store(all_won.saturating_sub(self.value_sum.load(Relaxed)), Relaxed);
    }

    /// The mean value; even, before any visit.
    pub fn value(&self) -> f32 {
        if self.visits() == 0 { 0.5 } else { self.value_sum() / self.visits() as f32 }
    }

    /// The number and the mean value of the playouts that took this step later.
    #[inline(always)]
    pub fn later(&self) -> (f32, f32) {
        let packed = self.later.load(Relaxed);
        (f32::from_bits((packed >> 32) as u32), f32::from_bits(packed as u32))
    }

    /// Two threads at once may lose a result, which is cheaper than making them wait.
    #[inline(always)]
    pub fn add_later(&self, value: f32) {
        let (count, mean) = self.later();
        let (count, mean) = (count + 1.0, mean + (value - mean) / (count + 1.0));
        self.later.store(u64::from(count.to_bits()) << 32 | u64::from(mean.to_bits()), Relaxed);
    }
}
