//! How many moves one side can make in squares of its own.
//!
//! Each move uses up a square, but a defective region cannot be filled without cutting some off.

use ludus::bits::Bits;
use ludus::games::amazons::rays::{neighbourhood, queen_reach, region};
use ludus::hashing::mix_pair;
use ludus::solve::Effort;
use ludus::solve::exact::{Bounds, SharedTable, UNKNOWN};

/// Some amazons, and the squares that they have to themselves.
#[derive(Clone, Copy)]
pub struct Room {
    pub amazons: u128,
    pub empty: u128,
    /// The squares of amazons that keep the opponent out. One that leaves must shoot back at it.
    pub doors: u128,
}

/// The squares that an amazon leaves, reaches and shoots at.
pub type Shot = [u8; 3];

impl Room {
    fn key(&self) -> u64 {
        let [amazons, empty, doors] = [self.amazons, self.empty, self.doors & self.amazons]
            .map(|squares| mix_pair(squares as u64, (squares >> 64) as u64));
        mix_pair(amazons ^ doors.rotate_left(1), empty)
    }

    fn after(&self, shot: Shot) -> Room {
        let [from, to, arrow] = shot.map(|square| u128::bit(square.into()));
        let amazons = self.amazons ^ from ^ to;
        Room { amazons, empty: region(amazons, self.empty ^ from ^ to ^ arrow), ..*self }
    }

    /// The parts that no move can join.
    pub fn parts(self) -> impl Iterator<Item = Room> {
        let mut rest = self.empty;
        std::iter::from_fn(move || {
            let seed = rest.cells().next()?;
            let squares = u128::bit(seed) | region(u128::bit(seed), self.empty | self.amazons);
            rest &= !squares;
            Some(Room { amazons: self.amazons & squares, empty: self.empty & squares, ..self })
        })
    }
}

pub struct Filler<'a> {
    table: SharedTable<'a>,
    effort: &'a Effort<'a>,
    /// The nodes that one question may take.
    patience: u64,
    nodes_left: u64,
    /// The moves of every node on the path, each with its place in the order.
    shots: Vec<(u8, Shot)>,
}

impl<'a> Filler<'a> {
    pub fn new(table: SharedTable<'a>, effort: &'a Effort<'a>, patience: u64) -> Self {
        Filler { table, effort, patience, nodes_left: 0, shots: Vec::new() }
    }

    /// The moves that are sure to be had in a room, and the most that there might be.
    pub fn moves(&mut self, room: Room) -> Bounds {
        room.parts()
            .map(|part| self.moves_in_part(part))
            .fold((0, 0), |sum, part| (sum.0 + part.0, sum.1 + part.1))
    }

    fn moves_in_part(&mut self, part: Room) -> Bounds {
        let known = self.table.probe(part.key());
        let (least, mut most) = (known.0.max(1), known.1.min(part.empty.count() as i32));
        for moves in (least + 1..=most).rev() {
            self.nodes_left = self.patience;
            match self.can_make(part, moves) {
                Some(true) => return (moves, most),
                Some(false) => most = moves - 1,
                None => {}
            }
        }
        (least, most)
    }

    /// The first move of the longest filling that [`Filler::moves`] finds.
    pub fn first_shot(&mut self, room: Room) -> Option<Shot> {
        let part = room.parts().min_by_key(|part| part.empty.count())?;
        let moves = self.moves_in_part(part).0;
        // The table has the way, so a move that it proves is sought before any is searched.
        [0, self.patience].into_iter().find_map(|nodes| {
            self.nodes_left = nodes;
            self.find_shot(part, moves)?
        })
    }

    /// Whether so many moves can be made, unless patience runs out.
    fn can_make(&mut self, room: Room, moves: i32) -> Option<bool> {
        if moves <= 1 || moves > room.empty.count() as i32 {
            return Some(moves <= room.empty.count() as i32);
        }
        let key = room.key();
        let (least, most) = self.table.probe(key);
        if least >= moves || most < moves {
            return Some(least >= moves);
        }
        self.nodes_left = self.nodes_left.checked_sub(1).filter(|_| !self.effort.spend(1))?;
        let can = self.find_shot(room, moves)?.is_some();
        self.table.store(
            key,
            if can { (moves, UNKNOWN.1) } else { (UNKNOWN.0, moves - 1) },
            1 << moves.min(20),
        );
        Some(can)
    }

    /// A move after which the rest of so many can be made, or none; unless patience runs out.
    #[expect(clippy::option_option, reason = "the outer one is lack of patience")]
    fn find_shot(&mut self, room: Room, moves: i32) -> Option<Option<Shot>> {
        let first = self.shots.len();
        self.list_shots(room);
        self.shots[first..].sort_unstable();
        let mut found = Some(None);
        for index in first..self.shots.len() {
            let shot = self.shots[index].1;
            match self.can_make(room.after(shot), moves - 1) {
                Some(true) => {
                    found = Some(Some(shot));
                    break;
                }
                Some(false) => {}
                None => found = None,
            }
        }
        self.shots.truncate(first);
        found
    }

    /// Dead ends are filled first, and the amazon stays where there is room.
    fn list_shots(&mut self, Room { amazons, empty, doors }: Room) {
        let openness =
            |square: u32| (neighbourhood(u128::bit(square)) & (empty | amazons)).count() as u8;
        for from in amazons.cells() {
            for to in queen_reach(from, empty).cells() {
                let arrows = if doors.has(from) {
                    u128::bit(from)
                } else {
                    queen_reach(to, empty | u128::bit(from))
                };
                let shots = arrows.cells().map(|arrow| {
                    (10 * openness(arrow) + 9 - openness(to), [from, to, arrow].map(|it| it as u8))
                });
                self.shots.extend(shots);
            }
        }
    }
}
