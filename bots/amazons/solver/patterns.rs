//! The local patterns of a position, which the large network sees besides the counts.
//!
//! Each is of one contested square or one amazon, and is the same wherever that stands and however
//! the board is turned.

use arrayvec::ArrayVec;

use super::position::Position;
use super::squares::Word;

/// The sets of a square's neighbours that differ by more than a turn or a reflection.
const SHAPES: usize = 51;
/// A side is one step from a square, or else two or more, and then may be a slide from it or not.
const APPROACHES: usize = 5;
/// None, one, or several.
const FEW: usize = 3;
const MOVE_COUNTS: usize = 14;
const GROUND_COUNTS: usize = 8;
const FIRST_AMAZON: usize = APPROACHES * APPROACHES * FEW * SHAPES;
const FIRST_SCOPE: usize = FIRST_AMAZON + 2 * FEW * FEW * SHAPES;
pub const PATTERNS: usize = FIRST_SCOPE + 2 * MOVE_COUNTS * GROUND_COUNTS;

/// There is room for two on every square.
pub type Patterns = ArrayVec<u16, 200>;

/// By the nine bits of a square and its neighbours.
static SHAPE_OF: [u8; 512] = {
    let (mut shapes, mut count, mut bits) = ([0; 512], 0, 0);
    while bits < 512 {
        let (mut least, mut symmetry) = (bits & !16, 0);
        while symmetry < 8 {
            let (mut image, mut cell) = (0, 0);
            while cell < 9 {
                let file = if symmetry & 1 == 0 { cell % 3 } else { 2 - cell % 3 };
                let rank = if symmetry & 2 == 0 { cell / 3 } else { 2 - cell / 3 };
                let place = if symmetry & 4 == 0 { 3 * rank + file } else { 3 * file + rank };
                image |= ((bits & !16) >> cell & 1) << place;
                cell += 1;
            }
            least = if image < least { image } else { least };
            symmetry += 1;
        }
        shapes[bits] = if least == bits { count } else { shapes[least] };
        count += (least == bits) as u8;
        bits += 1;
    }
    assert!(count as usize == SHAPES);
    shapes
};

/// That of the neighbours of a square that are among `squares`.
#[inline(always)]
fn shape<W: Word>(squares: W, square: u32) -> usize {
    let near = (squares.into() << (W::STRIDE + 1) >> square) as usize;
    let rank = |rank: u32| (near >> (rank * W::STRIDE) & 7) << (3 * rank);
    SHAPE_OF[rank(0) | rank(1) | rank(2)].into()
}

#[inline(always)]
pub fn patterns<W: Word>(position: &Position<W>) -> Patterns {
    let (&Position { own, other, empty, .. }, shared) = (position, position.contested());
    let steps = [own.around() & shared, other.around() & shared];
    let near = [steps[0].around() & shared, steps[1].around() & shared];
    let slides = [own.slides(shared), other.slides(shared)];
    let crowded = (own | other).crowded()[0];
    let mut patterns = Patterns::new();
    for square in shared.cells() {
        let has = |squares: W| usize::from(squares.has(square));
        let approach = |side: usize| has(slides[side]) + 2 * has(near[side]) + has(steps[side]);
        let company = has(steps[0] | steps[1]) + has(crowded);
        let setting = (approach(0) * APPROACHES + approach(1)) * FEW + company;
        patterns.push((setting * SHAPES + shape(empty, square)) as u16);
    }
    let count = |squares: W, counts: usize| (squares.count() as usize).min(counts - 1);
    for (side, amazons, rivals) in [(0, own, other), (1, other, own)] {
        let nearer = steps[side] & !steps[1 - side] | near[side] & !near[1 - side];
        for square in (amazons & shared.around()).cells() {
            let around = W::bit(square).around();
            let private = count(around & empty & !shared, FEW);
            let setting = (side * FEW + private) * FEW + count(around & rivals, FEW);
            patterns.push((FIRST_AMAZON + setting * SHAPES + shape(shared, square)) as u16);
            let moves = count(W::reach(square, shared), MOVE_COUNTS);
            let ground = count((around & shared).around() & nearer, GROUND_COUNTS);
            let scope = (side * MOVE_COUNTS + moves) * GROUND_COUNTS + ground;
            patterns.push((FIRST_SCOPE + scope) as u16);
        }
    }
    patterns
}
