//! Proofs for the placement games.

use std::io;
use std::time::Duration;

use ludus::bits::Bits;
use ludus::cpu::{Cpu, CpuPath};
use ludus::game::{Game, Outcome, Side, Step};
use ludus::games::placement::{Marks, Placement};
use ludus::notation::Notation;
use ludus::on_cpu;
use ludus::record::Record;
use ludus::search::Settings;
use ludus::search::alphabeta::{AlphaBeta, Strategy};
use ludus::solve::proof::{Goal, Prover, Standing};
use ludus::solve::{Request, Solution, Solver};

use super::{PlacementStrategy, forcing, open_sets};

/// That the hero wins.
pub struct Victory<const SIZE: u32, const LEVELS: u32> {
    pub game: Placement<SIZE, LEVELS>,
    pub hero: Side,
    pub cpu: CpuPath,
    /// Chooses one of a position's symmetric images.
    pub canonical: fn(&Marks) -> Marks,
}

impl<const SIZE: u32, const LEVELS: u32> Victory<SIZE, LEVELS> {
    #[inline(always)]
    fn standing(&self, marks: &Marks) -> Standing {
        let (game, is_hero) = (self.game, self.game.mover(marks) == self.hero);
        let won = |by_hero: bool, plies| {
            if by_hero { Standing::Proven(plies) } else { Standing::Refuted }
        };
        if let Some(outcome) = game.outcome(marks) {
            return won(outcome == Outcome::Win(self.hero), 0);
        }
        if marks.own_threats != 0 {
            return won(is_hero, 1);
        }
        if marks.other_threats.has_several() {
            return won(!is_hero, 2);
        }
        let (hero, blocker) =
            if is_hero { (marks.own, marks.other) } else { (marks.other, marks.own) };
        let sets = open_sets(game.shape().sets(), hero, blocker).map(u32::from);
        let potential = sets[0] + 2 * sets[1] + 4 * sets[2] + 8 * sets[3];
        // Erdős and Selfridge: the blocker can keep the hero's expected number of sets from rising,
        // were the cells handed out by lot. Below one, the hero completes none.
        if potential << u32::from(is_hero) < 1 << SIZE {
            return Standing::Refuted;
        }
        if let Some(chain) = forcing::some_win(game, marks) {
            return won(is_hero, chain.plies.into());
        }
        if is_hero {
            return Standing::Open(6, 20);
        }
        // A move that threatens a chain leaves few replies, and so does a wealth of open sets.
        let threatens =
            marks.other_threats != 0 || forcing::some_win(game, &marks.passed()).is_some();
        let rival = open_sets(game.shape().sets(), blocker, hero).map(u32::from);
        let poverty = (30 + rival[1] + 4 * rival[2]).saturating_sub(sets[1] + 4 * sets[2]) / 2;
        Standing::Open(poverty + if threatens { 1 } else { 40 }, 1)
    }
}

impl<const SIZE: u32, const LEVELS: u32> Goal for Victory<SIZE, LEVELS> {
    type Game = Placement<SIZE, LEVELS>;

    const SUMS_NUMBERS: bool = true;
    const REMEMBERS_JUDGEMENTS: bool = true;

    fn game(&self) -> &Self::Game {
        &self.game
    }

    fn hero(&self) -> Side {
        self.hero
    }

    fn key(&self, marks: &Marks) -> u64 {
        self.game.key(&(self.canonical)(marks))
    }

    fn judge(&self, marks: &Marks) -> Standing {
        on_cpu!(self.cpu, |cpu| cpu.run(
            #[inline(always)]
            || self.standing(marks)
        ))
    }

    fn successors(&self, marks: &Marks, mut visit: impl FnMut(&Marks)) {
        let play = |step: Step| visit(&self.game.play(marks, step));
        PlacementStrategy::<SIZE, LEVELS>::candidates(&self.game, marks, play);
    }

    /// A threat leaves one reply and so looks easy to prove, but those that win have been tried.
    fn penalty(&self, marks: &Marks) -> u32 {
        let is_threatened = marks.other_threats != 0 && self.game.mover(marks) != self.hero;
        20 * u32::from(is_threatened)
    }
}

#[derive(Default)]
pub struct PlacementSolver<const SIZE: u32, const LEVELS: u32> {
    pub prover: Prover,
    pub settings: Settings,
}

impl<const SIZE: u32, const LEVELS: u32> PlacementSolver<SIZE, LEVELS> {
    pub fn solve_with(
        &mut self,
        canonical: fn(&Marks) -> Marks,
        likely_winner: Side,
        record: &Record<Placement<SIZE, LEVELS>>,
        request: Request,
    ) -> Option<Solution> {
        let (game, cpu) = (*record.game(), self.settings.cpu);
        self.prover.solve(
            |hero| Victory { game, hero, cpu, canonical },
            likely_winner,
            record,
            request,
        )
    }
}

impl<const SIZE: u32, const LEVELS: u32> Solver for PlacementSolver<SIZE, LEVELS>
where
    Placement<SIZE, LEVELS>: Notation<Position = Marks>,
{
    type Game = Placement<SIZE, LEVELS>;
    type Heuristic = AlphaBeta<PlacementStrategy<SIZE, LEVELS>>;

    fn configure(&mut self, settings: &Settings) -> io::Result<()> {
        self.prover.configure(settings).inspect(|()| self.settings = *settings)
    }

    fn new_game(&mut self) {
        self.prover.new_game();
    }

    /// The usual search reaches the end of the small games, and finds their shortest wins.
    fn expected_time(&self, _: &Record<Self::Game>) -> Option<Duration> {
        None
    }

    fn solve(&mut self, record: &Record<Self::Game>, request: Request) -> Option<Solution> {
        self.solve_with(|marks| *marks, record.mover(), record, request)
    }
}
