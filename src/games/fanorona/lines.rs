//! Geometry of the Fanorona bitboard: ranks of nine points, each followed by a spare bit.

/// The distance in bits between ranks.
pub const STRIDE: u32 = 10;
/// The points that diagonals pass through.
pub const STRONG: u64 = {
    let (odd_files, even_files) = (0b1_0101_0101, 0b0_1010_1010);
    odd_files * (1 | 1 << (2 * STRIDE) | 1 << (4 * STRIDE))
        + even_files * (1 << STRIDE | 1 << (3 * STRIDE))
};

/// The differences in bits of the eight directions. Opposites are mirrored about the middle.
const OFFSETS: [i32; 8] = [-11, -10, -9, -1, 1, 9, 10, 11];
const ORTHOGONAL: u8 = 0b0101_1010;

/// One of the eight directions.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Direction(u32);

impl Direction {
    #[inline(always)]
    pub(super) fn new(index: u32) -> Direction {
        Direction(index % 8)
    }

    /// Visits the directions without a loop, so that each one's shifts are constants.
    #[inline(always)]
    pub fn for_each(mut visit: impl FnMut(Direction)) {
        visit(Direction(0));
        visit(Direction(1));
        visit(Direction(2));
        visit(Direction(3));
        visit(Direction(4));
        visit(Direction(5));
        visit(Direction(6));
        visit(Direction(7));
    }

    #[inline(always)]
    pub(super) fn index(self) -> u32 {
        self.0
    }

    /// The opposite direction.
    #[inline(always)]
    pub fn reversed(self) -> Direction {
        Direction(7 - self.0)
    }

    /// Moves every point one step. Points that leave the board land on bits that are off it.
    #[inline(always)]
    pub fn shift(self, points: u64) -> u64 {
        points.rotate_left(OFFSETS[self.0 as usize % 8] as u32)
    }
}

/// Those of `pieces` that can step in a direction.
#[inline(always)]
pub fn steppers(pieces: u64, empty: u64, direction: Direction) -> u64 {
    let has_line = if ORTHOGONAL >> direction.0 & 1 == 1 { u64::MAX } else { STRONG };
    pieces & has_line & direction.reversed().shift(empty)
}

/// Those of `pieces` that capture by stepping in a direction: by approach, and by withdrawal.
#[inline(always)]
pub fn capturers(pieces: u64, enemies: u64, empty: u64, direction: Direction) -> [u64; 2] {
    let (steppers, back) = (steppers(pieces, empty, direction), direction.reversed());
    [steppers & back.shift(back.shift(enemies)), steppers & direction.shift(enemies)]
}

/// The points joined to `points` by a line, and stray bits off the board.
#[inline(always)]
pub fn neighbours(points: u64) -> u64 {
    let beside = points << 1 | points >> 1;
    let strong = points & STRONG;
    let to_lift = points | strong << 1 | strong >> 1;
    beside | to_lift << STRIDE | to_lift >> STRIDE
}

/// The unbroken line of `enemies` that begins one step beyond a point.
#[inline(always)]
pub(super) fn run(point: u32, direction: Direction, enemies: u64) -> u64 {
    let mut line = 0;
    let mut next = direction.shift(1 << point);
    while next & enemies != 0 {
        line |= next;
        next = direction.shift(next);
    }
    line
}

/// A bit for each direction in which one step from `point` lands on one of `points`.
#[inline(always)]
fn adjacent(point: u32, points: u64) -> u8 {
    let around = points.rotate_left(11).rotate_right(point);
    (around & 7 | around >> 7 & 8 | around >> 8 & 16 | around >> 15 & 0xe0) as u8
}

/// A bit for each direction in which a line leads from `point` to one of `points`.
#[inline(always)]
pub(super) fn directions_into(point: u32, points: u64) -> u8 {
    adjacent(point, points) & if STRONG >> point & 1 == 1 { u8::MAX } else { ORTHOGONAL }
}

/// A bit for each direction in which a step from `point` leaves one of `enemies` behind it.
#[inline(always)]
pub(super) fn directions_away_from(point: u32, enemies: u64) -> u8 {
    adjacent(point, enemies).reverse_bits()
}

/// A bit for each direction in which the second point from `point` is one of `enemies`.
#[inline(always)]
pub(super) fn directions_towards(point: u32, enemies: u64) -> u8 {
    let around = enemies.rotate_left(22).rotate_right(point);
    let mut directions = 0;
    for (index, offset) in OFFSETS.into_iter().enumerate() {
        directions |= (around >> (22 + 2 * offset) & 1) << index;
    }
    directions as u8
}
