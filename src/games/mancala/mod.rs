//! What Wari and Kalah share: two rows of pits, sowing, and their text.

pub(super) mod notation;

use crate::game::hashing::mix_pair;
use crate::game::{Side, Step};

/// The most pits in a row, and the byte of a [`Row`] that holds the store.
pub const PITS: u32 = 6;
/// The most seeds in any game.
pub(super) const MAX_SEEDS: usize = 72;

/// One side's seeds, a byte each: six pits in sowing order, then the store. A shorter row leaves
/// its first bytes empty, so that the last pit is always next to the store. The last byte counts
/// the side's moves, under rules that limit them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Row(pub u64);

impl Row {
    /// One seed in every pit.
    pub const EACH_PIT: u64 = 0x0101_0101_0101;
    /// The seeds that each pit needs to reach past the end of its row.
    pub const TO_LEAVE: u64 = 0x0102_0304_0506;
    const PIT_BYTES: u64 = Row::EACH_PIT * 0xff;

    /// The seeds in a pit.
    #[inline(always)]
    pub fn seeds(self, pit: u32) -> u32 {
        u32::from((self.0 >> (8 * pit)) as u8)
    }

    /// The seeds in the store.
    #[inline(always)]
    pub fn store(self) -> u32 {
        self.seeds(PITS)
    }

    /// The row without its store.
    #[inline(always)]
    pub fn pits(self) -> u64 {
        self.0 & Row::PIT_BYTES
    }

    /// The seeds in all the pits.
    #[inline(always)]
    pub fn seeds_in_play(self) -> u32 {
        u32::from((self.0.wrapping_mul(Row::EACH_PIT) >> (8 * (PITS - 1))) as u8)
    }

    /// The top bit of each pit's byte, set where the pit has at least the matching byte of `least`.
    #[inline(always)]
    pub fn pits_with_at_least(self, least: u64) -> u64 {
        const TOP_BITS: u64 = Row::EACH_PIT * 0x80;
        ((self.0 | TOP_BITS) - least) & TOP_BITS
    }

    /// The top bit of each pit's byte, set where the pit has seeds.
    #[inline(always)]
    pub fn occupied(self) -> u64 {
        self.pits_with_at_least(Row::EACH_PIT)
    }

    #[inline(always)]
    pub(super) fn moves(self) -> u32 {
        self.seeds(PITS + 1)
    }

    /// The row after so many more moves.
    #[inline(always)]
    pub(super) fn with_moves(self, count: u32) -> Row {
        Row(self.0 + (u64::from(count) << (8 * (PITS + 1))))
    }

    #[inline(always)]
    pub(super) fn emptied(self, pit: u32) -> Row {
        Row(self.0 & !(0xff << (8 * pit)))
    }

    /// The row with so many more seeds in its store.
    #[inline(always)]
    pub fn banking(self, seeds: u32) -> Row {
        Row(self.0 + (u64::from(seeds) << (8 * PITS)))
    }
}

/// A position, seen by the side to move.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Board {
    /// The mover's row.
    pub own: Row,
    /// The opponent's row.
    pub other: Row,
    /// The side to move.
    pub mover: Side,
}

impl Board {
    pub(super) fn filled(pits: u32, seeds: u32) -> Board {
        let row = Row((Row::EACH_PIT << (8 * (PITS - pits)) & Row::PIT_BYTES) * u64::from(seeds));
        Board { own: row, other: row, mover: Side::P1 }
    }

    #[inline(always)]
    pub(super) fn key(&self) -> u64 {
        mix_pair(self.own.0, self.other.0 | (self.mover as u64) << 63)
    }

    /// The same seeds, with the other side to move.
    #[inline(always)]
    #[must_use]
    pub fn passed_on(self) -> Board {
        Board { own: self.other, other: self.own, mover: !self.mover }
    }

    /// The plies played, under rules that limit them.
    #[inline(always)]
    pub(super) fn plies(&self) -> u32 {
        self.own.moves() + self.other.moves()
    }

    /// What p1 and p2 have taken.
    #[inline(always)]
    pub(super) fn stores(&self) -> [u32; 2] {
        self.mover.orient([self.own.store(), self.other.store()])
    }

    /// What p1 and p2 have when each takes its own row.
    #[inline(always)]
    pub(super) fn raked_totals(&self) -> [u32; 2] {
        self.mover.orient([self.own, self.other].map(|row| row.store() + row.seeds_in_play()))
    }

    /// Lifts and sows a pit, and tells where the last seed fell.
    #[inline(always)]
    pub(super) fn sown(&self, table: &SowingTable, pit: u32) -> (Board, Landing) {
        let sowing = &table[pit as usize][self.own.seeds(pit) as usize];
        let own = Row(self.own.emptied(pit).0 + sowing.own);
        (Board { own, other: Row(self.other.0 + sowing.other), mover: self.mover }, sowing.last)
    }
}

/// Visits a step for each pit whose top bit is set in `pits`. The step's code is the pit's byte.
#[inline(always)]
pub fn visit_pits(mut pits: u64, mut visit: impl FnMut(Step)) {
    while pits != 0 {
        visit(Step((pits.trailing_zeros() / 8) as u16));
        pits &= pits - 1;
    }
}

/// Where the last seed of a sowing falls, as a seed in that pit of a row. For the store, both
/// rows are empty.
#[derive(Clone, Copy)]
pub(super) struct Landing {
    pub own: u64,
    pub other: u64,
}

/// A place on the way round.
#[derive(Clone, Copy)]
enum Place {
    Own(u8),
    Store,
    Other(u8),
}

/// What one sowing adds to each row.
#[derive(Clone, Copy)]
pub(super) struct Sowing {
    own: u64,
    other: u64,
    last: Landing,
}

/// Sowings by pit and number of seeds.
pub(super) type SowingTable = [[Sowing; MAX_SEEDS + 1]; PITS as usize];

/// The way round the board.
#[derive(Clone, Copy)]
pub(super) enum Route {
    /// Past both stores, and past the lifted pit on every lap.
    SkippingOrigin,
    /// Through every pit and the mover's store.
    ThroughStore,
}

pub(super) const fn sowing_table(pits: u8, route: Route) -> SowingTable {
    const LAST: u8 = PITS as u8 - 1;
    let first = PITS as u8 - pits;
    let nothing = Sowing { own: 0, other: 0, last: Landing { own: 0, other: 0 } };
    let mut table = [[nothing; MAX_SEEDS + 1]; PITS as usize];
    let mut origin = first;
    while origin <= LAST {
        let (mut sowing, mut place) = (nothing, Place::Own(origin));
        let mut seeds = 1;
        while seeds <= MAX_SEEDS {
            place = match (place, route) {
                (Place::Own(LAST), Route::ThroughStore) => Place::Store,
                (Place::Own(LAST) | Place::Store, _) => Place::Other(first),
                (Place::Other(LAST), _) => Place::Own(first),
                (Place::Own(pit), _) => Place::Own(pit + 1),
                (Place::Other(pit), _) => Place::Other(pit + 1),
            };
            let (own, other) = match (place, route) {
                (Place::Own(pit), Route::SkippingOrigin) if pit == origin => continue,
                (Place::Own(pit), _) => (1 << (8 * pit), 0),
                (Place::Store, _) => (1 << (8 * PITS), 0),
                (Place::Other(pit), _) => (0, 1 << (8 * pit)),
            };
            let last = Landing { own: own & Row::PIT_BYTES, other };
            sowing = Sowing { own: sowing.own + own, other: sowing.other + other, last };
            table[origin as usize][seeds] = sowing;
            seeds += 1;
        }
        origin += 1;
    }
    table
}
