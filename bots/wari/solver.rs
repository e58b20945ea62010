//! Solving Wari. A value is proven when each side can force its share of it: without any cycle
//! under Abapa, and with the table's exact values under Awari.

use std::io;
use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use ludus::cpu::Portable;
use ludus::game::{Game, Side};
use ludus::games::mancala::Board;
use ludus::games::wari::{SEEDS, Wari};
use ludus::options::OptionSpec;
use ludus::record::Record;
use ludus::search::Settings;
use ludus::search::alphabeta::{AlphaBeta, Strategy};
use ludus::solve::proof::{Goal, Prover, Standing};
use ludus::solve::{Effort, Request, Solution, Solver, TABLE_PATH, Tool, Verdict};

use crate::mancala::index::seeds_in_play;
use crate::mancala::table::{Recipe, banked_lead, row_lead};
use crate::strategy::WariStrategy;
use crate::tables::{Entry, WariTable};

/// That the hero ends at least `lead` seeds ahead.
struct Ahead<'a> {
    game: Wari,
    hero: Side,
    lead: i32,
    table: &'a WariTable,
    /// The table knows nothing of the game's past, which ends at the next capture.
    root_seeds: u32,
}

impl Goal for Ahead<'_> {
    type Game = Wari;

    const SUMS_NUMBERS: bool = false;
    const REMEMBERS_JUDGEMENTS: bool = false;

    fn game(&self) -> &Wari {
        &self.game
    }

    fn hero(&self) -> Side {
        self.hero
    }

    fn key(&self, board: &Board) -> u64 {
        self.game.key(board) ^ ludus::hashing::mix(7 * self.lead as u64)
    }

    fn judge(&self, board: &Board) -> Standing {
        let (is_hero, seeds) = (board.mover == self.hero, seeds_in_play(board));
        let for_hero = |value: i32| if is_hero { value } else { -value };
        let needed = self.lead - for_hero(banked_lead(board));
        let settled = |is_met| if is_met { Standing::Proven(0) } else { Standing::Refuted };
        if self.game.outcome(board).is_some() {
            return settled(for_hero(row_lead(board)) >= needed);
        }
        if needed <= -(seeds as i32) || needed > seeds as i32 {
            return settled(needed <= 0);
        }
        let Some(entry) = Entry::of(self.table, board) else {
            let estimate = for_hero(WariStrategy::evaluate(Portable, &self.game, board));
            let effort = |against: i32| 1 + against.max(0) as u32 / 50 + (seeds - self.table.seeds);
            return Standing::Open(effort(600 - estimate), effort(600 + estimate));
        };
        let spare = entry.proven(self.game, board)[usize::from(!is_hero)] - needed;
        let survives_cycles = self.game == Wari::Awari && needed <= 0;
        if spare < 0 || seeds < self.root_seeds || survives_cycles {
            return settled(spare >= 0);
        }
        Standing::Open(1 + SEEDS / (2 + spare as u32), SEEDS)
    }
}

#[derive(Default)]
pub struct WariSolver {
    prover: Prover,
    table: Option<Arc<WariTable>>,
}

impl Solver for WariSolver {
    type Game = Wari;
    type Heuristic = AlphaBeta<WariStrategy>;

    const OPTIONS: &[OptionSpec] = &[TABLE_PATH];
    const TOOLS: &[&str] = &["tables"];

    fn configure(&mut self, settings: &Settings) -> io::Result<()> {
        self.prover.configure(settings)
    }

    fn new_game(&mut self) {
        self.prover.new_game();
    }

    fn prepare(
        &mut self,
        game: &Wari,
        folder: &Path,
        heuristic: &mut Self::Heuristic,
    ) -> io::Result<()> {
        let (table, opened) = game.load(folder);
        self.table = Some(Arc::new(table));
        heuristic.strategy.table.clone_from(&self.table);
        opened
    }

    /// Where the table promises a win or a draw, a proof shows the way to it.
    fn expected_time(&self, record: &Record<Wari>) -> Option<Duration> {
        let (board, lead) = (record.position(), banked_lead(record.position()));
        let [own, other] = Entry::of(self.table.as_ref()?, board)?.proven(*record.game(), board);
        (lead + own > 0 || lead + own == 0 && own == -other).then_some(Duration::ZERO)
    }

    fn solve(&mut self, record: &Record<Wari>, request: Request) -> Option<Solution> {
        let (game, board, table) = (*record.game(), record.position(), self.table.as_deref()?);
        let mut prove = |hero, lead| {
            let goal = Ahead { game, hero, lead, table, root_seeds: seeds_in_play(board) };
            let finding = self.prover.prove(&goal, record, request)?;
            Some(finding.plies.map(|_| finding.best))
        };
        let solution = |verdict, best| Some(Solution { verdict, score: None, plies: None, best });
        let is_ahead =
            table.get(board).is_some() || WariStrategy::evaluate(Portable, &game, board) > 0;
        for hero in if is_ahead { [board.mover, !board.mover] } else { [!board.mover, board.mover] }
        {
            if let Some(best) = prove(hero, 1)? {
                return solution(
                    if hero == board.mover { Verdict::Win } else { Verdict::Loss },
                    best,
                );
            }
        }
        prove(!board.mover, 0)??;
        solution(Verdict::Draw, prove(board.mover, 0)??)
    }

    fn run_tool(&mut self, game: &Wari, tool: Tool, effort: &Effort) -> anyhow::Result<String> {
        let Tool::Tables(folder, seeds) = tool else { unreachable!("tables are the only tool") };
        game.write(folder, seeds, effort)
    }
}
