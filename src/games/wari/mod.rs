//! Wari (Oware), under the Abapa rules of tournaments, the Awari rules of the Computer Olympiad, or
//! `CodinGame`'s.
//!
//! They differ in the grand slam, a move that would take every enemy seed, and in how they end a
//! game that goes round in circles.

mod codingame;

use crate::game::{
    Dialect, Game, GameInfo, Grid, Move, MoveFault, Notation, OptionKind, OptionSpec, Options,
    Outcome, Side, Snapshot, Step,
};
use crate::games::mancala::{
    Board, Landing, PITS, Route, Row, SowingTable, notation, sowing_table, visit_pits,
};

/// The seeds in a game.
pub const SEEDS: u32 = 48;

/// The moves of each side after which `CodinGame` ends a game.
const MAX_MOVES: u32 = 100;

static SOWINGS: SowingTable = sowing_table(PITS as u8, Route::SkippingOrigin);

/// The rules of Wari.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Wari {
    /// A grand slam takes nothing; the first repeat ends the game, and each side takes its row.
    Abapa,
    /// A grand slam needs every move to be one; a third occurrence splits the seeds in play.
    Awari,
    /// A grand slam takes nothing; positions may repeat, and after 200 plies the stores decide.
    CodinGame,
}

impl Wari {
    /// The plies until the game must end, under rules that limit them.
    #[inline(always)]
    pub fn plies_left(self, board: &Board) -> Option<u32> {
        (self == Wari::CodinGame).then(|| 2 * MAX_MOVES - board.plies())
    }

    /// What p1 and p2 have at the end.
    #[inline(always)]
    fn totals(board: &Board) -> [u32; 2] {
        if board.own.moves() == MAX_MOVES { board.stores() } else { board.raked_totals() }
    }

    /// Takes what the last seed of a sowing wins, even if that is every enemy seed.
    #[inline(always)]
    fn capture(sown: Board, last: Landing) -> Board {
        let taken = Wari::taken(sown.other, last);
        let own = sown.own.banking(taken.seeds_in_play());
        Board { own, other: Row(sown.other.0 ^ taken.0), ..sown }
    }

    /// The run of twos and threes that ends where the last seed fell. It has no branch, since a
    /// network asks about every pit.
    #[inline(always)]
    fn taken(row: Row, last: Landing) -> Row {
        let reached = (last.other << 8).saturating_sub(1);
        let safe = (row.0 ^ (2 * Row::EACH_PIT)) & !Row::EACH_PIT & reached;
        let shielded_bits = (u64::BITS - safe.leading_zeros() + 7) & !7;
        Row(row.0 & reached & (u64::MAX << shielded_bits))
    }

    /// The seeds that sowing a pit would capture, before any rule on grand slams.
    #[inline(always)]
    pub fn haul(board: &Board, pit: u32) -> u32 {
        let (sown, last) = board.sown(&SOWINGS, pit);
        Wari::taken(sown.other, last).seeds_in_play()
    }

    /// The opposing row, with a seed only where the last from a pit falls, if it falls there.
    #[inline(always)]
    pub fn landing(board: &Board, pit: u32) -> Row {
        Row(board.sown(&SOWINGS, pit).1.other)
    }

    /// The pits that may be sown, before any rule on grand slams.
    #[inline(always)]
    fn playable(board: &Board) -> u64 {
        let least = if board.other.pits() == 0 { Row::TO_LEAVE } else { Row::EACH_PIT };
        board.own.pits_with_at_least(least)
    }

    #[inline(always)]
    fn grand_slams(board: &Board, pits: u64) -> u64 {
        let mut slams = 0;
        visit_pits(pits, |step| {
            let (sown, last) = board.sown(&SOWINGS, step.0.into());
            slams |= u64::from(Wari::capture(sown, last).other.pits() == 0) << (8 * step.0 + 7);
        });
        slams
    }
}

impl Game for Wari {
    type Position = Board;
    const MAX_STEPS: usize = PITS as usize;

    #[inline(always)]
    fn ending_occurrence(&self) -> Option<u8> {
        match self {
            Wari::Abapa => Some(2),
            Wari::Awari => Some(3),
            Wari::CodinGame => None,
        }
    }

    fn start(&self) -> Board {
        Board::filled(PITS, SEEDS / 2 / PITS)
    }

    #[inline(always)]
    fn mover(&self, board: &Board) -> Side {
        board.mover
    }

    #[inline(always)]
    fn steps(&self, board: &Board, visit: impl FnMut(Step)) {
        let mut pits = Wari::playable(board);
        if *self == Wari::Awari {
            let slams = Wari::grand_slams(board, pits);
            if slams != pits {
                pits &= !slams;
            }
        }
        visit_pits(pits, visit);
    }

    #[inline(always)]
    fn play(&self, board: &Board, step: Step) -> Board {
        let (sown, last) = board.sown(&SOWINGS, step.0.into());
        let captured = Wari::capture(sown, last);
        let is_void = captured.other.pits() == 0 && *self != Wari::Awari;
        let next = if is_void { sown } else { captured };
        Board { own: next.own.with_moves((*self == Wari::CodinGame).into()), ..next }.passed_on()
    }

    #[inline(always)]
    fn outcome(&self, board: &Board) -> Option<Outcome> {
        let is_over = board.own.store().max(board.other.store()) > SEEDS / 2
            || Wari::playable(board) == 0
            || board.own.moves() == MAX_MOVES;
        is_over.then(|| Outcome::by_totals(Wari::totals(board)))
    }

    #[inline(always)]
    fn key(&self, board: &Board) -> u64 {
        board.key()
    }

    fn repetition_outcome(&self, board: &Board) -> Outcome {
        self.tally(board).map_or(Outcome::Draw, Outcome::by_totals)
    }

    fn tally(&self, board: &Board) -> Option<[f64; 2]> {
        if *self == Wari::Abapa || self.outcome(board).is_some() {
            return Some(Wari::totals(board).map(f64::from));
        }
        if *self == Wari::CodinGame {
            return Some(board.stores().map(f64::from));
        }
        let share = f64::from(board.own.seeds_in_play() + board.other.seeds_in_play()) / 2.0;
        Some(board.mover.orient([board.own, board.other]).map(|row| f64::from(row.store()) + share))
    }
}

const RULES: &str = "\
    Lift one of your pits and sow its seeds anticlockwise, one to a pit, skipping the pit that \
    you lifted.\n\
    If the last seed makes 2 or 3 in an enemy pit, take them, and the unbroken run of 2s and 3s \
    before it.\n\
    You must feed an empty enemy row if you can. A move that would take every enemy seed takes \
    nothing, or under Awari is allowed only when there is no other.\n\
    More than 24 seeds win. The game also ends when a side cannot move or a position is \
    repeated, and the seeds that are left are then shared out. Under CodinGame's rules \
    positions may repeat, and after 100 moves each the seeds that were taken decide.";

impl Notation for Wari {
    const INFO: &'static GameInfo = &GameInfo {
        rules: RULES,
        options: &[OptionSpec::new(
            "Rules",
            OptionKind::Combo(&["abapa", "awari", "codingame"]),
            "abapa",
        )],
        arena: Some(&codingame::ARENA),
        joins_moves: true,
        uci_dialect: Dialect::Joined,
        ..GameInfo::new("wari", "Wari", notation::SIDES)
    };

    fn with_options(options: &Options) -> Wari {
        match options.text("Rules") {
            "awari" => Wari::Awari,
            "codingame" => Wari::CodinGame,
            _ => Wari::Abapa,
        }
    }

    fn parse_move(&self, board: &Board, text: &str) -> Result<Move, MoveFault> {
        notation::parse_move(board, PITS, text)
    }

    fn move_text(&self, board: &Board, steps: &[Step], dialect: Dialect) -> String {
        let pit = notation::move_text(board, PITS, steps[0]);
        let captured = self.play(board, steps[0]).other.store() - board.own.store();
        if dialect == Dialect::Record && captured > 0 { format!("{pit}+{captured}") } else { pit }
    }

    /// Under `CodinGame`'s rules the plies played may follow, as in `-N-37`.
    fn parse_position(&self, text: &str) -> Result<Board, String> {
        if *self != Wari::CodinGame {
            return notation::parse_position(text, PITS, SEEDS);
        }
        let counted = text.rsplit_once('-').and_then(|(rest, it)| Some((rest, it.parse().ok()?)));
        let board = notation::parse_position(counted.map_or(text, |it| it.0), PITS, SEEDS)?;
        let plies: u32 = counted.map_or(board.mover as u32, |it| it.1);
        if plies > 2 * MAX_MOVES || plies % 2 != board.mover as u32 {
            let most = 2 * MAX_MOVES;
            return Err(format!("the plies played are 0 to {most}, and even if South is to move"));
        }
        let (own, other) = (plies / 2, plies.div_ceil(2));
        Ok(Board { own: board.own.with_moves(own), other: board.other.with_moves(other), ..board })
    }

    fn position_text(&self, board: &Board, _: Dialect) -> String {
        match (notation::position_text(board, PITS), board.plies()) {
            (text, 0 | 1) => text,
            (text, plies) => format!("{text}-{plies}"),
        }
    }

    fn grid(&self, _: &Board) -> Option<Grid> {
        None
    }

    fn diagram(&self, board: &Board) -> String {
        notation::diagram(board, PITS)
    }

    fn snapshot(&self, board: &Board) -> Snapshot {
        notation::snapshot(board, PITS)
    }

    fn why_over(&self, board: &Board) -> Option<String> {
        let reason = if board.own.store().max(board.other.store()) > SEEDS / 2 {
            "more than half of the seeds are taken"
        } else if board.own.moves() == MAX_MOVES {
            "each side has made 100 moves"
        } else if board.own.pits() == 0 {
            "the side to move has no seeds"
        } else {
            "an empty row cannot be fed"
        };
        Some(reason.to_owned())
    }

    fn arranged_text(&self, board: &Snapshot, mover: Side) -> String {
        notation::counts_text(board.pits.iter().copied(), mover)
    }

    fn seeds_taken(&self, board: &Board, steps: &[Step]) -> Vec<u32> {
        let (sown, _) = board.sown(&SOWINGS, steps[0].0.into());
        notation::seeds_taken(&sown, &self.play(board, steps[0]), PITS)
    }

    fn why_illegal(&self, board: &Board, text: &str) -> Option<String> {
        notation::why_illegal(board, PITS, text).or_else(|| {
            let (steps, mut feeds) = (self.parse_move(board, text).ok()?, false);
            visit_pits(Wari::playable(board), |step| feeds |= step == steps[0]);
            let rule = if feeds {
                "a move may take every enemy seed (a grand slam) only if there is no other"
            } else {
                "the opponent has no seeds, and must be fed"
            };
            Some(rule.to_owned())
        })
    }
}
