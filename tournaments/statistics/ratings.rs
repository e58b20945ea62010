//! Ratings for many engines at once: the Bradley-Terry model, fitted by maximum likelihood.

use serde::Serialize;

use super::{ELO_PER_LOGIT, Z_95, expected_score};

type Matrix = Vec<Vec<f64>>;

/// An engine's Elo, relative to the average of its group.
#[derive(Clone, Copy, Debug, Serialize)]
pub struct Rating {
    pub elo: f64,
    /// Half the width of the 95% interval.
    pub elo_err: f64,
    /// Counts from 1. Games connect the engines of a group, and groups cannot be compared.
    pub group: usize,
}

/// Rates each engine that has played. `results[a][b]` is a's losses, draws and wins against b.
pub fn joint_ratings(results: &[Vec<[u64; 3]>]) -> Vec<Option<Rating>> {
    let mut ratings = vec![None; results.len()];
    for (index, members) in connected_groups(results).iter().enumerate() {
        let fitted = fit(&with_prior(results, members));
        for (&member, (logit, variance)) in members.iter().zip(fitted) {
            ratings[member] = Some(Rating {
                elo: logit * ELO_PER_LOGIT,
                elo_err: Z_95 * variance.sqrt() * ELO_PER_LOGIT,
                group: index + 1,
            });
        }
    }
    ratings
}

fn opponents(results: &[Vec<[u64; 3]>], engine: usize) -> impl Iterator<Item = usize> {
    (0..results.len()).filter(move |&other| results[engine][other] != [0; 3])
}

fn connected_groups(results: &[Vec<[u64; 3]>]) -> Vec<Vec<usize>> {
    let mut is_seen = vec![false; results.len()];
    let mut groups = Vec::new();
    for first in 0..results.len() {
        let (mut members, mut waiting) = (Vec::new(), vec![first]);
        while let Some(engine) = waiting.pop() {
            if !std::mem::replace(&mut is_seen[engine], true) {
                members.push(engine);
                waiting.extend(opponents(results, engine));
            }
        }
        if members.len() > 1 {
            groups.push(members);
        }
    }
    groups
}

/// The results within a group, with about one more game for each engine, half won and half lost,
/// spread over its opponents. That keeps the rating of a perfect score finite.
fn with_prior(results: &[Vec<[u64; 3]>], members: &[usize]) -> Vec<Vec<[f64; 3]>> {
    let shares: Vec<_> =
        (0..results.len()).map(|engine| 0.25 / opponents(results, engine).count() as f64).collect();
    let cell = |a: usize, b: usize| {
        let [losses, draws, wins] = results[a][b].map(|count| count as f64);
        let prior = if results[a][b] == [0; 3] { 0.0 } else { shares[a] + shares[b] };
        [losses + prior, draws, wins + prior]
    };
    members.iter().map(|&a| members.iter().map(|&b| cell(a, b)).collect()).collect()
}

/// Each member's logit and its variance, by Newton's method.
fn fit(results: &[Vec<[f64; 3]>]) -> Vec<(f64, f64)> {
    let size = results.len();
    let mut logits = vec![0.0; size];
    let mut inverse = Matrix::new();
    for _ in 0..100 {
        let expected = |a: usize, b: usize| expected_score(logits[a] - logits[b]);
        let games = |a: usize, b: usize| results[a][b].iter().sum::<f64>();
        let surplus = |a: usize, b: usize| {
            results[a][b][2] + results[a][b][1] / 2.0 - games(a, b) * expected(a, b)
        };
        let gradient: Vec<f64> =
            (0..size).map(|a| (0..size).map(|b| surplus(a, b)).sum()).collect();
        inverse = laplacian_inverse(size, |a, b| games(a, b) * expected(a, b) * expected(b, a));
        let steps: Vec<f64> =
            inverse.iter().map(|row| row.iter().zip(&gradient).map(|(x, y)| x * y).sum()).collect();
        let longest = steps.iter().fold(0.0, |longest: f64, step| longest.max(step.abs()));
        for (logit, step) in logits.iter_mut().zip(steps) {
            *logit += step / longest.max(1.0);
        }
        if longest < 1e-7 {
            break;
        }
    }
    logits.iter().copied().zip(variances(results, &logits, &inverse)).collect()
}

/// The sandwich estimate, which uses the observed spread, so that draws narrow the intervals.
fn variances(results: &[Vec<[f64; 3]>], logits: &[f64], inverse: &Matrix) -> Vec<f64> {
    let mut variances = vec![0.0; logits.len()];
    for a in 0..logits.len() {
        for b in 0..a {
            let expected = expected_score(logits[a] - logits[b]);
            let squares = [0.0, 0.5, 1.0].map(|score: f64| (score - expected).powi(2));
            let spread: f64 = squares.iter().zip(results[a][b]).map(|(x, count)| x * count).sum();
            for (variance, row) in variances.iter_mut().zip(inverse) {
                *variance += spread * (row[a] - row[b]).powi(2);
            }
        }
    }
    variances
}

/// Inverts the Laplacian of a connected graph, for use on vectors that sum to zero. Adding one to
/// every cell leaves its effect on those alone, and makes it positive definite.
fn laplacian_inverse(size: usize, weight: impl Fn(usize, usize) -> f64) -> Matrix {
    let mut matrix = vec![vec![1.0; size]; size];
    for (a, row) in matrix.iter_mut().enumerate() {
        for b in 0..size {
            row[a] += weight(a, b);
            row[b] -= weight(a, b);
        }
    }
    for pivot in 0..size {
        let mut pivot_row = std::mem::take(&mut matrix[pivot]);
        let divisor = std::mem::replace(&mut pivot_row[pivot], 1.0);
        for cell in &mut pivot_row {
            *cell /= divisor;
        }
        for row in matrix.iter_mut().filter(|row| !row.is_empty()) {
            let factor = std::mem::take(&mut row[pivot]);
            for (cell, above) in row.iter_mut().zip(&pivot_row) {
                *cell -= factor * above;
            }
        }
        matrix[pivot] = pivot_row;
    }
    matrix
}

#[cfg(test)]
mod tests {
    use rand::rngs::Xoshiro256PlusPlus;
    use rand::{RngExt, SeedableRng};

    use super::*;

    fn rate(size: usize, meetings: &[(usize, usize, [u64; 3])]) -> Vec<Option<Rating>> {
        let mut results = vec![vec![[0; 3]; size]; size];
        for &(a, b, [losses, draws, wins]) in meetings {
            results[a][b] = [losses, draws, wins];
            results[b][a] = [wins, draws, losses];
        }
        joint_ratings(&results)
    }

    #[test]
    fn two_engines_get_the_trinomial_elo() {
        let rating = rate(2, &[(0, 1, [759, 1863, 880])])[0].unwrap();
        assert!((2.0 * rating.elo - 12.009).abs() < 0.01, "{rating:?}");
        assert!((2.0 * rating.elo_err - 7.873).abs() < 0.01, "{rating:?}");
    }

    #[test]
    fn perfect_scores_are_finite_and_grow_with_the_games() {
        let top = |games| rate(3, &[(0, 1, [0, 0, games]), (1, 2, [0, 0, games])])[0].unwrap();
        assert!(100.0 < top(2).elo && top(2).elo < top(20).elo && top(20).elo < top(1 << 20).elo);
        assert!(top(1 << 20).elo < 4000.0 && (100.0..1000.0).contains(&top(20).elo_err));
    }

    #[test]
    fn unconnected_groups_are_rated_apart() {
        let ratings = rate(5, &[(0, 3, [1, 0, 3]), (1, 4, [0, 8, 0])]);
        let groups: Vec<_> = ratings.iter().map(|rating| rating.map(|it| it.group)).collect();
        assert_eq!(groups, [Some(1), Some(2), None, Some(1), Some(2)]);
        assert!((ratings[0].unwrap().elo + ratings[3].unwrap().elo).abs() < 1e-6);
        assert!(ratings[1].unwrap().elo.abs() < 1e-6 && ratings[1].unwrap().elo_err > 0.0);
    }

    #[test]
    fn intervals_cover_the_true_ratings() {
        let elos = [-150.0, -50.0, 0.0, 200.0];
        let mut random = Xoshiro256PlusPlus::seed_from_u64(2);
        let mut covered = 0;
        for _ in 0..500 {
            let meetings = [(0, 1), (1, 2), (2, 3), (0, 3)].map(|(a, b): (usize, usize)| {
                let chance = expected_score((elos[a] - elos[b]) / ELO_PER_LOGIT);
                let wins = (0..100).filter(|_| random.random_bool(chance)).count() as u64;
                (a, b, [100 - wins, 0, wins])
            });
            let ratings = rate(4, &meetings).into_iter().flatten().zip(elos);
            covered += ratings.filter(|(it, elo)| (it.elo - elo).abs() <= it.elo_err).count();
        }
        assert!((1860..=1940).contains(&covered), "{covered} of 2000");
    }
}
