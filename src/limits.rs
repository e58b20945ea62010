//! What bounds one search.

use std::time::Duration;

/// Any mix of limits; the first one reached ends the search.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Limits {
    /// The clocks of p1 and p2.
    pub time: [Option<Duration>; 2],
    /// What each clock gains after a move.
    pub increment: [Option<Duration>; 2],
    /// The moves left until the mover's clock is refilled.
    pub moves_to_go: Option<u32>,
    /// A fixed time for this move.
    pub move_time: Option<Duration>,
    /// A depth, in plies.
    pub depth: Option<u32>,
    /// A number of nodes.
    pub nodes: Option<u64>,
    /// The answer waits until the search is stopped.
    pub infinite: bool,
    /// The search runs on the opponent's time until it is stopped or the guess is confirmed.
    pub ponder: bool,
}

impl Limits {
    /// Whether a depth is all that limits the search.
    pub fn is_depth_only(&self) -> bool {
        let is_timed = self.time != [None; 2] || self.move_time.is_some();
        self.depth.is_some() && !is_timed && self.nodes.is_none()
    }
}
