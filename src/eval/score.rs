//! Scores, from the side of the player to move.
//!
//! An estimate is the log-odds of winning, times [`SCORE_PER_LOGIT`]. A proven result is [`WIN`]
//! less the number of plies to the end of the game, or the negative of that for a loss.

use std::fmt;

use crate::game::{Outcome, Side};

/// An estimate or a proven result.
pub type Score = i32;

/// The estimate at which the mover is expected to score 73%.
pub const SCORE_PER_LOGIT: Score = 200;
/// A game that is won now.
pub const WIN: Score = 32_000;
/// Above every score.
pub(crate) const INFINITE: Score = WIN + 1;
/// No estimate goes beyond this, and every proven win does.
pub const MAX_ESTIMATE: Score = 30_000;

/// An estimate, with how far a deeper search is expected to move it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Estimate {
    /// For the side to move.
    pub score: Score,
    /// The mean size of its error, from 1 to 4,095.
    pub uncertainty: Score,
}

impl Estimate {
    /// The uncertainty of an evaluator that cannot tell.
    pub const USUAL_UNCERTAINTY: Score = 100;
    pub(crate) const UNCERTAINTY_BITS: u32 = 12;
}

impl From<Score> for Estimate {
    #[inline(always)]
    fn from(score: Score) -> Estimate {
        Estimate { score, uncertainty: Estimate::USUAL_UNCERTAINTY }
    }
}

/// A proven win, `plies` from now.
#[inline(always)]
pub const fn win_in(plies: i32) -> Score {
    WIN - plies
}

/// Whether a score is a proven win or loss.
#[inline(always)]
pub const fn is_decisive(score: Score) -> bool {
    score.abs() > MAX_ESTIMATE
}

/// The score of a game that has just ended, for `side`.
#[inline(always)]
pub fn of_outcome(outcome: Outcome, side: Side) -> Score {
    match outcome {
        Outcome::Draw => 0,
        Outcome::Win(winner) if winner == side => WIN,
        Outcome::Win(_) => -WIN,
    }
}

/// The same result, counted from `plies` earlier in the game (later, if negative).
#[inline(always)]
#[doc(hidden)]
pub fn seen_from_earlier(score: Score, plies: i32) -> Score {
    if is_decisive(score) { score - score.signum() * plies } else { score }
}

/// The logistic function. Unlike the system's, this exponential is the same on every machine.
pub(crate) fn logistic(logit: f64) -> f64 {
    1.0 / (1.0 + libm::exp(-logit))
}

/// The mover's expected result, from 0 to 1.
pub(crate) fn chance(score: Score) -> f64 {
    logistic(f64::from(score) / f64::from(SCORE_PER_LOGIT))
}

/// The estimate for an expected result.
pub(crate) fn of_chance(chance: f32) -> Score {
    let chance = chance.clamp(0.001, 0.999);
    (SCORE_PER_LOGIT as f32 * libm::logf(chance / (1.0 - chance))).round() as Score
}

/// A score as protocols state it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[doc(hidden)]
pub enum StatedScore {
    /// An estimate.
    Centi(i32),
    /// A proven end in this many full moves, negative for a loss.
    Mate(i32),
}

impl From<Score> for StatedScore {
    fn from(score: Score) -> StatedScore {
        if is_decisive(score) {
            StatedScore::Mate(score.signum() * ((WIN - score.abs() + 1) / 2))
        } else {
            StatedScore::Centi(score)
        }
    }
}

impl fmt::Display for StatedScore {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            StatedScore::Centi(score) => write!(out, "cp {score}"),
            StatedScore::Mate(moves) => write!(out, "mate {moves}"),
        }
    }
}
