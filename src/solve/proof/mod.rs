//! Proofs that one side, the hero, can force a goal, in games that may repeat.

mod search;
mod table;

use std::collections::{HashMap, HashSet};
use std::io;

use super::{Effort, Request, Solution, Verdict};
use crate::game::{Game, Move, Side, Step, for_each_move};
use crate::record::Record;
use crate::search::Settings;
use search::{Search, UNSOUND};
pub use table::Standing;
use table::{ENDLESS, Table};

/// The position type of a goal's game.
pub type PositionOf<G> = <<G as Goal>::Game as Game>::Position;

/// What a bot tells the proof search. An ending by repetition always counts against the hero.
pub trait Goal {
    /// The game that it knows.
    type Game: Game;

    /// Whether a side that needs every child adds up their numbers. Where lines often meet again,
    /// that counts the same work many times, and the largest number is a better guide.
    const SUMS_NUMBERS: bool;
    /// Whether [`Goal::judge`] costs more than a place in the table.
    const REMEMBERS_JUDGEMENTS: bool;

    /// The rules.
    fn game(&self) -> &Self::Game;

    /// The side that must reach the goal.
    fn hero(&self) -> Side;

    /// A hash that is equal only where the hero stands equally, under this same goal.
    fn key(&self, position: &PositionOf<Self>) -> u64 {
        self.game().key(position)
    }

    /// The standing without search. A finished game must not be left open.
    fn judge(&self, position: &PositionOf<Self>) -> Standing;

    /// Visits the positions after the moves of an open position, of which one is a best move.
    fn successors(&self, position: &PositionOf<Self>, mut visit: impl FnMut(&PositionOf<Self>)) {
        for_each_move(self.game(), position, &mut |_, next| visit(next));
    }

    /// What to add to a position's proof number, however far it has been searched.
    fn penalty(&self, _position: &PositionOf<Self>) -> u32 {
        0
    }
}

/// The answer to whether the hero can force its goal.
pub struct Finding {
    /// The most plies that it needs, if it can.
    pub plies: Option<u32>,
    /// The move that shows it, or else the one that resists longest.
    pub best: Move,
}

/// The last proof, while play may be following it.
struct Trail {
    hero: Side,
    start_key: u64,
    move_count: usize,
    plies: u32,
}

/// The memory of the proof search, which has one thread.
#[derive(Default)]
pub struct Prover {
    table: Option<Table>,
    /// The positions that repetition forbade when the table was last used.
    forbidden: HashSet<u64>,
    trail: Option<Trail>,
}

impl Prover {
    /// See [`crate::search::Searcher::configure`].
    pub fn configure(&mut self, settings: &Settings) -> io::Result<()> {
        if self.table.as_ref().map(Table::megabytes) != Some(settings.hash_megabytes) {
            self.table = Some(Table::new(settings.hash_megabytes)?);
        }
        Ok(())
    }

    /// Forgets earlier searches.
    pub fn new_game(&mut self) {
        self.table.iter_mut().for_each(Table::forget_all);
        self.trail = None;
    }

    /// The solution of a game that is drawn unless a side can force the win that `goal_of` gives.
    /// The side `first` is tried first.
    pub fn solve<G: Goal>(
        &mut self,
        goal_of: impl Fn(Side) -> G,
        first: Side,
        record: &Record<G::Game>,
        request: Request,
    ) -> Option<Solution> {
        let first = self.trail.as_ref().map_or(first, |trail| trail.hero);
        let mut holding = None;
        for hero in [first, !first] {
            let Finding { plies, best } = self.prove(&goal_of(hero), record, request)?;
            let is_mover = hero == record.mover();
            if let Some(plies) = plies {
                let verdict = if is_mover { Verdict::Win } else { Verdict::Loss };
                return Some(Solution { verdict, score: None, plies: Some(plies as i32), best });
            }
            holding = holding.or((!is_mover).then_some(best));
        }
        Some(Solution { verdict: Verdict::Draw, score: None, plies: None, best: holding? })
    }

    /// Whether the hero can force its goal, unless a limit comes first.
    pub fn prove<G: Goal>(
        &mut self,
        goal: &G,
        record: &Record<G::Game>,
        request: Request,
    ) -> Option<Finding> {
        let forbidden = forbidden_keys(record);
        let trail = self.trail.take().filter(|trail| {
            let start = record.positions().get(trail.move_count);
            trail.hero == goal.hero()
                && start.is_some_and(|it| goal.game().key(it) == trail.start_key)
        });
        // A stored proof may pass through a position that is now forbidden. One that is shorter
        // than the proof being followed cannot, since the positions played had longer ones.
        let mut finding = None;
        if forbidden != self.forbidden {
            self.forbidden = forbidden;
            if let Some(trail) = trail {
                let found = self.search(goal, record, request)?;
                finding = found.plies.is_some_and(|plies| plies < trail.plies).then_some(found);
            }
            if finding.is_none() {
                self.new_game();
            }
        }
        let finding = finding.or_else(|| self.search(goal, record, request))?;
        self.trail = finding.plies.map(|plies| Trail {
            hero: goal.hero(),
            start_key: goal.game().key(record.position()),
            move_count: record.moves().len(),
            plies,
        });
        Some(finding)
    }

    /// The first step of a proof for a hero who is to move, in a position without a past.
    pub fn winning_step<G: Goal>(
        &mut self,
        goal: &G,
        position: &PositionOf<G>,
        effort: &Effort,
    ) -> Option<Step> {
        let record = Record::from_position(goal.game().clone(), *position);
        let finding = self.prove(goal, &record, Request::verdict(effort))?;
        finding.plies.map(|_| finding.best[0])
    }

    fn search<G: Goal>(
        &mut self,
        goal: &G,
        record: &Record<G::Game>,
        Request { effort, preferred, .. }: Request,
    ) -> Option<Finding> {
        let mut moves = Vec::new();
        record.for_each_legal_move(|steps, next| moves.push((steps.clone(), *next)));
        moves.sort_by_key(|(steps, _)| Some(steps) != preferred);
        let mut search = Search {
            goal,
            table: self.table.as_mut().expect("a solver is configured before use"),
            effort,
            forbidden: &self.forbidden,
            path: vec![goal.game().key(record.position())],
            children: Vec::new(),
            nodes: 0,
        };
        for (_, next) in &moves {
            search.add_child(next, 0);
        }
        let is_hero = record.mover() == goal.hero();
        let (standing, relies_on) = search.develop(0, is_hero, (ENDLESS, ENDLESS));
        let children = search.children.iter();
        let (plies, child) = match standing {
            Standing::Proven(plies) => {
                (Some(plies), children.clone().find(|child| child.plies() == Some(plies - 1)))
            }
            Standing::Refuted if relies_on != UNSOUND => {
                let mut sound = children.filter(|child| child.relies_on != UNSOUND);
                (None, sound.find(|child| child.standing == Standing::Refuted))
            }
            _ => return None,
        };
        let position = child?.position;
        let (best, _) = moves.into_iter().find(|(_, next)| *next == position)?;
        Some(Finding { plies, best })
    }
}

/// The earlier positions whose next occurrence ends the game.
fn forbidden_keys<G: Game>(record: &Record<G>) -> HashSet<u64> {
    let Some(ending) = record.game().ending_occurrence() else { return HashSet::new() };
    let mut counts: HashMap<u64, u8> = HashMap::new();
    for position in &record.positions()[..record.moves().len()] {
        *counts.entry(record.game().key(position)).or_default() += 1;
    }
    counts.into_iter().filter(|&(_, count)| count + 1 >= ending).map(|(key, _)| key).collect()
}
