//! Connect Four text: a move is a column's number or letter, or the cell that the disc lands on.

use super::{Connect4, Discs};
use crate::bits::{Bits, has_four};
use crate::error::MoveFault;
use crate::game::{Game, Move, Side, Step};
use crate::grid::{Cell, Content, Grid, Symbols, check_alternation};
use crate::notation::{Dialect, GameInfo, Notation, single_step};
use crate::options::{OptionKind, OptionSpec, Options};

const SIZES: &[&str] = &[
    "4x4", "4x5", "4x6", "4x7", "4x8", "4x9", "5x4", "5x5", "5x6", "5x7", "5x8", "5x9", "6x4",
    "6x5", "6x6", "6x7", "6x8", "6x9", "7x4", "7x5", "7x6", "7x7", "7x8", "7x9", "8x4", "8x5",
    "8x6", "8x7", "8x8", "8x9", "9x4", "9x5", "9x6", "9x7", "9x8", "9x9",
];

impl Connect4 {
    fn index(&self, cell: Cell) -> u32 {
        cell.file * self.stride() + cell.rank
    }

    fn landing(&self, discs: &Discs, file: u32) -> Cell {
        Cell { file, rank: (discs.all() & self.column(file)).count() }
    }

    fn board(&self, discs: &Discs) -> Grid {
        let by_side = self.mover(discs).orient([discs.own, discs.other]);
        Grid::of_pieces(self.columns, self.rows, |side, cell| {
            by_side[side as usize].has(self.index(cell))
        })
    }
}

impl Notation for Connect4 {
    const INFO: &'static GameInfo = &GameInfo {
        options: &[OptionSpec::new("Size", OptionKind::Combo(SIZES), "7x6")],
        joins_moves: true,
        uci_variant: Some("cfour"),
        ..GameInfo::new("connect4", "Connect Four", ["X", "O"])
    };

    fn with_options(options: &Options) -> Connect4 {
        let size = options.text("Size").as_bytes();
        Connect4::new((size[0] - b'0').into(), (size[2] - b'0').into())
    }

    fn parse_move(&self, discs: &Discs, text: &str) -> Result<Move, MoveFault> {
        match *text.as_bytes() {
            [digit @ b'1'..=b'9'] => Ok(single_step((digit - b'1').into())),
            [letter @ (b'a'..=b'i' | b'A'..=b'I')] => {
                Ok(single_step((letter.to_ascii_lowercase() - b'a').into()))
            }
            _ => match Cell::parse(text, self.columns, self.rows) {
                Some(cell) if cell == self.landing(discs, cell.file) => Ok(single_step(cell.file)),
                Some(_) => Err(MoveFault::Illegal),
                None => Err(MoveFault::Syntax("4, d, d1 or P@d1")),
            },
        }
    }

    fn move_text(&self, discs: &Discs, steps: &[Step], dialect: Dialect) -> String {
        let column = u32::from(steps[0].0);
        match dialect {
            Dialect::Cutechess => format!("P@{}", self.landing(discs, column)),
            Dialect::Cell => self.landing(discs, column).to_string(),
            _ => (column + 1).to_string(),
        }
    }

    fn parse_position(&self, text: &str) -> Result<Discs, String> {
        let (grid, mover) =
            Grid::parse_with_mover(text, self.columns, self.rows, &Symbols::CROSSES)?;
        let by_side = Side::BOTH.map(|side| {
            grid.find(Content::Piece(side)).map(|cell| u128::bit(self.index(cell))).sum::<u128>()
        });
        check_alternation(by_side.map(Bits::count), mover)?;
        let [own, other] = mover.orient(by_side);
        let discs = Discs { own, other };
        if discs.all() & !(discs.all() << 1 | self.bottom_row) != 0 {
            return Err("a disc has an empty cell below it".to_owned());
        }
        if has_four(own, self.directions()) {
            return Err("the side to move already has four in a row".to_owned());
        }
        Ok(discs)
    }

    fn position_text(&self, discs: &Discs, dialect: Dialect) -> String {
        match dialect {
            Dialect::Cutechess => self.board(discs).cutechess_text(self.mover(discs)),
            _ => self.board(discs).text_with_mover(&Symbols::CROSSES, self.mover(discs)),
        }
    }

    fn grid(&self, discs: &Discs) -> Option<Grid> {
        Some(self.board(discs))
    }

    fn diagram(&self, discs: &Discs) -> String {
        self.board(discs).draw_with_files(&Symbols::CROSSES, "123456789")
    }
}
