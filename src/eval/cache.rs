//! A thread's recent answers from its network. Deepening and re-searches ask for many again.

use super::score::{Estimate, Score};

/// Few enough to stay in the CPU's second cache.
const SLOTS: usize = 1 << 15;
const SCORE_BITS: u32 = 16;
const ESTIMATE_BITS: u32 = SCORE_BITS + Estimate::UNCERTAINTY_BITS;

/// Each slot is the top of a key, an uncertainty, and a score in the low bits.
pub struct EvalCache(Box<[u64; SLOTS]>);

impl EvalCache {
    pub fn new() -> EvalCache {
        EvalCache(vec![0; SLOTS].try_into().expect("the length is as declared"))
    }

    #[inline(always)]
    pub fn get_or(&mut self, key: u64, evaluate: impl FnOnce() -> Estimate) -> Estimate {
        let slot = &mut self.0[key as usize % SLOTS];
        if (*slot ^ key) >> ESTIMATE_BITS != 0 {
            let Estimate { score, uncertainty } = evaluate();
            let packed = (uncertainty as u64) << SCORE_BITS | u64::from(score as u16);
            *slot = key >> ESTIMATE_BITS << ESTIMATE_BITS | packed;
        }
        let uncertainty = (*slot % (1 << ESTIMATE_BITS)) >> SCORE_BITS;
        Estimate { score: Score::from(*slot as i16), uncertainty: uncertainty as Score }
    }
}
