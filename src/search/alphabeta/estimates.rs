//! A thread's recent answers from its network. Deepening and re-searches ask for many again.

use crate::score::Score;

/// Few enough to stay in the CPU's second cache.
const SLOTS: usize = 1 << 15;
const SCORE_BITS: u32 = 16;

/// Each slot is the top of a key, with a score in the low bits.
pub struct Estimates(Box<[u64; SLOTS]>);

impl Estimates {
    pub fn new() -> Estimates {
        Estimates(vec![0; SLOTS].try_into().expect("the length is as declared"))
    }

    pub fn forget_all(&mut self) {
        self.0.fill(0);
    }

    #[inline(always)]
    pub fn get_or(&mut self, key: u64, evaluate: impl FnOnce() -> Score) -> Score {
        let slot = &mut self.0[key as usize % SLOTS];
        if (*slot ^ key) >> SCORE_BITS != 0 {
            *slot = key >> SCORE_BITS << SCORE_BITS | u64::from(evaluate() as u16);
        }
        Score::from(*slot as i16)
    }
}
