//! The constants of the light tree search.

use crate::search::Tunable;

/// How [`LightMcts`](super::LightMcts) weighs values against priors, in thousandths. A value runs
/// from -1 to 1. Each pair is for the first step of a move, and then for the later ones.
#[derive(Clone, Copy, Debug)]
pub struct LightPuct {
    /// The weight of a step's prior against its value.
    pub exploration: [i32; 2],
    /// How much worse than its position an untried step is taken to be.
    pub first_play_reduction: [i32; 2],
    /// The share of both that is lost in a decided position, where all values are much alike.
    pub narrowing: i32,
    /// What the policy's logits are divided by.
    pub policy_temperature: [i32; 2],
    /// The share of a step's visits that follow when it is chosen, without a choice of their own.
    pub burst: i32,
}

impl LightPuct {
    pub(super) fn tunables(&mut self) -> [Tunable<'_>; 8] {
        let [exploration, mid_move_exploration] = &mut self.exploration;
        let [reduction, mid_move_reduction] = &mut self.first_play_reduction;
        let [temperature, mid_move_temperature] = &mut self.policy_temperature;
        let tunables: [(&'static [&'static str], _, _, _); 8] = [
            (&["Exploration"], 0, 10_000, exploration),
            (&["MidMoveExploration"], 0, 10_000, mid_move_exploration),
            (&["FirstPlayReduction"], -1000, 1000, reduction),
            (&["MidMoveFirstPlayReduction"], -1000, 1000, mid_move_reduction),
            (&["Narrowing"], 0, 1000, &mut self.narrowing),
            (&["PolicyTemperature"], 100, 10_000, temperature),
            (&["MidMovePolicyTemperature"], 100, 10_000, mid_move_temperature),
            (&["Burst"], 0, 1000, &mut self.burst),
        ];
        tunables.map(|(names, least, most, value)| Tunable { names, least, most, value })
    }
}
