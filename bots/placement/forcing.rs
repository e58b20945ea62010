//! Forcing sequences: every move of the attacker threatens to win, so every reply is known. A reply
//! may itself threaten, and then the attacker's block must be a threat too.

use ludus::bits::Bits;
use ludus::game::{Game, Step};
use ludus::games::placement::{Marks, Placement};

/// The attacking moves after which one search gives up; the main search then goes on from there.
const MAX_ATTACKS: u32 = 1000;

/// The length of some win by threats alone, for a mover who has no immediate win.
#[inline(always)]
pub fn plies_to_win<const SIZE: u32, const LEVELS: u32>(
    game: Placement<SIZE, LEVELS>,
    marks: &Marks,
) -> Option<i32> {
    let attacks = attacks_in(game.shape().sets(), marks.own, marks.other);
    if attacks == 0 {
        return None;
    }
    Hunt { game, refuted: [0; 256], attacks_left: MAX_ATTACKS }.attack(marks, attacks)
}

/// The empty cells of those `sets` that lack two of `marks` and hold none of `blockers`.
#[inline(always)]
fn attacks_in(sets: &[u64], marks: u64, blockers: u64) -> u64 {
    sets.iter().fold(0, |cells, set| {
        let missing = set & !marks;
        let second = missing & missing.wrapping_sub(1);
        let lacks_two = second & second.wrapping_sub(1) == 0;
        cells | if lacks_two && set & blockers == 0 { missing } else { 0 }
    })
}

struct Hunt<const SIZE: u32, const LEVELS: u32> {
    game: Placement<SIZE, LEVELS>,
    /// Parts of the keys of positions already tried: the same threats come in many orders.
    refuted: [u32; 256],
    attacks_left: u32,
}

impl<const SIZE: u32, const LEVELS: u32> Hunt<SIZE, LEVELS> {
    /// `attacks` holds every cell that makes a threat, and some that no longer do.
    fn attack(&mut self, marks: &Marks, attacks: u64) -> Option<i32> {
        let game = self.game;
        let allowed =
            if marks.other_threats == 0 { game.empty(marks) } else { marks.other_threats };
        let mut plies = None;
        for cell in (attacks & allowed).cells() {
            let attacked = game.play(marks, Step(cell as u16));
            let threats = attacked.other_threats;
            if threats & threats.wrapping_sub(1) != 0 {
                return Some(3);
            }
            if threats == 0 || plies.is_some() || self.attacks_left == 0 {
                continue;
            }
            self.attacks_left -= 1;
            let blocked = game.play(&attacked, Step(threats.first() as u16));
            let is_double_reply =
                blocked.other_threats & blocked.other_threats.wrapping_sub(1) != 0;
            if !is_double_reply && self.is_new(game.key(&blocked)) {
                let opened =
                    attacks_in(game.shape().sets_through(cell), blocked.own, blocked.other);
                plies = self.attack(&blocked, attacks | opened).map(|plies| plies + 2);
            }
        }
        plies
    }

    fn is_new(&mut self, key: u64) -> bool {
        let mark = (key >> 32) as u32;
        std::mem::replace(&mut self.refuted[usize::from(key as u8)], mark) != mark
    }
}
