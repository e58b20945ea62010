//! Lines of play that teach the networks, each position by what they expect of later ones.

use ludus::simd::Cpu;
use rand::RngExt;
use rand::seq::IndexedRandom;

use super::{Random, Sample, chance_of};
use crate::solver::counting::{is_outnumbered, simplified};
use crate::solver::filling::Filler;
use crate::solver::network::{Estimate, Networks};
use crate::solver::position::Position;
use crate::solver::search::strata;
use crate::solver::squares::Word;

/// No position with more contested squares is within reach.
const MAX_CONTESTED: u32 = 36;
/// The weight of a line's later course in the label of a position, against the next estimate.
const LAMBDA: f32 = 0.6;
const RANDOM_MOVES: f64 = 0.15;
/// The share of the lines that begin with so many spare moves that the game is even.
const EVEN_LINES: f64 = 0.6;
/// How many of the strongest moves, or of the cheapest answers, the large network judges.
const STRONGEST: usize = 32;
const CHEAPEST: usize = 16;
/// A branch ends with a smaller proof. Those are common enough.
const LEAST_SIZE: f32 = 60.0;
/// What a loss by counting is given.
const COUNTED: Estimate = Estimate { log_size: 0.0, log_odds: 100.0 };

/// The positions that the moves lead to, the best first.
type Options<W> = Vec<(Position<W>, Estimate)>;

pub struct Player<'a, C> {
    pub cpu: C,
    pub networks: &'a Networks,
    pub filler: Filler<'a>,
    pub random: Random,
    pub samples: Vec<Sample>,
}

impl<C: Cpu> Player<'_, C> {
    /// Plays one line from near `start`, and one branch of a proof from that line.
    pub fn study<W: Word>(&mut self, start: &Position<W>) {
        let mut position = self.opening(start);
        if self.random.random_bool(EVEN_LINES) {
            position.spare = -20;
            while position.spare < 20 && self.estimate(&position).log_odds > 0.0 {
                position.spare += 1;
            }
            position.spare += self.random.random_range(-2..2);
        }
        let lost = self.play_out(position);
        // The earliest come last, and have the largest proofs.
        if let Some(&position) = lost.iter().rev().nth(self.early_rank(lost.len())) {
            self.descend(position);
        }
    }

    /// One of so many ranks, and mostly one of the first few.
    fn early_rank(&mut self, ranks: usize) -> usize {
        let square = self.random.random::<f32>().powi(2);
        (square * square * ranks as f32) as usize
    }

    fn estimate<W: Word>(&self, position: &Position<W>) -> Estimate {
        self.cpu.run(
            #[inline(always)]
            || self.networks.large.estimate(position),
        )
    }

    fn is_outnumbered<W: Word>(&mut self, position: &Position<W>) -> bool {
        self.cpu.run(
            #[inline(always)]
            || is_outnumbered(position, &mut self.filler),
        )
    }

    /// Where the moves lead, or only one that wins by counting. The large network judges so many,
    /// which the small one picks by the least `key`.
    fn options<W: Word>(
        &mut self,
        position: &Position<W>,
        judged: usize,
        key: fn(Estimate) -> f32,
    ) -> Options<W> {
        let shots = position.shots();
        let mut options = Vec::with_capacity(shots.len());
        if let Some(&shot) = shots.iter().find(|&&it| self.is_outnumbered(&position.after(it))) {
            return vec![(position.after(shot), COUNTED)];
        }
        self.cpu.run(
            #[inline(always)]
            || {
                for after in shots.iter().map(|&shot| position.after(shot)) {
                    options.push((after, self.networks.small.estimate(&after)));
                }
            },
        );
        // The bits of positive floats are in the same order.
        options.sort_by_cached_key(|it| key(it.1).to_bits());
        let judged = judged.min(options.len());
        for (after, estimate) in &mut options[..judged] {
            *estimate = self.estimate(after);
        }
        options[..judged].sort_by_cached_key(|it| key(it.1).to_bits());
        options
    }

    fn strongest<W: Word>(&mut self, position: &Position<W>) -> Options<W> {
        self.options(position, STRONGEST, |it| (COUNTED.log_odds - it.log_odds).max(0.0))
    }

    /// Makes a few moves that are mostly good.
    fn opening<W: Word>(&mut self, start: &Position<W>) -> Position<W> {
        let mut position = *start;
        for _ in 0..self.random.random_range(0..=start.contested().count() / 3) {
            let options = self.strongest(&position);
            position = options.get(self.early_rank(options.len())).map_or(position, |it| it.0);
        }
        simplified(&position, &mut self.filler)
    }

    /// Learns the chances of a line by temporal differences, and gives its positions that seem lost.
    fn play_out<W: Word>(&mut self, mut position: Position<W>) -> Vec<Position<W>> {
        let (mut line, mut lost) = (Vec::new(), Vec::new());
        while !self.is_outnumbered(&position) {
            let mut options = self.strongest(&position);
            let best = *options.first().expect("a side with no move is outnumbered");
            let is_random = self.random.random_bool(RANDOM_MOVES);
            line.push((position, chance_of(best.1.log_odds), if is_random { 0.0 } else { LAMBDA }));
            if self.random.random() {
                options.truncate(STRONGEST);
            }
            let next = options.choose(&mut self.random).filter(|_| is_random).unwrap_or(&best);
            position = simplified(&next.0, &mut self.filler);
        }
        let mut chance = 1.0;
        for (position, best, weight) in line.into_iter().rev() {
            chance = 1.0 - (weight * chance + (1.0 - weight) * best);
            self.samples.push(Sample::new(&position, chance, None));
            lost.extend((chance > 0.3).then_some(position));
        }
        lost
    }

    /// Follows one branch of a proof that the mover loses, and learns the size at each node as the
    /// sum of those below it. Unlike finished searches, this says as much of huge proofs as of small.
    fn descend<W: Word>(&mut self, mut position: Position<W>) {
        while !self.is_outnumbered(&position) {
            let threats = self.strongest(&position);
            if threats[0].1.log_odds >= COUNTED.log_odds {
                return self.samples.push(Sample::new(&position, 0.0, None));
            }
            let (mut size, mut log_odds) = (threats.len() as f32, COUNTED.log_odds);
            let mut branches = Vec::new();
            for stratum in strata(threats.len()) {
                let threat = threats[self.random.random_range(stratum.clone())].0;
                let mut answers = self.options(&threat, CHEAPEST, Estimate::cost);
                answers.truncate(CHEAPEST);
                let surest =
                    answers.iter().map(|it| it.1.log_odds).fold(-COUNTED.log_odds, f32::max);
                log_odds = log_odds.min(surest);
                if surest < COUNTED.log_odds && !answers.is_empty() {
                    size += stratum.len() as f32 * libm::exp2f(answers[0].1.log_size);
                    // A move that is never tried could never correct its estimate.
                    branches.push(answers[self.early_rank(answers.len())].0);
                }
                if log_odds < -4.0 {
                    break;
                }
            }
            let log_size = (log_odds > -2.0).then(|| libm::log2f(size));
            self.samples.push(Sample::new(&position, chance_of(log_odds), log_size));
            match branches.choose(&mut self.random) {
                Some(next) if size > LEAST_SIZE => position = simplified(next, &mut self.filler),
                _ => return,
            }
        }
    }
}

/// Each side takes the most territory, give or take a square, until a proof is within reach.
#[inline(always)]
pub fn greedy_opening<W: Word>(mut position: Position<W>, random: &mut Random) -> Position<W> {
    let mut shots = Vec::new();
    while position.contested().count() > MAX_CONTESTED {
        shots.clear();
        position.list_shots(&mut shots);
        let mut best = (i32::MIN, position);
        for &shot in &shots {
            let after = position.after(shot);
            let (mut score, empty) = (random.random_range(0..8), after.empty);
            let (mut kings, mut queens) = ([after.other, after.own], [after.other, after.own]);
            for _ in 0..3 {
                kings = [kings[0].around() & empty, kings[1].around() & empty];
                queens = [queens[0].slides(empty), queens[1].slides(empty)];
                score += (kings[0].count() + queens[0].count()) as i32;
                score -= (kings[1].count() + queens[1].count()) as i32;
            }
            if score > best.0 {
                best = (score, after);
            }
        }
        position = best.1;
    }
    position
}
