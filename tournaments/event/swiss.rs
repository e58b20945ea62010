//! Pairing one round of a Swiss: like scores meet, and nobody meets twice or has two byes.

use super::round::Round;

/// Bounds a search that can take exponential time when few pairings remain possible.
const MAX_STEPS: u32 = 200_000;

/// The pairings and the bye. `order` has the best engine first, and `points` is by engine.
pub fn pair(
    order: &[usize],
    points: &[u64],
    earlier: &[Round],
) -> Option<(Vec<[usize; 2]>, Option<usize>)> {
    // A bye is a meeting with an engine that is not there.
    let nobody = order.len();
    let absent = (nobody % 2 == 1).then_some(nobody);
    let field: Vec<_> = absent.into_iter().chain(order.iter().copied()).collect();
    let mut has_met = vec![vec![false; nobody + 1]; nobody + 1];
    let mut first_moves = vec![0; nobody + 1];
    for round in earlier {
        let byes = round.byes.iter().map(|&engine| [engine, nobody]);
        for [a, b] in round.pairings.iter().copied().chain(byes) {
            (has_met[a][b], has_met[b][a]) = (true, true);
        }
        for &[first, second] in &round.pairings {
            first_moves[first] += 1;
            first_moves[second] -= 1;
        }
    }
    // The best pairing may leave none for the next round, so one that looks ahead is preferred.
    let mut search = Search { field: &field, points, has_met, steps: 0 };
    let mut pairings = [1, 0].into_iter().find_map(|rounds_ahead| {
        search.steps = 0;
        search.complete(&field, rounds_ahead)
    })?;
    let bye = absent.and_then(|_| pairings.pop()).map(|[_, engine]| engine);
    pairings.reverse();
    for pairing in &mut pairings {
        pairing.sort_by_key(|&engine| first_moves[engine]);
    }
    Some((pairings, bye))
}

struct Search<'a> {
    field: &'a [usize],
    points: &'a [u64],
    has_met: Vec<Vec<bool>>,
    steps: u32,
}

impl Search<'_> {
    /// Pairs the engines that wait, and returns the pairings from the last made to the first.
    fn complete(&mut self, waiting: &[usize], rounds_ahead: u32) -> Option<Vec<[usize; 2]>> {
        let Some((&engine, others)) = waiting.split_first() else {
            let leaves_a_way =
                rounds_ahead == 0 || self.complete(self.field, rounds_ahead - 1).is_some();
            return leaves_a_way.then(Vec::new);
        };
        for opponent in self.preferences(engine, others) {
            self.steps += 1;
            if self.steps > MAX_STEPS {
                break;
            }
            let rest: Vec<_> = others.iter().copied().filter(|&other| other != opponent).collect();
            (self.has_met[engine][opponent], self.has_met[opponent][engine]) = (true, true);
            let found = self.complete(&rest, rounds_ahead);
            (self.has_met[engine][opponent], self.has_met[opponent][engine]) = (false, false);
            if let Some(mut pairings) = found {
                pairings.push([engine, opponent]);
                return Some(pairings);
            }
        }
        None
    }

    /// The upper half of a score group meets its lower half, and the bye goes to the lowest.
    fn preferences(&self, engine: usize, others: &[usize]) -> Vec<usize> {
        let mut opponents = others.to_vec();
        match self.points.get(engine) {
            None => opponents.reverse(),
            Some(&points) => {
                let peers =
                    others.iter().take_while(|&&other| self.points[other] == points).count();
                opponents[..peers].rotate_left(peers.saturating_sub(1) / 2);
            }
        }
        opponents.retain(|&opponent| !self.has_met[engine][opponent]);
        opponents
    }
}

#[cfg(test)]
mod tests {
    use std::cmp::Reverse;
    use std::collections::HashSet;

    use rand::rngs::Xoshiro256PlusPlus;
    use rand::{RngExt, SeedableRng};

    use super::*;

    #[test]
    fn the_halves_meet_first_and_the_lowest_has_the_bye() {
        let paired = pair(&[0, 1, 2, 3, 4, 5, 6], &[0; 7], &[]);
        assert_eq!(paired, Some((vec![[0, 3], [1, 4], [2, 5]], Some(6))));
    }

    #[test]
    fn nobody_meets_twice_or_has_two_byes() {
        let mut random = Xoshiro256PlusPlus::seed_from_u64(3);
        let full = (2..=8).flat_map(|size: usize| [(size, size.next_multiple_of(2) - 1); 30]);
        for (size, rounds) in full.chain([(15, 9), (31, 15), (64, 20), (256, 12)]) {
            let (mut points, mut earlier, mut met) = (vec![0; size], Vec::new(), HashSet::new());
            for index in 0..rounds {
                let mut order: Vec<_> = (0..size).collect();
                order.sort_by_key(|&engine| Reverse(points[engine]));
                let (pairings, bye) = pair(&order, &points, &earlier).expect("a pairing exists");
                let seated: HashSet<_> = pairings.iter().flatten().chain(&bye).collect();
                assert_eq!((seated.len(), pairings.len()), (size, size / 2));
                for [a, b] in pairings.iter().copied().chain(bye.map(|engine| [engine; 2])) {
                    assert!(met.insert([a.min(b), a.max(b)]), "{size} engines: {a} and {b} again");
                    points[if random.random() { a } else { b }] += 2;
                }
                let (title, byes) = (String::new(), Vec::from_iter(bye));
                let (contest, games, is_playoff) = (0, 1, false);
                earlier.push(Round { contest, index, title, pairings, byes, games, is_playoff });
            }
        }
    }
}
