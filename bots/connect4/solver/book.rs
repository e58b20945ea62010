//! The opening book for 7x6: a move that keeps the value, wherever the solver might be too slow.
//!
//! It covers either colour against every reply. An entry is a column, plus 16 times the verdict.

use std::collections::{BTreeMap, HashSet};
use std::path::Path;

use anyhow::{Context, Result, ensure};
use ludus::game::Move;
use ludus::games::connect4::{Connect4, Discs};
use ludus::limits::Limits;
use ludus::notation::single_step;
use ludus::record::Record;
use ludus::search::{Budget, Control, Searcher, Settings};
use ludus::solve::book::Book;
use ludus::solve::{Effort, Request, Solution, Solver, Verdict};

use super::{Connect4Solver, empty_cells};
use crate::NarrowestWords;

const BOOK: Book = Book(include_bytes!("../book.bin"));
/// What the solver does, from an empty table, in about a twentieth of a second.
const QUICK_NODES: u64 = 150_000;
/// A quick proof of a win covers every reply. One of a draw or a loss says nothing about how hard
/// it is to punish a mistake, so up to this many discs such positions are followed all the same.
const FOLLOWED_DISCS: i32 = 13;
/// The search that chooses among moves of equal value.
const CHOOSING_NODES: u64 = 100_000;

pub fn covers(game: &Connect4) -> bool {
    (game.columns(), game.rows()) == (7, 6)
}

/// A position's key in the book, and how its columns map to those of the image with that key.
fn key_of(game: &Connect4, discs: &Discs) -> (u64, impl Fn(u16) -> u16 + use<>) {
    let code = discs.own + discs.all();
    let (mirrored, last) = (game.mirrored(code), game.columns() as u16 - 1);
    (code.min(mirrored) as u64, move |column| if mirrored < code { last - column } else { column })
}

pub fn recall(record: &Record<Connect4>) -> Option<Solution> {
    let (game, discs) = (record.game(), record.position());
    let (key, turned) = key_of(game, discs);
    let entry = BOOK.get(key).filter(|_| covers(game))?;
    let (verdict, cells) = (Verdict::of_sign(i32::from(entry / 16) - 1), empty_cells(game, discs));
    let plies = if verdict == Verdict::Win { (cells - 1) | 1 } else { cells & !1 };
    Some(Solution {
        verdict,
        score: None,
        plies: Some(plies),
        best: single_step(turned(entry % 16).into()),
    })
}

pub fn build(
    solver: &mut Connect4Solver,
    game: &Connect4,
    file: &Path,
    effort: &Effort,
) -> Result<String> {
    ensure!(covers(game), "only 7x6 has a book");
    let in_play =
        Settings { hash_megabytes: Settings::default().hash_megabytes / 2, ..Settings::default() };
    let mut builder = Builder {
        solver,
        effort,
        fresh: Connect4Solver::default(),
        heuristic: NarrowestWords::default(),
        entries: BTreeMap::new(),
        seen: HashSet::new(),
    };
    builder.fresh.configure(&in_play)?;
    builder.heuristic.configure(&in_play)?;
    let mut record = Record::new(*game);
    builder.cover(&mut record)?;
    builder.cover_replies(&mut record)?;
    Book::write(&builder.entries, file)?;
    Ok(format!("{} entries, of {} positions examined", builder.entries.len(), builder.seen.len()))
}

struct Builder<'a> {
    solver: &'a mut Connect4Solver,
    effort: &'a Effort<'a>,
    /// A solver with the memory that play has by default.
    fresh: Connect4Solver,
    heuristic: NarrowestWords,
    entries: BTreeMap<u64, u16>,
    seen: HashSet<u64>,
}

fn within(nodes: u64) -> Control {
    Control::new(Limits { nodes: Some(nodes), ..Limits::default() })
}

impl Builder<'_> {
    fn cover(&mut self, record: &mut Record<Connect4>) -> Result<()> {
        let (key, turned) = key_of(record.game(), record.position());
        if record.outcome().is_some() || !self.seen.insert(key) {
            return Ok(());
        }
        let control = within(QUICK_NODES);
        let effort = Effort::new(&control, Budget { soft: None, hard: None }, None);
        self.fresh.new_game();
        let is_late = 42 - empty_cells(record.game(), record.position()) > FOLLOWED_DISCS;
        let quick = self.fresh.solve(record, Request::verdict(&effort));
        if quick.is_some_and(|quick| quick.verdict == Verdict::Win || is_late) {
            return Ok(());
        }
        self.heuristic.new_game();
        let preferred = self.heuristic.search(record, &within(CHOOSING_NODES), &mut |_| {}).best;
        let request = Request { preferred: Some(&preferred), ..Request::verdict(self.effort) };
        let Solution { verdict, best, .. } =
            self.solver.solve(record, request).context("the solver was stopped")?;
        self.entries.insert(key, turned(best[0].0) + 16 * verdict as u16);
        self.after(record, &best, Builder::cover_replies)
    }

    fn cover_replies(&mut self, record: &mut Record<Connect4>) -> Result<()> {
        record.legal_moves().iter().try_for_each(|reply| self.after(record, reply, Builder::cover))
    }

    fn after(
        &mut self,
        record: &mut Record<Connect4>,
        steps: &Move,
        work: fn(&mut Self, &mut Record<Connect4>) -> Result<()>,
    ) -> Result<()> {
        ensure!(record.play(steps), "the solver's move is illegal");
        work(self, record)?;
        record.undo();
        Ok(())
    }
}
