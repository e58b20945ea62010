//! Who can reach which squares of an Amazons board, and the counts that the network gets of that.

use ludus::game::bits::Bits;
use ludus::games::amazons::Board;
use ludus::games::amazons::rays::{STRIDE, neighbourhood, queen_reach};
use ludus::simd::Cpu;

use crate::distances::{Race, gates, king_race, queen_race};

pub const AMOUNTS: usize = 58;

pub struct Survey {
    pub kings: Race,
    pub queens: Race,
    /// The squares that both sides can reach.
    pub shared: u128,
    /// Those of them that both reach in as many moves.
    pub tied: u128,
    /// Where an arrow that is still to come can land.
    pub in_range: u128,
}

impl Survey {
    #[inline(always)]
    pub fn new<C: Cpu>(cpu: C, board: &Board) -> Survey {
        let kings = king_race(cpu, board);
        let queens = queen_race(cpu, board, kings.reached[0] | kings.reached[1]);
        let shared = kings.reached[0] & kings.reached[1];
        let tied = shared & !(queens.nearer[0] | queens.nearer[1]);
        let in_range = board.shooter.map_or(0, |square| queen_reach(square.into(), board.empty));
        Survey { kings, queens, shared, tied, in_range }
    }

    /// The [`gates`] to the squares beyond each side's ground.
    #[inline(always)]
    pub fn gates<C: Cpu>(&self, cpu: C, board: &Board) -> [[u128; 2]; 3] {
        gates(cpu, board, self.kings.nearer.map(|ground| !ground))
    }

    /// The counts, with each side's penalties among them. Stored networks rely on the order.
    #[inline(always)]
    pub fn amounts<C: Cpu>(
        &self,
        cpu: C,
        board: &Board,
        [own, other]: [[i32; 4]; 2],
    ) -> [i32; AMOUNTS] {
        let count = |squares: u128| squares.count() as i32;
        let lead = |[own, other]: [u128; 2]| count(own) - count(other);
        let &Survey { ref kings, ref queens, shared, tied, in_range } = self;
        let ([own_nearer, other_nearer], [own_first, other_first]) = (queens.nearer, queens.first);
        let [own_second, other_second] = queens.second;
        let [single_gates, double_gates, triple_gates] = self.gates(cpu, board);
        // A square that is joined to others only by its corners often cannot be filled.
        let cornered =
            !(board.empty << 1 | board.empty >> 1 | board.empty << STRIDE | board.empty >> STRIDE);
        [
            queens.territory(),
            kings.territory(),
            queens.lead / 4,
            kings.lead / 4,
            lead(kings.reached),
            count(tied) / 2,
            count(shared) / 4,
            count(own_first) / 2 - 10,
            count(other_first) / 2 - 10,
            count(own_first & !other_first) - count(other_first & !own_first),
            // Squares that are a side's by both measures are the safest, and those at a border least so.
            lead([own_nearer & kings.nearer[0], other_nearer & kings.nearer[1]]),
            count(own_nearer & !neighbourhood(other_nearer | tied)) / 2,
            count(other_nearer & !neighbourhood(own_nearer | tied)) / 2,
            count(own_first & kings.nearer[1]),
            count(other_first & kings.nearer[0]),
            count(own_first & neighbourhood(board.other)),
            count(other_first & neighbourhood(board.own)),
            count(in_range & other_first),
            count(in_range & neighbourhood(board.other)),
            count(in_range & kings.nearer[1]),
            own[0],
            own[1],
            own[2],
            own[3],
            other[0],
            other[1],
            other[2],
            other[3],
            count(own_first & other_first) / 2,
            count(kings.reached[0] & !shared) / 2,
            count(own_nearer & cornered),
            count(other_nearer & cornered),
            count(own_nearer & kings.nearer[1]),
            count(other_nearer & kings.nearer[0]),
            count(own_first & other_first & neighbourhood(own_nearer)) / 2,
            count(own_first & other_first & neighbourhood(other_nearer)) / 2,
            count(single_gates[0]),
            count(double_gates[0]),
            count(triple_gates[0]),
            count(single_gates[1]),
            count(double_gates[1]),
            count(triple_gates[1]),
            count(single_gates[0] & other_first),
            count(double_gates[0] & other_first),
            count(single_gates[1] & own_first),
            count(double_gates[1] & own_first),
            count(double_gates[1] & in_range),
            count(single_gates[1] & in_range),
            count(own_first & !other_second),
            count(other_first & !own_second),
            count(own_second & shared & !other_first) / 2,
            count(other_second & shared & !own_first) / 2,
            count(own_first & !other_first & other_second),
            count(other_first & !own_first & own_second),
            count(shared & !own_second),
            count(shared & !other_second),
            count(own_first & other_first & kings.nearer[0]),
            count(own_first & other_first & kings.nearer[1]),
        ]
    }
}
