//! Ultimate text: cells `a1` to `i9`. A position is the grid, the side to move, and the small board
//! to play in (`a1` to `c3`, or `-` for any).

use super::{Boards, LINES, MARK_KEYS, Ultimate, place, step_at};
use crate::bits::Bits;
use crate::error::MoveFault;
use crate::game::{Game, Move, Side, Step};
use crate::grid::{Cell, Content, Grid, Symbols, check_alternation};
use crate::notation::{Dialect, GameInfo, Notation};
use crate::options::{OptionKind, OptionSpec, Options};

const SYMBOLS: &Symbols = &Symbols::CROSSES;

fn step_on(Cell { file, rank }: Cell) -> Step {
    step_at(rank / 3 * 3 + file / 3, rank % 3 * 3 + file % 3)
}

fn has_line(marks: u16) -> bool {
    LINES.iter().any(|line| line & !marks == 0)
}

fn whole_grid(boards: &Boards) -> Grid {
    Grid::of_pieces(9, 9, |side, cell| {
        let (board, cell) = place(step_on(cell));
        boards.marks[side as usize][board].has(cell)
    })
}

/// Works out which small boards are won and open from the marks.
fn close_boards(boards: &mut Boards) -> Result<(), String> {
    for board in 0..9 {
        let wins = boards.marks.map(|marks| has_line(marks[board]));
        if wins == [true, true] {
            return Err(format!("both sides have won small board {}", Cell::at(board as u32, 3)));
        }
        for (won, has_won) in boards.won.iter_mut().zip(wins) {
            *won |= u16::from(has_won) << board;
        }
        if wins.contains(&true) || boards.empty(board) == 0 {
            boards.open ^= 1 << board;
        }
    }
    Ok(())
}

impl Notation for Ultimate {
    const INFO: &'static GameInfo = &GameInfo {
        options: &[OptionSpec::new(
            "Rules",
            OptionKind::Combo(&["standard", "codingame"]),
            "standard",
        )],
        ..GameInfo::new("ultimate", "Ultimate Tic-Tac-Toe", ["X", "O"])
    };

    fn with_options(options: &Options) -> Ultimate {
        if options.text("Rules") == "codingame" { Ultimate::CodinGame } else { Ultimate::Standard }
    }

    fn parse_move(&self, _: &Boards, text: &str) -> Result<Move, MoveFault> {
        let cell = Cell::parse(text, 9, 9).ok_or(MoveFault::Syntax("e5, from a1 to i9"))?;
        Ok(Move::from_iter([step_on(cell)]))
    }

    fn move_text(&self, _: &Boards, steps: &[Step], _: Dialect) -> String {
        let (board, cell) = place(steps[0]);
        let (outer, inner) = (Cell::at(board as u32, 3), Cell::at(cell, 3));
        Cell { file: 3 * outer.file + inner.file, rank: 3 * outer.rank + inner.rank }.to_string()
    }

    fn parse_position(&self, text: &str) -> Result<Boards, String> {
        let (grid, mover) = Grid::parse_with_mover(text, 9, 9, SYMBOLS)?;
        let mut boards = Boards { mover, ..self.start() };
        for side in Side::BOTH {
            for step in grid.find(Content::Piece(side)).map(step_on) {
                let (board, cell) = place(step);
                boards.marks[side as usize][board] |= u16::bit(cell);
                boards.marks_key ^= MARK_KEYS[side as usize][usize::from(step.0)];
            }
        }
        check_alternation(boards.marks.map(|marks| marks.map(Bits::count).iter().sum()), mover)?;
        close_boards(&mut boards)?;
        if has_line(boards.won[mover as usize]) {
            return Err("the side to move has already won".to_owned());
        }
        boards.is_lost = has_line(boards.won[!mover as usize]);
        boards.allowed = match text.split_whitespace().nth(2) {
            Some("-") | None => boards.open,
            Some(field) => Cell::parse(field, 3, 3)
                .map(|board| u16::bit(board.index(3)))
                .filter(|board| board & boards.open != 0)
                .ok_or("the small board to play in must be an open one from a1 to c3, or -")?,
        };
        Ok(boards)
    }

    fn position_text(&self, boards: &Boards, _: Dialect) -> String {
        let text = whole_grid(boards).text_with_mover(SYMBOLS, boards.mover);
        if boards.allowed == boards.open {
            return text + " -";
        }
        format!("{text} {}", Cell::at(boards.allowed.first(), 3))
    }

    fn grid(&self, boards: &Boards) -> Option<Grid> {
        Some(whole_grid(boards))
    }

    /// Playable cells are dots, other empty cells are blank, and a won board is all its winner's.
    fn diagram(&self, boards: &Boards) -> String {
        let grid = whole_grid(boards);
        let letter = |cell| {
            let board = place(step_on(cell)).0 as u32;
            match grid.get(cell) {
                _ if boards.won[0].has(board) => "X",
                _ if boards.won[1].has(board) => "O",
                Content::Empty if !boards.allowed.has(board) => " ",
                _ => grid.letter(cell, SYMBOLS),
            }
        };
        let border = "   +-------+-------+-------+";
        let mut lines = vec![border.to_owned()];
        for rank in (0..9).rev() {
            let thirds = [0, 3, 6].map(|left| {
                [left, left + 1, left + 2].map(|file| letter(Cell { file, rank })).join(" ")
            });
            lines.push(format!("{:>2} | {} |", rank + 1, thirds.join(" | ")));
            if rank % 3 == 0 {
                lines.push(border.to_owned());
            }
        }
        lines.push("     a b c   d e f   g h i".to_owned());
        lines.join("\n")
    }
}
