//! What the Amazons network sees of each amazon: its room, its company, and whose ground it is on.

use ludus::game::bits::Bits;

use crate::evaluation::{liberties, penalty};
use crate::plane::Plane;

const LAST_CLASS: u32 = 50;
/// The first that the other flags of an amazon's company leave free.
const SHOOTER_BIT: u32 = 44;

/// For each set of a square's neighbours, a class that its turned and mirrored images share.
static SURROUNDINGS: [u8; 512] = {
    const fn image(pattern: usize, symmetry: usize) -> usize {
        let (mut image, mut cell) = (0, 0);
        while cell < 9 {
            let file = if symmetry & 1 == 0 { cell % 3 } else { 2 - cell % 3 };
            let rank = if symmetry & 2 == 0 { cell / 3 } else { 2 - cell / 3 };
            let target = if symmetry & 4 == 0 { 3 * rank + file } else { 3 * file + rank };
            image |= (pattern >> cell & 1) << target;
            cell += 1;
        }
        image
    }
    let (mut classes, mut next, mut pattern) = ([u8::MAX; 512], 0, 0);
    while pattern < classes.len() {
        if classes[pattern] == u8::MAX && pattern & 0o020 == 0 {
            let mut symmetry = 0;
            while symmetry < 8 {
                classes[image(pattern, symmetry)] = next;
                symmetry += 1;
            }
            next += 1;
        }
        pattern += 1;
    }
    classes
};

/// A word with one flag for each value. Each comes with the most that is told apart.
#[inline(always)]
pub fn one_hot<const N: usize>(values: [(u32, u32); N]) -> u64 {
    let (mut flags, mut first) = (0, 0);
    for (value, most) in values {
        flags |= 1 << (first + value.min(most));
        first += most + 1;
    }
    flags
}

/// Up to two friends and two enemies, as one number below 9.
#[inline(always)]
pub fn crowd(friends: u32, enemies: u32) -> u32 {
    friends.min(2) * 3 + enemies.min(2)
}

/// The board as one side's amazons see it.
pub struct View<'a> {
    pub empty: &'a Plane,
    pub friends: &'a Plane,
    pub enemies: &'a Plane,
    /// The squares that the opponent can ever reach.
    pub contested: Plane,
    /// Those that it reaches in one move.
    pub attacked: Plane,
    /// Those that it reaches no later than this side.
    pub not_own: Plane,
    /// Those that it reaches later.
    pub guarded: Plane,
    pub shooter: Option<u8>,
}

/// The inputs for one side's amazons, from the least cramped to the most.
#[derive(Default)]
pub struct Team {
    pub penalties: [i32; 4],
    pub neighbours: [u64; 4],
    pub company: [u64; 4],
    pub danger: [u64; 4],
}

impl View<'_> {
    #[inline(always)]
    pub fn team(&self, mut amazons: u128) -> Team {
        let mut ranked = [0; 4];
        for slot in &mut ranked {
            let square = amazons.first() % u128::BITS;
            let room = liberties(self.contested.around(square));
            let (penalty, room) = (penalty(room) as u8 / 2, room as u8);
            *slot = u32::from_be_bytes([penalty, class(self.empty, square), square as u8, room]);
            amazons &= amazons.wrapping_sub(1);
        }
        for (low, high) in [(0, 1), (2, 3), (0, 2), (1, 3), (1, 2)] {
            (ranked[low], ranked[high]) =
                (ranked[low].min(ranked[high]), ranked[low].max(ranked[high]));
        }
        let mut team = Team::default();
        for (place, amazon) in ranked.into_iter().enumerate() {
            let [penalty, class, square, room] = amazon.to_be_bytes();
            let (shoots, square) = (self.shooter == Some(square), u32::from(square));
            team.penalties[place] = i32::from(penalty) - 18;
            team.neighbours[place] = one_hot([(class.into(), LAST_CLASS)]);
            team.company[place] = one_hot([
                (self.not_own.near(square).div_ceil(2), 12),
                (self.guarded.near(square).div_ceil(2), 12),
                (self.crowd(square), 8),
                (crowd(self.friends.adjacent(square), self.enemies.adjacent(square)), 8),
            ]) | u64::from(shoots) << SHOOTER_BIT;
            let threats = self.attacked.adjacent(square).min(5);
            team.danger[place] = 1 << (u32::from(room).div_ceil(3).min(8) * 6 + threats);
        }
        team
    }

    /// The other amazons within two steps of one.
    #[inline(always)]
    fn crowd(&self, square: u32) -> u32 {
        crowd(self.friends.near(square).saturating_sub(1), self.enemies.near(square))
    }

    /// The flags of the amazon that has yet to shoot, whatever its place in the team.
    #[inline(always)]
    pub fn shooter_flags(&self, square: u32) -> [u64; 3] {
        [
            one_hot([(class(self.empty, square).into(), LAST_CLASS)]),
            one_hot([(class(&self.not_own, square).into(), LAST_CLASS)]),
            one_hot([
                (self.not_own.near(square).div_ceil(2), 12),
                (self.guarded.near(square).div_ceil(2), 12),
                (self.crowd(square), 8),
                (liberties(self.contested.around(square)) / 2, 16),
            ]),
        ]
    }
}

#[inline(always)]
fn class(plane: &Plane, square: u32) -> u8 {
    SURROUNDINGS[plane.pattern(square) as usize]
}
