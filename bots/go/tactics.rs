//! What a move does to the liberties and eyes round it.

use arrayvec::ArrayVec;

use crate::board::{BORDER, Board, Colour, EMPTY, NOWHERE, Point, diagonals, neighbours};

/// A few moves to choose among.
pub type Candidates = ArrayVec<Point, 16>;

impl Board {
    /// Whether the mover would fill an eye of its own that is not false.
    #[inline(always)]
    pub fn fills_eye(&self, point: Point) -> bool {
        let own = self.mover as Colour;
        let is_wall = |beside| match self.colour(beside) {
            BORDER => true,
            colour => colour == own && !self.is_in_atari(beside),
        };
        neighbours(point).into_iter().all(is_wall) && {
            let corners = diagonals(point).map(|corner| self.colour(corner));
            let enemies = corners.into_iter().filter(|&colour| colour == own ^ 1).count();
            enemies + usize::from(corners.contains(&BORDER)) < 2
        }
    }

    /// The liberties, counted up to `ENOUGH`, of the chain that `colour` would make at `point`.
    /// A capture counts as one liberty, or as enough if it takes several stones.
    pub fn liberties_after<const ENOUGH: usize>(&self, point: Point, colour: Colour) -> usize {
        let mut found = ArrayVec::<Point, ENOUGH>::new();
        let mut is_enough_with = |liberty: Point| {
            if liberty != point && !found.contains(&liberty) {
                found.push(liberty);
            }
            found.is_full()
        };
        for beside in neighbours(point) {
            let is_victim = self.colour(beside) == colour ^ 1 && self.is_in_atari(beside);
            if is_victim && self.chain_size(beside) > 1
                || (is_victim || self.colour(beside) == EMPTY) && is_enough_with(beside)
            {
                return ENOUGH;
            }
        }
        for beside in neighbours(point) {
            if self.colour(beside) == colour && !self.is_in_atari(beside) {
                for stone in self.stones(beside) {
                    if neighbours(stone)
                        .into_iter()
                        .any(|at| self.colour(at) == EMPTY && is_enough_with(at))
                    {
                        return ENOUGH;
                    }
                }
            }
        }
        found.len()
    }

    /// The number of stones that the mover would leave in atari by playing at `point`.
    #[inline(always)]
    pub fn self_atari_size(&self, point: Point) -> u32 {
        let own = self.mover as Colour;
        let open = neighbours(point).into_iter().filter(|&at| self.colour(at) == EMPTY).count();
        if open >= 2 || self.liberties_after::<2>(point, own) >= 2 {
            return 0;
        }
        1 + self.chains_beside(point, own).iter().map(|&head| self.chain_size(head)).sum::<u32>()
    }

    /// One stone of each chain of `colour` beside `point`.
    #[inline(always)]
    pub fn chains_beside(&self, point: Point, colour: Colour) -> ArrayVec<Point, 4> {
        let mut heads = ArrayVec::new();
        for beside in neighbours(point) {
            if self.colour(beside) == colour && !heads.contains(&self.head(beside)) {
                heads.push(self.head(beside));
            }
        }
        heads
    }

    /// Adds the legal moves that capture a neighbour of the mover's chain at `stone`.
    pub fn add_counter_captures(&self, stone: Point, moves: &mut Candidates) {
        for beside in self.stones(stone).flat_map(neighbours) {
            if self.colour(beside) == !self.mover as Colour && self.is_in_atari(beside) {
                let point = self.last_liberty(beside);
                if self.is_legal(point) && !moves.contains(&point) {
                    let _ = moves.try_push(point);
                }
            }
        }
    }

    /// Whether a ladder still takes the mover's chain at `stone`, which is in atari, if it runs.
    pub fn is_caught(&self, stone: Point) -> bool {
        /// The moves that one reading may try: enough to cross the board, with false turns.
        const MAX_MOVES: u32 = 80;
        let mut moves_left = MAX_MOVES;
        self.clone().is_caught_within(stone, &mut moves_left)
    }

    fn is_caught_within(&mut self, stone: Point, moves_left: &mut u32) -> bool {
        let (way_out, runner) = (self.last_liberty(stone), self.mover as Colour);
        if !self.is_legal(way_out) {
            return true;
        }
        self.play(way_out);
        let Some(liberties) = self.two_liberties(stone) else { return self.is_in_atari(stone) };
        [liberties, [liberties[1], liberties[0]]].into_iter().any(|[atari, escape]| {
            if *moves_left == 0
                || !self.is_legal(atari)
                || self.liberties_after::<4>(escape, runner) > 3
            {
                return false;
            }
            *moves_left -= 1;
            let (mut chase, mut captures) = (self.clone(), Candidates::new());
            chase.play(atari);
            chase.add_counter_captures(stone, &mut captures);
            captures.is_empty()
                && chase.is_in_atari(stone)
                && chase.is_caught_within(stone, moves_left)
        })
    }

    /// The point that decides whether the small empty region at `start` makes one eye or two.
    pub fn vital_point(&self, start: Point) -> Option<Point> {
        let open = |point| neighbours(point).into_iter().filter(|&at| self.colour(at) == EMPTY);
        let mut region = ArrayVec::<Point, 5>::from_iter([start]);
        let (mut vital, mut most, mut is_tied) = (NOWHERE, 1, true);
        let mut next = 0;
        while let Some(&point) = region.get(next) {
            if neighbours(point).iter().any(|&at| self.colour(at) == self.mover as Colour) {
                return None;
            }
            for beside in open(point) {
                if !region.contains(&beside) {
                    region.try_push(beside).ok()?;
                }
            }
            let degree = open(point).count();
            if degree >= most {
                (vital, most, is_tied) = (point, degree, degree == most);
            }
            next += 1;
        }
        (!is_tied).then_some(vital)
    }
}
