//! A depth-first search for the cheapest proof.
//!
//! To prove a loss, every move must be answered; to prove a win, one move must lead to a loss. Each
//! open question has a cost, the work that it still seems to need: a network's estimate at first,
//! then the sum over a loser's moves or the least over a winner's. As in df-pn, a line is followed
//! until it costs several times as much as the best alternative. Unlike there, a move of the loser's
//! that a count answers is never weighed or stored, and most are such.

mod favourites;
mod loss;
mod scouting;
mod sums;
mod win;

use ludus::simd::Cpu;
use ludus::solve::Effort;

use self::favourites::Favourites;
use self::loss::Threat;
pub use self::scouting::strata;
use self::win::{Candidate, Killers};
use super::counting::{is_outnumbered, simplified};
use super::filling::{Filler, Rooms};
use super::inputs::INPUTS;
use super::network::{BUILT_IN, Networks};
use super::position::{Position, Shot};
use super::squares::Word;
use super::table::{Aim, Known, Table};

/// The cost of what is false.
const NEVER: f32 = f32::INFINITY;
/// More than any estimate.
const NO_LIMIT: f32 = 1e30;
const NODES_PER_POLL: u64 = 512;
/// More than any game lasts.
const MAX_PLIES: usize = 128;

/// How far a question has got.
#[derive(Clone, Copy)]
struct Progress {
    /// Zero once it is proven.
    cost: f32,
    /// The moves that are answered in what is proven so far.
    size: f32,
}

/// What a search found out about its position.
#[derive(Clone)]
pub enum Finding {
    Win(Shot),
    Loss,
    /// A limit came first.
    Open {
        /// The moves that may win, the most promising first.
        ranking: Vec<Shot>,
        seems_lost: bool,
    },
}

/// One thread's search. Once its effort is spent, its methods give `None`.
pub struct Search<'a, W, C> {
    cpu: C,
    networks: &'static Networks,
    table: Table<'a>,
    filler: Filler<'a>,
    effort: &'a Effort<'a>,
    /// Those that the effort has not been told of.
    nodes: u64,
    /// Each is a stack, with a stretch for every node on the path.
    shots: Vec<Shot>,
    threats: Vec<Threat<W>>,
    candidates: Vec<Candidate>,
    /// Those of the moves that are being weighed.
    inputs: Vec<[f32; INPUTS]>,
    killers: Vec<Killers<W>>,
    favourites: Vec<Favourites<W>>,
    /// By ply, the move that last spoilt a proof of loss.
    spoilers: [Shot; MAX_PLIES],
    /// Whether a loss may be shown region by region, which a written proof cannot follow.
    pub adds_regions: bool,
}

impl<'a, W: Word, C: Cpu> Search<'a, W, C> {
    pub fn new(cpu: C, table: Table<'a>, rooms: &'a mut Rooms, effort: &'a Effort<'a>) -> Self {
        Search {
            cpu,
            networks: &BUILT_IN,
            table,
            filler: Filler::new(rooms, effort),
            effort,
            nodes: 0,
            shots: Vec::new(),
            threats: Vec::new(),
            candidates: Vec::new(),
            inputs: Vec::new(),
            killers: vec![Killers::default(); MAX_PLIES],
            favourites: vec![Favourites::default(); MAX_PLIES],
            spoilers: [Shot::SPARE; MAX_PLIES],
            adds_regions: false,
        }
    }

    /// Works on both a win and a loss, always on the one that seems cheaper. The position is not
    /// simplified, so a move is one on its board unless it has spare moves already.
    pub fn solve(&mut self, position: &Position<W>) -> Finding {
        self.threats.clear();
        self.candidates.clear();
        self.shots = position.distinct_shots();
        if let Some(shot) = self.counted_win(position, 0, 0) {
            return Finding::Win(shot);
        }
        let escapes = self.weigh_shots(position, 0);
        let mut siege = self.new_siege(0, 0);
        (siege.escape, siege.escapes) = (0.0, Some(escapes.clone()));
        let known = self.besiege(position, &mut siege, NO_LIMIT, 1.0, 0);
        self.effort.spend(std::mem::take(&mut self.nodes));
        match known {
            Some(Known::Win(shot, _)) => Finding::Win(shot),
            Some(Known::Loss(_)) => Finding::Loss,
            _ => {
                let candidates = &mut self.candidates[escapes];
                candidates.sort_by(|a, b| a.cost.total_cmp(&b.cost));
                let seems_lost = siege.whole_cost() < candidates[0].cost;
                Finding::Open { ranking: candidates.iter().map(|it| it.shot).collect(), seems_lost }
            }
        }
    }

    /// The move of a position that has been proven won, which is found again if it is forgotten.
    pub fn winning_shot(&mut self, position: &Position<W>) -> Option<Shot> {
        let key = position.key();
        self.table.prefetch(key);
        self.shots.clear();
        self.cpu.run(
            #[inline(always)]
            || position.list_shots(&mut self.shots),
        );
        self.counted_win(position, 0, 0).or_else(|| {
            if let Known::Win(shot, _) = self.table.probe(key, position.spare, Aim::Win) {
                return Some(shot);
            }
            self.candidates.clear();
            let candidates = self.weigh_shots(position, 0);
            let (progress, shot) = self.choose(position, candidates, NO_LIMIT, 0)?;
            (progress.cost == 0.0).then_some(shot)
        })
    }

    // These three are long, and are compiled once for all the places that are not the hottest.

    fn simplified(&mut self, position: &Position<W>) -> Position<W> {
        self.cpu.run(
            #[inline(always)]
            || simplified(position, &mut self.filler),
        )
    }

    fn is_outnumbered(&mut self, position: &Position<W>) -> bool {
        self.cpu.run(
            #[inline(always)]
            || is_outnumbered(position, &mut self.filler),
        )
    }

    fn cost_of_loss(&self, position: &Position<W>) -> f32 {
        self.cpu.run(
            #[inline(always)]
            || self.networks.small.estimate(position).cost(),
        )
    }

    #[inline(always)]
    fn poll(&mut self) -> Option<()> {
        let is_due = self.nodes >= NODES_PER_POLL;
        let is_over = is_due
            && (self.effort.spend(std::mem::take(&mut self.nodes)) || self.table.is_abandoned());
        (!is_over).then_some(())
    }
}
