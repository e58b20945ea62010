//! What the Amazons network sees: where the amazons stand, how each is placed, and counts from
//! the races of both sides to every square.

use ludus::eval::score::Score;
use ludus::eval::{Encoder, Features, Inputs, Shape};
use ludus::game::Step;
use ludus::game::bits::Bits;
use ludus::games::amazons::rays::{STRIDE, neighbourhood};
use ludus::games::amazons::{Amazons, Board};
use ludus::simd::Cpu;

use crate::distances::{HALF_BOARD, halves};
use crate::evaluation::HandFeatures;
use crate::plane::Plane;
use crate::policy;
use crate::survey::{AMOUNTS, Survey};
use crate::team::{View, one_hot};

const LARGEST_BOARD: u128 = 1023 * ((1 << (10 * STRIDE)) - 1) / ((1 << STRIDE) - 1);

/// Each degree of contest has a head for whole moves, and one for an arrow that is still to come.
const SHAPE: Shape =
    Shape { words: 37, word_bits: HALF_BOARD as usize, amounts: AMOUNTS, width: 128, heads: 8 };

/// Each set of a rank's squares, stood up along the first file.
static AS_FILE: [u128; 1 << 10] = {
    let (mut files, mut row) = ([0; 1 << 10], 1_usize);
    while row < files.len() {
        files[row] = files[row / 2] << STRIDE | (row % 2) as u128;
        row += 1;
    }
    files
};

pub struct AmazonsEncoder;

impl Encoder for AmazonsEncoder {
    type Game = Amazons;

    const SHAPE: Shape = SHAPE;
    const JUDGES_MID_MOVE: bool = true;
    const SYMMETRIES: u32 = 8;
    const POLICY_INPUTS: usize = policy::INPUTS;

    #[inline(always)]
    fn inputs<C: Cpu>(cpu: C, game: &Amazons, board: &Board) -> Inputs {
        let survey = Survey::new(cpu, board);
        let Survey { ref kings, ref queens, shared, tied, in_range } = survey;
        let (empty, amazons) = (Plane::new(board.empty), [board.own, board.other].map(Plane::new));
        let view = {
            #[inline(always)]
            |side: usize| View {
                empty: &empty,
                friends: &amazons[side],
                enemies: &amazons[1 - side],
                contested: Plane::new(kings.reached[1 - side]),
                attacked: Plane::new(queens.first[1 - side]),
                not_own: Plane::new(board.empty & !queens.nearer[side]),
                guarded: Plane::new(shared & queens.nearer[side]),
                shooter: board.shooter,
            }
        };
        let (own_view, other_view) = (view(0), view(1));
        let (own, other) = (own_view.team(board.own), other_view.team(board.other));
        let amounts = survey.amounts(cpu, board, [own.penalties, other.penalties]);

        let flags =
            1 << (game.size() / 2) | u64::from(shared == 0) | u64::from(tied.count() % 2) << 1;
        let mut words = [0; SHAPE.words];
        words[..4].copy_from_slice([halves(board.own), halves(board.other)].as_flattened());
        words[4] = flags;
        let blocked = LARGEST_BOARD & !(board.empty | board.own | board.other);
        let shooter = board.shooter.map_or(0, |square| u128::bit(square.into()));
        words[5..9].copy_from_slice([halves(blocked), halves(shooter)].as_flattened());
        let teams = [
            own.neighbours,
            other.neighbours,
            own.company,
            other.company,
            own.danger,
            other.danger,
        ];
        words[9..33].copy_from_slice(teams.as_flattened());
        if let Some(square) = board.shooter {
            words[33..36].copy_from_slice(&own_view.shooter_flags(square.into()));
            words[36] = one_hot([
                ((in_range & queens.nearer[1]).count(), 11),
                ((in_range & tied).count(), 11),
                (in_range.count() / 2, 13),
                ((in_range & neighbourhood(board.other)).count(), 7),
            ]);
        }
        let contest = ((shared.count() + 3 * tied.count() + 36) / 48).min(3) as usize;
        Inputs::new(&words, &amounts, 2 * contest + usize::from(board.shooter.is_some()))
    }

    #[inline(always)]
    fn policy_inputs<C: Cpu>(
        cpu: C,
        game: &Amazons,
        board: &Board,
        visit: impl FnMut(Step, &[u16]),
    ) {
        policy::visit_steps(cpu, game, board, visit);
    }

    #[inline(always)]
    fn mirrored(game: &Amazons, board: &Board, symmetry: u32) -> Board {
        let flip =
            |line: u32, bit: u32| if symmetry & bit == 0 { line } else { game.size() - 1 - line };
        let turn = |square: u32| {
            let (file, rank) = (flip(square % STRIDE, 1), flip(square / STRIDE, 2));
            if symmetry & 4 == 0 { STRIDE * rank + file } else { STRIDE * file + rank }
        };
        let mut image = *board;
        [image.own, image.other] = [board.own, board.other]
            .map(|squares| squares.cells().map(|square| u128::bit(turn(square))).sum());
        image.empty = 0;
        for rank in 0..game.size() {
            let row = (board.empty >> (STRIDE * rank)) as u16 % (1 << 10);
            let row =
                if symmetry & 1 == 0 { row } else { row.reverse_bits() >> (16 - game.size()) };
            image.empty |= match symmetry & 4 {
                0 => u128::from(row) << (STRIDE * flip(rank, 2)),
                _ => AS_FILE[usize::from(row)] << flip(rank, 2),
            };
        }
        image.shooter = board.shooter.map(|square| turn(square.into()) as u8);
        image
    }

    #[inline(always)]
    fn untrained<C: Cpu>(cpu: C, game: &Amazons, board: &Board) -> Score {
        HandFeatures::evaluate(cpu, game, board)
    }
}

#[test]
fn symmetries_keep_the_game() {
    use ludus::game::{Notation, Options};

    for size in ["6", "8", "10"] {
        let mut options = Options::new(Amazons::INFO.options);
        options.set("Size", size).unwrap();
        crate::symmetry_check::check::<AmazonsEncoder>(&Amazons::with_options(&options));
    }
}
