//! The evaluation cache: verdicts on positions that the search may reach again by another way.

use std::io;
use std::sync::{Mutex, MutexGuard, PoisonError};

use arrayvec::ArrayVec;
use ludus::game::Step;
use ludus::search::Value;
use ludus::search::mcts::Verdict;

/// The most steps that a position keeps, unless it is the root.
pub const MAX_STEPS: usize = 48;

#[derive(Default)]
struct Entry {
    key: u64,
    generation: u32,
    value: Value,
    /// Each prior is a share of `u16::MAX`.
    priors: ArrayVec<(Step, u16), MAX_STEPS>,
    is_partial: bool,
}

#[derive(Default)]
pub struct Cache {
    entries: Vec<Mutex<Entry>>,
    generation: u32,
}

impl Cache {
    pub fn new(bytes: usize) -> io::Result<Cache> {
        let (mut entries, count) = (Vec::new(), bytes / size_of::<Mutex<Entry>>());
        entries.try_reserve_exact(count)?;
        entries.resize_with(count, Mutex::default);
        Ok(Cache { entries, generation: 1 })
    }

    pub fn forget_all(&mut self) {
        self.generation = self.generation.wrapping_add(1).max(1);
    }

    fn entry(&self, key: u64) -> Option<MutexGuard<'_, Entry>> {
        let entry = self.entries.get(key.checked_rem(self.entries.len() as u64)? as usize)?;
        Some(entry.lock().unwrap_or_else(PoisonError::into_inner))
    }

    pub fn find(&self, key: u64) -> Option<Verdict> {
        let entry =
            self.entry(key).filter(|it| it.key == key && it.generation == self.generation)?;
        let priors = entry.priors.iter().map(|&(step, prior)| (step, prior.into())).collect();
        Some(Verdict {
            value: entry.value,
            priors,
            is_partial: entry.is_partial,
            ownership: vec![],
        })
    }

    /// Its priors must be at most [`MAX_STEPS`], and none above 1.
    pub fn store(&self, key: u64, verdict: &Verdict) {
        let Verdict { value, is_partial, .. } = *verdict;
        let share = |prior: f32| (prior * f32::from(u16::MAX)).ceil() as u16;
        let priors = verdict.priors.iter().map(|&(step, prior)| (step, share(prior))).collect();
        if let Some(mut entry) = self.entry(key) {
            *entry = Entry { key, generation: self.generation, value, priors, is_partial };
        }
    }
}
