//! The generalised sequential probability ratio test, after Michel Van den Bergh's notes.
//!
//! Each hypothesis stands for the distribution of results that has its Elo and makes the observed
//! counts most likely. The test compares the likelihoods of those two distributions.

use std::fmt;

use serde::{Deserialize, Serialize};

use super::sample::{Sample, moments, total};
use super::{ELO_PER_LOGIT, expected_score};

/// What an empty bin counts as, so that every hypothesis has a distribution.
const EMPTY_BIN: f64 = 0.001;
const MAX_ELO: f64 = 1000.0;
const MAX_ITERATIONS: usize = 200;

/// The scale of the bounds.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, clap::ValueEnum)]
#[serde(rename_all = "lowercase")]
pub enum Model {
    /// Elo relative to the spread of the results: a test takes as long at any draw rate
    #[default]
    Normalized,
    /// Ordinary Elo
    Logistic,
}

/// A test as a user states it.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct SprtSettings {
    /// The lead under the null hypothesis, H0.
    pub elo0: f64,
    /// The lead under the alternative, H1.
    pub elo1: f64,
    #[serde(default)]
    pub model: Model,
    /// The chance of accepting H1 when H0 holds.
    #[serde(default = "usual_error_rate")]
    pub alpha: f64,
    /// The chance of accepting H0 when H1 holds.
    #[serde(default = "usual_error_rate")]
    pub beta: f64,
}

pub(super) const fn usual_error_rate() -> f64 {
    0.05
}

/// A test whose settings make sense.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "SprtSettings")]
pub struct Sprt(SprtSettings);

impl TryFrom<SprtSettings> for Sprt {
    type Error = String;

    fn try_from(settings: SprtSettings) -> Result<Sprt, String> {
        let SprtSettings { elo0, elo1, alpha, beta, .. } = settings;
        if !(elo0.abs() <= MAX_ELO && elo1.abs() <= MAX_ELO) {
            Err(format!("the SPRT's bounds must be within ±{MAX_ELO} Elo, not {elo0} and {elo1}"))
        } else if elo0 >= elo1 {
            Err(format!("the SPRT's elo0 ({elo0}) must be below its elo1 ({elo1})"))
        } else if alpha.min(beta) >= 1e-12 && alpha + beta < 1.0 {
            Ok(Sprt(settings))
        } else {
            Err(format!("alpha ({alpha}) and beta ({beta}) must be above 0 and sum to under 1"))
        }
    }
}

/// Where a test stands.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub enum Decision {
    #[serde(rename = "continue")]
    Continue,
    H0,
    H1,
}

impl Sprt {
    /// The log-likelihood ratios at which H0 and H1 are accepted.
    pub fn bounds(&self) -> (f64, f64) {
        let SprtSettings { alpha, beta, .. } = self.0;
        ((beta / (1.0 - alpha)).ln(), ((1.0 - beta) / alpha).ln())
    }

    pub fn decide(&self, llr: f64) -> Decision {
        match self.bounds() {
            (lower, _) if llr <= lower => Decision::H0,
            (_, upper) if llr >= upper => Decision::H1,
            _ => Decision::Continue,
        }
    }

    /// The log-likelihood ratio of H1 to H0.
    pub fn llr(&self, sample: &Sample) -> f64 {
        let mut bins = sample.bins();
        if total(&bins) == 0.0 {
            return 0.0;
        }
        for (_, count) in &mut bins {
            *count = count.max(EMPTY_BIN);
        }
        let fit = |elo: f64| match self.0.model {
            Model::Logistic => fit_mean(&bins, expected_score(elo / ELO_PER_LOGIT)),
            Model::Normalized => fit_lead(&bins, elo / sample.nelo_per_deviation()),
        };
        let (h0, h1) = (fit(self.0.elo0), fit(self.0.elo1));
        (0..bins.len()).map(|bin| bins[bin].1 * (h1[bin].1 / h0[bin].1).ln()).sum()
    }

    /// The ratio between its bounds, and what follows from it.
    pub fn verdict_text(&self, llr: f64) -> String {
        let (lower, upper) = self.bounds();
        let SprtSettings { elo0, elo1, .. } = self.0;
        let verdict = match self.decide(llr) {
            Decision::Continue => "no verdict yet".to_owned(),
            Decision::H0 => format!("H0 accepted: the lead is under {elo1}"),
            Decision::H1 => format!("H1 accepted: the lead is over {elo0}"),
        };
        format!("LLR {llr:.2} ({lower:.2}, {upper:.2}), {verdict}")
    }
}

impl fmt::Display for Sprt {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let SprtSettings { elo0, elo1, model, alpha, beta } = self.0;
        let model = match model {
            Model::Normalized => "normalized",
            Model::Logistic => "logistic",
        };
        write!(out, "SPRT [{elo0}, {elo1}] in {model} Elo, alpha {alpha}, beta {beta}")
    }
}

/// The likeliest weights under which the score averages `mean`.
fn fit_mean(bins: &[(f64, f64)], mean: f64) -> Vec<(f64, f64)> {
    fit_constraint(bins, |score| score - mean)
}

/// The likeliest weights under which the score averages `lead` standard deviations above a half.
fn fit_lead(bins: &[(f64, f64)], lead: f64) -> Vec<(f64, f64)> {
    // The constraint is not linear in the weights, so each pass uses its tangent at the last fit.
    // The first guess is the distribution on 0 and 1 alone that meets it.
    let mut deviation = 0.5 / lead.hypot(1.0);
    let mut mean = 0.5 + lead * deviation;
    let mut fitted = Vec::new();
    for _ in 0..MAX_ITERATIONS {
        fitted = fit_constraint(bins, |score| {
            score
                - 0.5
                - lead * deviation * f64::midpoint(1.0, ((score - mean) / deviation).powi(2))
        });
        let before = (mean, deviation);
        (mean, deviation) = moments(&fitted);
        if (mean - before.0).abs() + (deviation - before.1).abs() < 1e-10 {
            break;
        }
    }
    fitted
}

/// The likeliest weights under which `term` averages zero. They are `count / (1 + x * term)`, where
/// `x` is a Lagrange multiplier, found by Newton's method inside a shrinking bracket.
fn fit_constraint(bins: &[(f64, f64)], term: impl Fn(f64) -> f64) -> Vec<(f64, f64)> {
    let terms: Vec<_> = bins.iter().map(|&(score, count)| (term(score), count)).collect();
    let mut low = -1.0 / terms.iter().fold(1e-12, |most: f64, bin| most.max(bin.0));
    let mut high = -1.0 / terms.iter().fold(-1e-12, |least: f64, bin| least.min(bin.0));
    let mut x = 0.0;
    for _ in 0..MAX_ITERATIONS {
        let (sum, slope) = terms.iter().fold((0.0, 0.0), |(sum, slope), &(term, count)| {
            let ratio = term / (1.0 + x * term);
            (sum + count * ratio, slope + count * ratio * ratio)
        });
        *(if sum > 0.0 { &mut low } else { &mut high }) = x;
        let newton = x + sum / slope;
        let next = if low < newton && newton < high { newton } else { low.midpoint(high) };
        if (newton - x).abs() <= 1e-15 * (1.0 + x.abs()) || next <= low || next >= high {
            break;
        }
        x = next;
    }
    bins.iter().map(|&(score, count)| (score, count / (1.0 + x * term(score)))).collect()
}

#[cfg(test)]
mod tests {
    use rand::rngs::Xoshiro256PlusPlus;
    use rand::{RngExt, SeedableRng};

    use super::*;

    /// The share of seeded tests that accept H1, when pairs are drawn with these weights.
    fn h1_rate(sprt: &Sprt, weights: &[(f64, f64)]) -> f64 {
        const RUNS: u64 = 2000;
        let accepts_h1 = |seed: &u64| {
            let mut random = Xoshiro256PlusPlus::seed_from_u64(*seed);
            let mut pairs = [0; 5];
            loop {
                let mut left = random.random::<f64>() * total(weights);
                let is_drawn = |&(_, weight): &(f64, f64)| {
                    left -= weight;
                    left < 0.0
                };
                pairs[weights.iter().position(is_drawn).unwrap_or(4)] += 1;
                match sprt.decide(sprt.llr(&Sample::Pairs(pairs))) {
                    Decision::Continue => {}
                    decision => return decision == Decision::H1,
                }
            }
        };
        (0..RUNS).filter(accepts_h1).count() as f64 / RUNS as f64
    }

    #[test]
    fn error_rates_are_as_asked() {
        let (alpha, beta, elo1) = (0.05, 0.1, 40.0);
        let (drawish, drawless) = ([5, 20, 50, 20, 5], [25, 0, 50, 0, 25]);
        for (model, shape) in [(Model::Normalized, drawless), (Model::Logistic, drawish)] {
            let sprt = Sprt(SprtSettings { elo0: 0.0, elo1, model, alpha, beta });
            let level = Sample::Pairs(shape);
            let ahead = match model {
                Model::Normalized => fit_lead(&level.bins(), elo1 / level.nelo_per_deviation()),
                Model::Logistic => fit_mean(&level.bins(), expected_score(elo1 / ELO_PER_LOGIT)),
            };
            let rates = (h1_rate(&sprt, &level.bins()), 1.0 - h1_rate(&sprt, &ahead));
            println!("{model:?}: alpha and beta are {rates:.4?}");
            // Three standard errors of the simulation.
            assert!((rates.0 - alpha).abs() < 0.015, "{model:?}: {rates:?}");
            assert!((rates.1 - beta).abs() < 0.02, "{model:?}: {rates:?}");
        }
    }

    #[test]
    fn the_ratio_is_finite_and_mirrors_with_the_results() {
        let mut random = Xoshiro256PlusPlus::seed_from_u64(1);
        for _ in 0..2000 {
            let counts: [u64; 5] = std::array::from_fn(|_| {
                let most = [0, 0, 3, 100, 1_000_000][random.random_range(0..5)];
                random.random_range(0..=most)
            });
            let mut mirrored = counts;
            mirrored.reverse();
            let elo = [1.0, 5.0, 50.0, 300.0, MAX_ELO][random.random_range(0..5)];
            for model in [Model::Normalized, Model::Logistic] {
                let test =
                    |elo0, elo1| Sprt(SprtSettings { elo0, elo1, model, alpha: 0.1, beta: 0.1 });
                let llr = test(0.0, elo).llr(&Sample::Pairs(counts));
                let opposite = test(-elo, 0.0).llr(&Sample::Pairs(mirrored));
                assert!(
                    (llr + opposite).abs() < 1e-3 * (1.0 + llr.abs()),
                    "{counts:?} {model:?} {elo}: {llr} {opposite}"
                );
            }
        }
    }
}
