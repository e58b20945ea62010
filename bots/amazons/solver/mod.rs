//! Solving Amazons: counts of sure moves decide what they can, and a search does the rest.

mod counting;
mod filling;
mod inputs;
mod network;
mod patterns;
mod position;
mod search;
mod squares;
mod table;
mod training;
mod walled_off;

use std::io;
use std::sync::OnceLock;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use ludus::game::GameState;
use ludus::game::bits::Bits;
use ludus::games::amazons::Amazons;
use ludus::on_cpu;
use ludus::parallel::with_helpers;
use ludus::search::Settings;
use ludus::search::memory::Memory;
use ludus::simd::Cpu;
use ludus::solve::{Effort, Request, Solution, Solver, Verdict};

pub use self::filling::Rooms;
use self::network::BUILT_IN;
pub use self::position::{Position, Shot};
pub use self::search::{Finding, Search};
pub use self::squares::{Word, is_narrow};
pub use self::table::Table;
pub use self::training::fit_solver;

/// With more contested squares, no network is even asked how long a proof would take.
const MAX_CONTESTED: u32 = 50;
/// What a unit of the small network's cost takes on the largest board.
const SECONDS_PER_COST: f32 = 2e-6;

/// Searches a position with one thread for each of `rooms`.
pub fn solve_together<W: Word, C: Cpu>(
    cpu: C,
    table: Table,
    rooms: &mut [Rooms],
    position: &Position<W>,
    effort: &Effort,
    adds_regions: bool,
) -> Finding {
    let (is_over, decided) = (AtomicBool::new(false), OnceLock::new());
    let work = |rooms: &mut Rooms| {
        let mut search = Search::new(cpu, table.until(&is_over), rooms, effort);
        search.adds_regions = adds_regions;
        let found = search.solve(position);
        if !matches!(found, Finding::Open { .. }) {
            decided.get_or_init(|| found.clone());
        }
        is_over.store(true, Relaxed);
        found
    };
    let (own, others) = rooms.split_first_mut().expect("there is a thread");
    let found = with_helpers(others.iter_mut(), |rooms| drop(work(rooms)), || work(own));
    decided.into_inner().unwrap_or(found)
}

#[derive(Default)]
pub struct AmazonsSolver {
    settings: Settings,
    memory: Option<Memory>,
    /// One for each thread. There are none until the first search of a game.
    rooms: Vec<Rooms>,
}

impl AmazonsSolver {
    fn search<W: Word>(
        &mut self,
        state: &GameState<Amazons>,
        request: Request,
    ) -> Option<Solution> {
        let table = Table::new(self.memory.as_mut().expect("a solver is configured before use"));
        let mut solve = |position: Position<W>| {
            on_cpu!(self.settings.cpu, |cpu| {
                solve_together(cpu, table, &mut self.rooms, &position, request.effort, true)
            })
        };
        let position = Position::<W>::of(state.position());
        let plies = Some((position.own | position.other).flood(position.empty).count() as i32);
        let solution = |verdict, best| Some(Solution { verdict, score: None, plies, best });
        let shots = position.shots();
        let preferred = shots.iter().find(|it| Some(&it.to_move::<W>()) == request.preferred);
        if let Some(&shot) = preferred {
            match solve(position.after(shot)) {
                Finding::Loss => return solution(Verdict::Win, shot.to_move::<W>()),
                Finding::Win(_) => {}
                Finding::Open { .. } => return None,
            }
        }
        match solve(position) {
            Finding::Win(shot) => solution(Verdict::Win, shot.to_move::<W>()),
            Finding::Loss => solution(Verdict::Loss, preferred.or(shots.first())?.to_move::<W>()),
            Finding::Open { .. } => None,
        }
    }
}

impl Solver for AmazonsSolver {
    type Game = Amazons;

    fn configure(&mut self, settings: &Settings) -> io::Result<()> {
        if self.memory.as_ref().map(Memory::megabytes) != Some(settings.hash_megabytes) {
            self.memory = Some(Memory::new(settings.hash_megabytes)?);
        }
        self.settings = *settings;
        Ok(())
    }

    fn new_game(&mut self) {
        if !std::mem::take(&mut self.rooms).is_empty() {
            self.memory.iter_mut().for_each(Memory::clear);
        }
    }

    fn expected_time(&self, state: &GameState<Amazons>) -> Option<Duration> {
        let position = Position::<u128>::of(state.position());
        match position.contested().count() {
            0 => return Some(Duration::ZERO),
            1..=MAX_CONTESTED => {}
            _ => return None,
        }
        // A position that seems lost may still have a cheap win.
        let cost_of_loss = |position| BUILT_IN.small.estimate(&position).cost();
        let wins = position.shots().into_iter().map(|shot| cost_of_loss(position.after(shot)));
        let cost = wins.fold(cost_of_loss(position), f32::min);
        Some(Duration::from_secs_f32((cost * SECONDS_PER_COST).min(1e9)))
    }

    fn solve(&mut self, state: &GameState<Amazons>, request: Request) -> Option<Solution> {
        self.rooms.resize_with(self.settings.threads, Rooms::default);
        if let Some(solution) = walled_off::count_out(state.position(), &mut self.rooms[0], request)
        {
            Some(solution)
        } else if is_narrow(*state.game()) {
            self.search::<u64>(state, request)
        } else {
            self.search::<u128>(state, request)
        }
    }
}

#[cfg(test)]
mod tests;
