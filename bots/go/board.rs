//! A board for playouts, which keeps its chains and their liberties up to date as stones are added.

use arrayvec::ArrayVec;
use ludus::game::{Game, Side, Step};
use ludus::games::go::{self, Go, PASS, STRIDE};

/// A point of the board or its border. [`NOWHERE`] is on the border.
pub type Point = usize;
/// Stands for a pass, or for no point.
pub const NOWHERE: Point = 0;
/// Every point is below this.
pub const POINTS: usize = 512;
const ROW: usize = STRIDE as usize;
/// A border row lies below the first rank, and the spare file serves both sides.
const MARGIN: usize = ROW + 1;

/// What stands on a point. Black and White are `Side as Colour`.
pub type Colour = u8;
pub const EMPTY: Colour = 2;
pub const BORDER: Colour = 3;

pub fn point_of(step: Step) -> Point {
    if step == PASS { NOWHERE } else { usize::from(step.0) + MARGIN }
}

pub fn step_of(point: Point) -> Step {
    Step((point - MARGIN) as u16)
}

#[inline(always)]
pub fn neighbours(point: Point) -> [Point; 4] {
    [point - ROW, point - 1, point + 1, point + ROW]
}

#[inline(always)]
pub fn diagonals(point: Point) -> [Point; 4] {
    [point - ROW - 1, point - ROW + 1, point + ROW - 1, point + ROW + 1]
}

/// The eight points round `point`, anticlockwise from the one below it.
#[inline(always)]
pub fn ring(point: Point) -> [Point; 8] {
    let ([south, west, east, north], [sw, se, nw, ne]) = (neighbours(point), diagonals(point));
    [south, se, east, ne, north, nw, west, sw]
}

/// A liberty counts once for each stone beside it. The sums tell whether all are the same point.
#[derive(Clone, Copy, Default)]
struct Chain {
    stones: u16,
    contacts: u16,
    sum: u32,
    sum_of_squares: u32,
}

impl Chain {
    #[inline(always)]
    fn gain(&mut self, liberty: Point) {
        self.contacts += 1;
        self.sum += liberty as u32;
        self.sum_of_squares += (liberty * liberty) as u32;
    }

    #[inline(always)]
    fn lose(&mut self, liberty: Point) {
        self.contacts -= 1;
        self.sum -= liberty as u32;
        self.sum_of_squares -= (liberty * liberty) as u32;
    }
}

#[derive(Clone)]
pub struct Board {
    colours: [Colour; POINTS],
    /// The stone that stands for each stone's chain.
    heads: [u16; POINTS],
    /// The stones of a chain form a circle.
    next: [u16; POINTS],
    chains: [Chain; POINTS],
    empties: ArrayVec<u16, { Go::MAX_STEPS }>,
    /// Each empty point's place in `empties`.
    places: [u16; POINTS],
    ko: Point,
    pub mover: Side,
}

impl Board {
    pub fn new(game: &Go, position: &go::Board) -> Board {
        let mut board = Board {
            colours: [BORDER; POINTS],
            heads: [0; POINTS],
            next: [0; POINTS],
            chains: [Chain::default(); POINTS],
            empties: ArrayVec::new(),
            places: [0; POINTS],
            ko: position.ko().map_or(NOWHERE, |point| point as usize + MARGIN),
            mover: game.mover(position),
        };
        game.points().iter().for_each(|point| board.vacate(point as usize + MARGIN));
        for side in Side::BOTH {
            position
                .stones(side)
                .iter()
                .for_each(|point| board.put(point as usize + MARGIN, side as Colour));
        }
        board
    }

    #[inline(always)]
    pub fn colour(&self, point: Point) -> Colour {
        self.colours[point % POINTS]
    }

    #[inline(always)]
    pub fn empties(&self) -> &[u16] {
        &self.empties
    }

    /// The stone that stands for the chain at `stone`.
    #[inline(always)]
    pub fn head(&self, stone: Point) -> Point {
        usize::from(self.heads[stone % POINTS]) % POINTS
    }

    #[inline(always)]
    pub fn chain_size(&self, stone: Point) -> u32 {
        self.chains[self.head(stone)].stones.into()
    }

    #[inline(always)]
    pub fn is_in_atari(&self, stone: Point) -> bool {
        let Chain { contacts, sum, sum_of_squares, .. } = self.chains[self.head(stone)];
        u64::from(contacts) * u64::from(sum_of_squares) == u64::from(sum).pow(2)
    }

    /// The last liberty of a chain in atari.
    #[inline(always)]
    pub fn last_liberty(&self, stone: Point) -> Point {
        let chain = self.chains[self.head(stone)];
        (chain.sum / u32::from(chain.contacts)) as Point
    }

    /// Both liberties of a chain that has exactly two.
    pub fn two_liberties(&self, stone: Point) -> Option<[Point; 2]> {
        if self.chains[self.head(stone)].contacts > 8 {
            return None;
        }
        let mut found = ArrayVec::<Point, 2>::new();
        for member in self.stones(stone) {
            for point in neighbours(member) {
                if self.colour(point) == EMPTY && !found.contains(&point) {
                    found.try_push(point).ok()?;
                }
            }
        }
        found.into_inner().ok()
    }

    /// The stones of the chain at `stone`.
    #[inline(always)]
    pub fn stones(&self, stone: Point) -> impl Iterator<Item = Point> {
        let after =
            move |&at: &Point| Some(self.next[at % POINTS].into()).filter(|&next| next != stone);
        std::iter::successors(Some(stone), after)
    }

    /// Whether the mover may play on an empty point. Playouts never commit suicide.
    #[inline(always)]
    pub fn is_legal(&self, point: Point) -> bool {
        let gives_liberty = |beside| match self.colour(beside) {
            EMPTY => true,
            BORDER => false,
            colour => (colour == self.mover as Colour) != self.is_in_atari(beside),
        };
        point != self.ko && neighbours(point).into_iter().any(gives_liberty)
    }

    /// Plays a legal move or a pass, and gives the number of stones that it takes.
    pub fn play(&mut self, point: Point) -> u32 {
        let (own, enemy) = (self.mover as Colour, !self.mover as Colour);
        (self.mover, self.ko) = (!self.mover, NOWHERE);
        if point == NOWHERE {
            return 0;
        }
        self.put(point, own);
        let mut taken = 0;
        for beside in neighbours(point) {
            if self.colour(beside) == enemy && self.chains[self.head(beside)].contacts == 0 {
                taken += self.remove(beside, own);
            }
        }
        if taken == 1 && self.chain_size(point) == 1 && self.is_in_atari(point) {
            self.ko = self.last_liberty(point);
        }
        taken
    }

    fn vacate(&mut self, point: Point) {
        self.colours[point] = EMPTY;
        self.places[point] = self.empties.len() as u16;
        self.empties.push(point as u16);
    }

    #[inline(always)]
    fn put(&mut self, point: Point, colour: Colour) {
        let place = self.places[point];
        self.places[usize::from(self.empties[self.empties.len() - 1])] = place;
        self.empties.swap_remove(place.into());
        self.colours[point] = colour;
        (self.heads[point], self.next[point]) = (point as u16, point as u16);
        self.chains[point] = Chain { stones: 1, ..Chain::default() };
        for beside in neighbours(point) {
            match self.colour(beside) {
                EMPTY => self.chains[point].gain(beside),
                BORDER => {}
                _ => self.chains[self.head(beside)].lose(point),
            }
        }
        for beside in neighbours(point) {
            if self.colour(beside) == colour && self.head(beside) != self.head(point) {
                self.join(self.head(point), self.head(beside));
            }
        }
    }

    fn join(&mut self, first: Point, second: Point) {
        let is_first_larger = self.chains[first].stones > self.chains[second].stones;
        let (kept, merged) = if is_first_larger { (first, second) } else { (second, first) };
        let mut stone = merged;
        for _ in 0..self.chains[merged].stones {
            self.heads[stone] = kept as u16;
            stone = self.next[stone].into();
        }
        self.next.swap(kept, merged);
        let (added, chain) = (self.chains[merged], &mut self.chains[kept]);
        chain.stones += added.stones;
        chain.contacts += added.contacts;
        chain.sum += added.sum;
        chain.sum_of_squares += added.sum_of_squares;
    }

    fn remove(&mut self, mut stone: Point, captor: Colour) -> u32 {
        let size = self.chain_size(stone);
        for _ in 0..size {
            self.vacate(stone);
            for beside in neighbours(stone) {
                if self.colour(beside) == captor {
                    self.chains[self.head(beside)].gain(stone);
                }
            }
            stone = self.next[stone].into();
        }
        size
    }

    /// At the end of a playout, 1 for a point of Black's, -1 for White's and 0 for neither's.
    pub fn owner(&self, point: Point) -> i32 {
        let touches = |side: Side| match self.colour(point) {
            EMPTY => neighbours(point).iter().any(|&beside| self.colour(beside) == side as Colour),
            colour => colour == side as Colour,
        };
        i32::from(touches(Side::P1)) - i32::from(touches(Side::P2))
    }
}
