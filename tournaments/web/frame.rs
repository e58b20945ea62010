//! One position as the page draws it, with everything that would take a rule to work out.

use std::collections::BTreeMap;

use ludus::bits::Bits;
use ludus::game::{Outcome, Side};
use ludus::games::go::{self, Go, Points};
use ludus::games::placement::Placement;
use ludus::games::ultimate::{self, Ultimate};
use ludus::games::{connect4::Connect4, delta, fanorona::Fanorona, kalah::Kalah, wari::Wari};
use ludus::grid::{Cell, Content, Grid};
use ludus::notation::Dialect;
use ludus::referee::Referee;
use serde::Serialize;

/// `types.js` describes the fields. Cells are numbered by file, then rank, then level.
#[derive(Default, Serialize)]
pub struct Frame {
    position: String,
    mover: usize,
    #[serde(rename = "move")]
    last_move: Option<String>,
    by: Option<usize>,
    outcome: Option<&'static str>,
    columns: u32,
    rows: u32,
    cells: String,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pits: Vec<u32>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    winning: Vec<u32>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    active: Vec<u32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    owners: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    counts: Option<[u32; 2]>,
    #[serde(skip_serializing_if = "Option::is_none")]
    tally: Option<[f64; 2]>,
}

/// A letter for each of `count` places: its side's number, or a dot.
fn letters(count: u32, holds: impl Fn(usize, u32) -> bool) -> String {
    let letter =
        |index| (0..2).find(|&side| holds(side, index)).map_or('.', |side| ['0', '1'][side]);
    (0..count).map(letter).collect()
}

impl Frame {
    /// `dead` is as in a line.
    pub fn of(referee: &dyn Referee, dead: &[String]) -> Frame {
        let last = referee.move_count().checked_sub(1);
        let (by, last_move) = last.map(|index| referee.played(index, Dialect::Standard)).unzip();
        let (outcome, tally) = final_count(referee, dead).unzip();
        let mut frame = Frame {
            position: referee.position_text(Dialect::Standard),
            mover: referee.mover() as usize,
            last_move,
            by: by.map(|side| side as usize),
            outcome: outcome.map(Outcome::name),
            tally: tally.flatten(),
            ..Frame::default()
        };
        if let Some(grid) = referee.grid() {
            frame.add_grid(&grid);
            frame.add_four(referee, &grid);
        }
        frame.add_pits(referee);
        frame.add_marks::<3, 1>(referee);
        frame.add_marks::<3, 3>(referee);
        frame.add_marks::<4, 1>(referee);
        frame.add_marks::<4, 4>(referee);
        frame.add_small_boards(referee);
        frame.add_territory(referee, dead);
        frame
    }

    fn add_grid(&mut self, grid: &Grid) {
        let letter = |index| match grid.get(Cell::at(index, grid.columns)) {
            Content::Empty => '.',
            Content::Piece(side) => ['0', '1'][side as usize],
            Content::Blocked => '#',
        };
        (self.columns, self.rows) = (grid.columns, grid.rows);
        self.cells = (0..grid.columns * grid.rows).map(letter).collect();
    }

    fn add_four(&mut self, referee: &dyn Referee, grid: &Grid) {
        if referee.record::<delta::Delta>().is_some() {
            let placed = |side| grid.find(Content::Piece(side)).count() as u32;
            self.counts = Some(Side::BOTH.map(|side| delta::STONES - placed(side)));
        } else if referee.record::<Connect4>().is_none() {
            return;
        }
        let Some(Outcome::Win(winner)) = referee.outcome() else { return };
        let stones: Vec<Cell> = grid.find(Content::Piece(winner)).collect();
        let four_from = |first: &Cell, (right, up): (i32, u32)| -> Option<Vec<u32>> {
            let stone = |along: u32| {
                let file = first.file.checked_add_signed(right * along as i32)?;
                let cell = Cell { file, rank: first.rank + up * along };
                stones.contains(&cell).then(|| cell.index(grid.columns))
            };
            (0..4).map(stone).collect()
        };
        let directions = [(1, 0), (0, 1), (1, 1), (-1, 1)];
        let four = stones.iter().find_map(|at| directions.iter().find_map(|&to| four_from(at, to)));
        self.winning = four.unwrap_or_default();
    }

    fn add_pits(&mut self, referee: &dyn Referee) {
        if referee.record::<Wari>().is_some() || referee.record::<Kalah>().is_some() {
            self.pits = self.position.split('-').filter_map(|seeds| seeds.parse().ok()).collect();
            (self.columns, self.rows) = (self.pits.len() as u32 / 2 - 1, 2);
        }
    }

    fn add_marks<const SIZE: u32, const LEVELS: u32>(&mut self, referee: &dyn Referee) {
        let Some(record) = referee.record::<Placement<SIZE, LEVELS>>() else { return };
        let marks = record.position();
        let by_side = record.mover().orient([marks.own, marks.other]);
        (self.columns, self.rows) = (SIZE, SIZE);
        self.cells = letters(SIZE * SIZE * LEVELS, |side, cell| by_side[side].has(cell));
        let set = record.game().shape().sets().iter().find(|&set| set & !marks.other == 0);
        self.winning = set.iter().flat_map(|set| set.cells()).collect();
    }

    fn add_small_boards(&mut self, referee: &dyn Referee) {
        let Some(record) = referee.record::<Ultimate>() else { return };
        let boards = record.position();
        self.owners = Some(letters(9, |side, board| boards.won[side].has(board)));
        let line =
            ultimate::LINES.iter().find(|&line| boards.won.iter().any(|won| line & !won == 0));
        self.winning = line.iter().flat_map(|line| line.cells()).collect();
        if self.outcome.is_none() {
            self.active = boards.allowed.cells().collect();
        }
    }

    fn add_territory(&mut self, referee: &dyn Referee, dead: &[String]) {
        let Some(record) = referee.record::<Go>() else { return };
        let (go, board) = (record.game(), record.position());
        self.counts = Some(Side::BOTH.map(|side| board.prisoners(side)));
        if self.outcome.is_some() {
            let owned = go.owned(board, dead_chains(go, board, dead));
            let point = |index| Cell::at(index, go.size()).index(go::STRIDE);
            self.owners = Some(letters(go.size().pow(2), |side, at| owned[side].has(point(at))));
        }
    }
}

fn dead_chains(go: &Go, board: &go::Board, clicked: &[String]) -> Points {
    let chains = clicked.iter().filter_map(|stone| go.parse_chains(board, stone).ok());
    chains.fold(Points::NONE, |dead, chain| (dead | chain) - (dead & chain))
}

/// One stone of each chain that `clicked` leaves dead.
pub fn dead_stones(referee: &dyn Referee, clicked: &[String]) -> Vec<String> {
    let finished = referee.record::<Go>().filter(|record| record.outcome().is_some());
    let Some(record) = finished else { return Vec::new() };
    let dead = dead_chains(record.game(), record.position(), clicked);
    let chains = Side::BOTH.map(|side| (dead & record.position().stones(side)).parts());
    chains.into_iter().flatten().filter_map(Points::first).map(go::vertex_text).collect()
}

/// The result of a finished game, and the sides' totals if it counts any.
pub fn final_count(referee: &dyn Referee, dead: &[String]) -> Option<(Outcome, Option<[f64; 2]>)> {
    let outcome = referee.outcome()?;
    let Some(record) = referee.record::<Go>() else { return Some((outcome, referee.tally())) };
    let (go, board) = (record.game(), record.position());
    let totals = go.score(board, dead_chains(go, board, dead));
    Some((Outcome::by_totals(totals), Some(totals)))
}

/// The legal moves.
#[derive(Serialize)]
pub struct Choices {
    legal: Vec<String>,
    /// The points that each capture of Fanorona empties.
    takes: BTreeMap<String, Vec<String>>,
}

impl Choices {
    pub fn of(referee: &dyn Referee) -> Choices {
        let mut takes = BTreeMap::new();
        if let Some(record) = referee.record::<Fanorona>() {
            record.for_each_legal_move(|steps, next| {
                let points = (record.position().other & !next.own).cells();
                let name =
                    |point| Cell::at(point, ludus::games::fanorona::lines::STRIDE).to_string();
                takes.insert(
                    referee.move_text(steps, Dialect::Standard),
                    points.map(name).collect(),
                );
            });
        }
        Choices { legal: referee.legal_texts(Dialect::Standard), takes }
    }
}
