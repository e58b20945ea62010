//! The results of an event, kept up to date game by game without holding any moves.

use std::collections::{BTreeMap, HashMap, HashSet};

use anyhow::{Context, Result, ensure};
use ludus::game::Outcome;

use super::definition::Definition;
use super::game::StoredGame;
use super::round::{first_id, partner, place_of};
use crate::statistics::{Decision, Sample, Sprt};
use crate::tuning::Spsa;

const MAX_PATH_POINTS: usize = 300;

pub struct Ledger {
    pub definition: Definition,
    /// One for each contest.
    pub tallies: Vec<Tally>,
    pub sprt: Option<SprtTrack>,
    /// Takes pairs in the order of the schedule, as an SPRT does.
    pub spsa: Option<Spsa>,
    /// How many games came again with the same id and other moves, and were left out.
    pub conflicts: u64,
    games: HashMap<u64, Entry>,
    fingerprints: HashSet<u64>,
}

#[derive(Clone, Copy)]
struct Entry {
    fingerprint: u32,
    p1_half_points: u8,
}

/// The results of one contest.
#[derive(Default)]
pub struct Tally {
    pub played: u64,
    /// How many games have the players and the moves of an earlier one.
    pub repeats: u64,
    /// How many games wait for the other of their pair.
    pub unpaired: u64,
    pub reasons: BTreeMap<&'static str, u64>,
    /// By engine.
    pub forfeits: HashMap<usize, u64>,
    /// By round, engine and opponent.
    meetings: BTreeMap<(usize, usize, usize), Meeting>,
}

/// One engine's results against another.
#[derive(Clone, Copy, Default)]
pub struct Meeting {
    /// Losses, draws and wins.
    pub games: [u64; 3],
    /// Whole pairs, by their half points.
    pub pairs: [u64; 5],
    /// The sum of its tallies in the games that it won.
    pub territory: f64,
}

/// An SPRT that takes pairs in the order of the schedule, whatever order they finish in. Quick
/// games therefore cannot bias it, and every run stops at the same pair.
#[derive(Clone)]
pub struct SprtTrack {
    pub test: Sprt,
    pub pairs: [u64; 5],
    pub llr: f64,
    /// The ratio after every `stride` pairs.
    path: Vec<(u64, f64)>,
    stride: u64,
}

impl Ledger {
    pub fn new(definition: Definition) -> Ledger {
        Ledger {
            tallies: definition.contests.iter().map(|_| Tally::default()).collect(),
            sprt: definition.sprt.map(SprtTrack::new),
            spsa: definition.spsa(),
            conflicts: 0,
            games: HashMap::new(),
            fingerprints: HashSet::new(),
            definition,
        }
    }

    pub fn has(&self, id: u64) -> bool {
        self.games.contains_key(&id)
    }

    pub fn played(&self) -> u64 {
        self.games.len() as u64
    }

    /// Whether an SPRT has its verdict.
    pub fn is_decided(&self) -> bool {
        self.sprt.as_ref().is_some_and(|track| track.decision() != Decision::Continue)
    }

    /// Counts a game, and says whether it is new.
    pub fn add(&mut self, game: &StoredGame) -> Result<bool> {
        let engines = self.engines_of(game)?;
        let (fingerprint, half_points) = (game.fingerprint(), game.p1_half_points());
        let entry = Entry { fingerprint: fingerprint as u32, p1_half_points: half_points as u8 };
        if let Some(earlier) = self.games.get(&game.id) {
            self.conflicts += u64::from(earlier.fingerprint != entry.fingerprint);
            return Ok(false);
        }
        self.games.insert(game.id, entry);
        let pair = self.pair_half_points(game.id);
        let tally = &mut self.tallies[game.contest];
        tally.repeats += u64::from(!self.fingerprints.insert(fingerprint ^ game.contest as u64));
        tally.add(game, engines, pair);
        self.advance_sprt();
        self.advance_spsa();
        Ok(true)
    }

    fn engines_of(&self, game: &StoredGame) -> Result<[usize; 2]> {
        let is_placed = place_of(game.id) == Some((game.contest, game.round));
        let contest = self.definition.contests.get(game.contest).filter(|_| is_placed);
        let contest = contest.with_context(|| format!("the event has no game {}", game.id))?;
        let find = |name| contest.engine_named(name).context("an engine is not in the event");
        ensure!(game.p1 != game.p2, "an engine plays itself");
        Ok([find(&game.p1)?, find(&game.p2)?])
    }

    /// What the p1 of this game scored over its whole pair.
    fn pair_half_points(&self, id: u64) -> Option<usize> {
        let (own, other) = (self.games.get(&id)?, self.games.get(&partner(id))?);
        Some((own.p1_half_points + 2 - other.p1_half_points).into())
    }

    /// The first engine's half points in a pair of a match, from 0, once both games are in.
    pub(super) fn match_pair(&self, pair: u64) -> Option<usize> {
        self.pair_half_points(first_id(0, 0) + 2 * pair)
    }

    fn advance_spsa(&mut self) {
        let Some(mut spsa) = self.spsa.take() else { return };
        while let Some(half_points) = self.match_pair(spsa.pairs) {
            spsa.add(half_points);
        }
        self.spsa = Some(spsa);
    }

    fn advance_sprt(&mut self) {
        let Some(mut track) = self.sprt.take() else { return };
        while track.decision() == Decision::Continue
            && let Some(pair) = self.match_pair(track.pair_count())
        {
            track.add(pair);
        }
        self.sprt = Some(track);
    }
}

impl Tally {
    fn add(&mut self, game: &StoredGame, [p1, p2]: [usize; 2], pair: Option<usize>) {
        self.played += 1;
        self.unpaired = if pair.is_some() { self.unpaired - 1 } else { self.unpaired + 1 };
        *self.reasons.entry(game.reason.name()).or_default() += 1;
        if let Some(side) = game.forfeiter() {
            *self.forfeits.entry([p1, p2][side as usize]).or_default() += 1;
        }
        let half_points = game.p1_half_points();
        for (engine, opponent, own, pair) in
            [(p1, p2, half_points, pair), (p2, p1, 2 - half_points, pair.map(|pair| 4 - pair))]
        {
            let meeting = self.meetings.entry((game.round, engine, opponent)).or_default();
            meeting.games[own] += 1;
            if let Some(pair) = pair {
                meeting.pairs[pair] += 1;
            }
            if let (2, Outcome::Win(winner), Some(tally)) = (own, game.result, game.tally) {
                meeting.territory += tally[winner as usize];
            }
        }
    }

    pub fn meeting(&self, round: usize, engine: usize, opponent: usize) -> Meeting {
        self.meetings.get(&(round, engine, opponent)).copied().unwrap_or_default()
    }

    /// Each engine, opponent and result in a round.
    pub fn meetings(&self, round: usize) -> impl Iterator<Item = (usize, usize, &Meeting)> {
        let meetings = self.meetings.range((round, 0, 0)..(round + 1, 0, 0));
        meetings.map(|(&(_, engine, opponent), meeting)| (engine, opponent, meeting))
    }

    pub fn last_round(&self) -> Option<usize> {
        self.meetings.keys().next_back().map(|&(round, ..)| round)
    }
}

impl Meeting {
    pub fn half_points(&self) -> u64 {
        self.games[1] + 2 * self.games[2]
    }
}

impl SprtTrack {
    fn new(test: Sprt) -> SprtTrack {
        SprtTrack { test, pairs: [0; 5], llr: 0.0, path: Vec::new(), stride: 1 }
    }

    pub fn pair_count(&self) -> u64 {
        self.pairs.iter().sum()
    }

    pub fn decision(&self) -> Decision {
        self.test.decide(self.llr)
    }

    /// The ratio by the number of pairs, thinned to a few hundred points.
    pub fn path(&self) -> Vec<(u64, f64)> {
        self.path.iter().copied().chain([(self.pair_count(), self.llr)]).collect()
    }

    fn add(&mut self, half_points: usize) {
        if self.path.len() == MAX_PATH_POINTS {
            self.stride *= 2;
            self.path.retain(|(pairs, _)| pairs.is_multiple_of(self.stride));
        }
        if self.pair_count().is_multiple_of(self.stride) {
            self.path.push((self.pair_count(), self.llr));
        }
        self.pairs[half_points] += 1;
        self.llr = self.test.llr(&Sample::Pairs(self.pairs));
    }
}
