//! Counts of results, and their moments.

use super::ELO_PER_LOGIT;

/// One engine's results against another.
#[derive(Clone, Copy, Debug)]
pub enum Sample {
    /// Pairs of games that scored 0, ½, 1, 1½ and 2 points.
    Pairs([u64; 5]),
    /// Losses, draws and wins.
    Games([u64; 3]),
}

impl Sample {
    /// The name of the distribution.
    pub fn name(&self) -> &'static str {
        match self {
            Sample::Pairs(_) => "pentanomial",
            Sample::Games(_) => "trinomial",
        }
    }

    /// Each score that a trial can have, from 0 to 1, with its count.
    pub(super) fn bins(&self) -> Vec<(f64, f64)> {
        let counts: &[u64] = match self {
            Sample::Pairs(counts) => counts,
            Sample::Games(counts) => counts,
        };
        let step = 1.0 / (counts.len() - 1) as f64;
        counts.iter().enumerate().map(|(bin, &count)| (bin as f64 * step, count as f64)).collect()
    }

    /// The normalized Elo of a score that is one standard deviation of a trial above a half.
    pub(super) fn nelo_per_deviation(&self) -> f64 {
        match self {
            Sample::Pairs(_) => 2.0 * ELO_PER_LOGIT / std::f64::consts::SQRT_2,
            Sample::Games(_) => 2.0 * ELO_PER_LOGIT,
        }
    }
}

/// The sum of the weights of `(value, weight)` bins.
pub(super) fn total(bins: &[(f64, f64)]) -> f64 {
    bins.iter().map(|(_, weight)| weight).sum()
}

/// The mean and the standard deviation of `(value, weight)` bins.
pub(super) fn moments(bins: &[(f64, f64)]) -> (f64, f64) {
    let average = |term: &dyn Fn(f64) -> f64| {
        bins.iter().map(|&(value, weight)| term(value) * weight).sum::<f64>() / total(bins)
    };
    let mean = average(&|value| value);
    (mean, average(&|value| (value - mean).powi(2)).sqrt())
}
