//! What the network is told about a small board, worked out once for every pattern of marks.

use std::sync::LazyLock;

use ludus::game::bits::Bits;
use ludus::games::ultimate::{LINES, NINE, completions};

use crate::chances::{CHANCES, PATTERNS, pattern};
use crate::lines::has_line;

/// A side's marks, the cells that would win the board for it, and five flags.
const SIDE_BITS: usize = 23;
/// Where the flag stands that a side cannot win the board.
const HOPELESS: usize = 20;
/// Further flags on how near a side is to winning.
const GRADE_BITS: usize = 6;

/// The mover's and the opponent's bits, and then their grades.
#[derive(Clone, Copy, Default)]
pub struct SmallBoard(u64);

/// By the pattern of the mover's and the opponent's marks.
pub static SMALL_BOARDS: LazyLock<Vec<SmallBoard>> = LazyLock::new(|| {
    tabulate(describe_side, |[(own_bits, own_grades), (other_bits, other_grades)]| {
        let grades = own_grades | other_grades << GRADE_BITS;
        SmallBoard(own_bits | other_bits << SIDE_BITS | grades << SmallBoard::WORD_BITS)
    })
});

/// The mover's and the opponent's, by the pattern of their marks.
pub static STANDINGS: LazyLock<Vec<[Standing; 2]>> =
    LazyLock::new(|| tabulate(Standing::new, |pair| pair));

fn tabulate<S, T: Clone + Default>(side: fn(u16, u16) -> S, join: fn([S; 2]) -> T) -> Vec<T> {
    let mut table = vec![T::default(); PATTERNS];
    for own in 0..=NINE {
        for other in (0..=NINE).filter(|other| own & other == 0) {
            table[pattern([own, other])] = join([side(own, other), side(other, own)]);
        }
    }
    table
}

/// How near a side is to winning a small board, in one number.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub struct Standing(u8);

impl Standing {
    pub const HOPELESS: Standing = Standing(0);
    const LEAST_THREAT: u8 = 7;
    pub const WON: Standing = Standing(11);
    pub const COUNT: usize = 12;

    fn new(own: u16, other: u16) -> Standing {
        let chance = CHANCES.of([own, other])[0];
        let passed = |marks: &[u8]| marks.iter().filter(|&&mark| chance > mark).count() as u8;
        match (completions(own) & !own & !other).count() {
            _ if has_line(own) => Standing::WON,
            _ if has_line(other) => Standing::HOPELESS,
            0 => Standing(passed(&[0, 35, 70, 95, 122, 150])),
            1 => Standing(Self::LEAST_THREAT + passed(&[122, 160])),
            _ => Standing(Self::LEAST_THREAT + 3),
        }
    }

    #[inline(always)]
    pub fn rank(self) -> usize {
        self.0.into()
    }

    #[inline(always)]
    pub fn can_win_at_once(self) -> bool {
        (Self::LEAST_THREAT..Self::WON.0).contains(&self.0)
    }
}

/// The bits and the grades of the side that has the marks `own`.
fn describe_side(own: u16, other: u16) -> (u64, u64) {
    let packed = |flags: &[bool]| flags.iter().fold(0, |bits, &flag| bits << 1 | u64::from(flag));
    let (empty, chance) = (NINE ^ own ^ other, CHANCES.of([own, other])[0]);
    let is_open = !has_line(own) && !has_line(other) && empty != 0;
    // The marks in a closed board no longer matter.
    let (marks, winning) = if is_open { (own, completions(own) & empty) } else { (0, 0) };
    let flags = packed(&[has_line(own), winning != 0, chance == 0, chance < 70, chance > 150]);
    let has_begun = LINES.iter().any(|line| line & own != 0 && line & other == 0);
    let grades =
        [chance < 35, chance < 95, chance > 122, chance > 185, winning.count() > 1, !has_begun];
    let bits = u64::from(marks) | u64::from(winning) << 9 | flags << 18;
    (bits, if is_open { packed(&grades) } else { 0 })
}

impl SmallBoard {
    pub const WORD_BITS: usize = 2 * SIDE_BITS;
    pub const GRADES_BITS: usize = 2 * GRADE_BITS;

    #[inline(always)]
    pub fn word(self) -> u64 {
        self.0 & ((1 << Self::WORD_BITS) - 1)
    }

    #[inline(always)]
    pub fn grades(self) -> u64 {
        self.0 >> Self::WORD_BITS
    }

    /// The cells that win it for the mover and for the opponent.
    #[inline(always)]
    pub fn threats(self) -> [u16; 2] {
        [(self.0 >> 9) as u16 & NINE, (self.0 >> (9 + SIDE_BITS)) as u16 & NINE]
    }

    /// Whether the mover, and the opponent, have not won it and never can.
    #[inline(always)]
    pub fn is_hopeless(self) -> [bool; 2] {
        [self.0 >> HOPELESS & 1 != 0, self.0 >> (HOPELESS + SIDE_BITS) & 1 != 0]
    }
}
