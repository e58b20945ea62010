//! Proving that the mover wins.

use std::ops::Range;

use arrayvec::ArrayVec;
use ludus::simd::Cpu;

use super::scouting::scouting_depth;
use super::{NEVER, Progress, Search};
use crate::solver::counting::{is_outnumbered, simplified};
use crate::solver::filling::Filler;
use crate::solver::inputs::inputs;
use crate::solver::position::{Position, Shot};
use crate::solver::squares::Word;
use crate::solver::table::{Aim, Known};

const KILLERS: usize = 4;
/// The most candidates that are looked up before any is searched.
const RECALLED: usize = 32;
const IDLE_MOVES: u32 = 3;
/// A cheaper proof is not worth the time of the large network.
const CLOSE_COST: f32 = 50.0;
/// A candidate is left when it costs this many times as much as the next.
const PERSISTENCE: f32 = 4.0;
/// Every visit lists the moves again, so it must be allowed some progress.
const LEAST_GROWTH: f32 = 1.5;
const LEAST_ROOM: f32 = 20.0;

/// A move that may win.
#[derive(Clone, Copy)]
pub struct Candidate {
    pub shot: Shot,
    pub cost: f32,
    /// The depth of the scouting that gave the cost.
    pub scouted: u8,
}

#[inline(always)]
pub fn least_cost(candidates: &[Candidate]) -> f32 {
    // The bits of positive floats are in the same order, and their least is quicker to find.
    f32::from_bits(
        candidates.iter().fold(NEVER.to_bits(), |least, it| least.min(it.cost.to_bits())),
    )
}

#[derive(Clone, Copy, Default)]
struct Killer<W> {
    from: W,
    path: W,
    /// What it toggles.
    amazons: W,
    empty: W,
}

/// The moves that lately won by counting at one ply, and so may well again.
#[derive(Clone, Default)]
pub struct Killers<W>([Killer<W>; KILLERS]);

impl<W: Word> Killers<W> {
    #[inline(always)]
    pub fn have_win(&mut self, position: &Position<W>, filler: &mut Filler) -> bool {
        for index in 0..KILLERS {
            let Killer { from, path, amazons, empty } = self.0[index];
            if from & position.own != W::EMPTY
                && path & !position.empty == W::EMPTY
                && is_outnumbered(&position.toggled(amazons, empty), filler)
            {
                self.0.swap(0, index);
                return true;
            }
        }
        false
    }

    #[inline(always)]
    fn add(&mut self, shot: Shot) {
        let [from, to, arrow] = shot.squares::<W>();
        self.0.copy_within(..KILLERS - 1, 1);
        self.0[0] =
            Killer { from, path: shot.path(), amazons: from ^ to, empty: from ^ to ^ arrow };
    }
}

impl<W: Word, C: Cpu> Search<'_, W, C> {
    /// Stacks the moves as candidates, unless one wins by counting.
    pub(super) fn list_answers(
        &mut self,
        position: &Position<W>,
        ply: usize,
    ) -> Result<Range<usize>, Shot> {
        let first = self.shots.len();
        position.list_shots(&mut self.shots);
        let counted = self.counted_win(position, first, ply);
        let answers = counted.map_or_else(|| Ok(self.weigh_shots(position, first)), Err);
        self.shots.truncate(first);
        answers
    }

    /// One of the moves that are stacked from `first` on, if it wins by counting.
    pub(super) fn counted_win(
        &mut self,
        position: &Position<W>,
        first: usize,
        ply: usize,
    ) -> Option<Shot> {
        self.cpu.run(
            #[inline(always)]
            || {
                self.nodes += (self.shots.len() - first) as u64 / 16;
                for &shot in &self.shots[first..] {
                    if is_outnumbered(&position.after(shot), &mut self.filler) {
                        if shot != Shot::SPARE {
                            self.killers[ply].add(shot);
                        }
                        return Some(shot);
                    }
                }
                None
            },
        )
    }

    /// Makes candidates of the moves that are stacked from `first` on.
    pub(super) fn weigh_shots(&mut self, position: &Position<W>, first: usize) -> Range<usize> {
        self.cpu.run(
            #[inline(always)]
            || {
                // Arrows behind the front mostly mark time, so a few can stand for the rest.
                let front = (position.other | position.other.flood(position.empty)).around();
                let (start, mut idle) = (self.candidates.len(), 0);
                self.inputs.clear();
                for &shot in &self.shots[first..] {
                    let is_idle = shot != Shot::SPARE && !front.has(shot.0[2].into());
                    idle += u32::from(is_idle);
                    let is_weighed = !is_idle || idle <= IDLE_MOVES;
                    if is_weighed {
                        self.inputs.push(inputs(&position.after(shot)));
                    }
                    let cost = if is_weighed { 0.0 } else { NEVER };
                    self.candidates.push(Candidate { shot, cost, scouted: 0 });
                }
                self.nodes += self.inputs.len() as u64 / 4;
                let (candidates, mut worst) = (&mut self.candidates[start..], 0.0_f32);
                for (candidate, inputs) in
                    candidates.iter_mut().filter(|it| it.cost == 0.0).zip(&self.inputs)
                {
                    candidate.cost = self.networks.small.run(inputs, &[]).2.cost();
                    worst = worst.max(candidate.cost);
                }
                for candidate in candidates {
                    candidate.cost = candidate.cost.min(worst);
                }
                self.weigh_closely(position, start);
                start..self.candidates.len()
            },
        )
    }

    /// Has the large network judge the cheaper of the candidates from `start` on.
    #[inline(always)]
    fn weigh_closely(&mut self, position: &Position<W>, start: usize) {
        let candidates = &mut self.candidates[start..];
        let least = least_cost(candidates);
        if least > CLOSE_COST {
            // The larger the proof, the further the small network may be wrong.
            let most = least * (least / 20.0).min(1000.0);
            for candidate in candidates.iter_mut().filter(|it| it.cost <= most) {
                self.nodes += 1;
                candidate.cost =
                    self.networks.large.estimate(&position.after(candidate.shot)).cost();
            }
        }
    }

    /// Works on the cheapest of some candidates until one wins, or all cost more than `limit`.
    pub(super) fn choose(
        &mut self,
        position: &Position<W>,
        candidates: Range<usize>,
        limit: f32,
        ply: usize,
    ) -> Option<(Progress, Shot)> {
        self.cpu.run(
            #[inline(always)]
            || {
                if let Some(found) = self.recall(position, candidates.clone()) {
                    return Some(found);
                }
                loop {
                    let (mut best, mut cost, mut second) = (0, NEVER, NEVER);
                    for index in candidates.clone() {
                        let candidate = self.candidates[index];
                        if candidate.cost < cost {
                            (best, cost, second) = (index, candidate.cost, cost);
                        } else if candidate.cost < second {
                            second = candidate.cost;
                        }
                    }
                    if cost > limit {
                        return Some((
                            Progress { cost, size: candidates.len() as f32 },
                            Shot::SPARE,
                        ));
                    }
                    let depth = scouting_depth(cost);
                    if self.candidates[best].scouted < depth {
                        self.scout(position, candidates.clone(), depth, ply)?;
                        continue;
                    }
                    let room =
                        limit.min(PERSISTENCE * second).max(LEAST_GROWTH * cost) + LEAST_ROOM;
                    let shot = self.candidates[best].shot;
                    let progress = self.refute(&position.after(shot), room, ply + 1)?;
                    if progress.cost == 0.0 {
                        return Some((progress, shot));
                    }
                    // No scout knows better than a search.
                    self.candidates[best] =
                        Candidate { shot, cost: progress.cost, scouted: u8::MAX };
                }
            },
        )
    }

    /// Looks in the table for one of the cheaper candidates that is known to win.
    #[inline(always)]
    fn recall(
        &mut self,
        position: &Position<W>,
        candidates: Range<usize>,
    ) -> Option<(Progress, Shot)> {
        let candidates = &self.candidates[candidates];
        let least = least_cost(candidates);
        // The more there is to save, the more look-ups are worth their time.
        let most = least * (least / 4.0).min(64.0);
        let mut asked = ArrayVec::<_, RECALLED>::new();
        for candidate in candidates.iter().filter(|it| it.cost <= most).take(RECALLED) {
            let after = simplified(&position.after(candidate.shot), &mut self.filler);
            self.table.prefetch(after.key());
            asked.push((after.key(), after.spare, candidate.shot));
        }
        asked.into_iter().find_map(|(key, spare, shot)| {
            match self.table.probe(key, spare, Aim::Loss) {
                Known::Loss(size) => Some((Progress { cost: 0.0, size }, shot)),
                _ => None,
            }
        })
    }
}
