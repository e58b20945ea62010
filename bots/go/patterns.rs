//! Shapes of 3x3 points in which the centre is usually worth playing: hane, cuts and edge blocks.

use std::sync::LazyLock;

use crate::board::{BORDER, Board, Colour, EMPTY, Point, ring};

/// The ring round the centre, anticlockwise from the point below it. `X` and `O` are the two
/// colours either way round, `x` and `o` anything but that colour, `#` the border and `?` anything.
const SHAPES: [&str; 11] = [
    "??.XOX.?", // A hane that encloses,
    ".?..OX.?", // one that leaves no cut,
    ".?.?OXX?", // one that bends round a stone,
    ".?.OOX.?", // and one against a wall.
    "o?o?OXO?", // A cut that is not protected,
    "X?O?OXO?", // one that has been peeped at,
    "ooO?X?Oo", // and a wedge between two stones.
    "##??.XO#", // On the edge: a chase,
    "##O?X?x#", // a block of a cut,
    "##?OX??#", // a descent beside a stone,
    "##XOX?O#", // and a cut.
];

/// Whether each ring matches, indexed by two bits for each of its points.
static TABLE: LazyLock<Vec<bool>> = LazyLock::new(|| {
    let mut table = vec![false; 1 << 16];
    for shape in SHAPES {
        for (turn, direction, own) in
            (0..16).map(|n| (n % 4 * 2, [1, 7][n / 4 % 2], (n / 8) as Colour))
        {
            let mut codes = vec![0];
            for place in 0..8 {
                let colours = allowed(shape.as_bytes()[(turn + place * direction) % 8], own);
                codes = codes
                    .iter()
                    .flat_map(|code| {
                        colours.iter().map(move |&colour| code << 2 | usize::from(colour))
                    })
                    .collect();
            }
            for code in codes {
                table[code] = true;
            }
        }
    }
    table
});

fn allowed(symbol: u8, own: Colour) -> Vec<Colour> {
    match symbol {
        b'X' => vec![own],
        b'O' => vec![own ^ 1],
        b'x' => vec![own ^ 1, EMPTY],
        b'o' => vec![own, EMPTY],
        b'.' => vec![EMPTY],
        b'#' => vec![BORDER],
        _ => vec![0, 1, EMPTY, BORDER],
    }
}

/// Builds the table now, rather than on the clock.
pub fn prepare() {
    LazyLock::force(&TABLE);
}

#[inline(always)]
pub fn matches(board: &Board, point: Point) -> bool {
    TABLE[ring(point).into_iter().fold(0, |code, at| code << 2 | usize::from(board.colour(at)))]
}
