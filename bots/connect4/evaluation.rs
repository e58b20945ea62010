//! Connect Four's features: lines that are still open, and who wins the waiting game.
//!
//! When both sides have threats that cannot be played yet, the board fills up around them. The
//! replier, who moves last, can then claim the reply cells, and the leader gets the rest: so a
//! threat counts most on a row that will fall to its owner, and the two sides have separate weights.

use ludus::bits::{Bits, open_lines};
use ludus::games::connect4::{Connect4, Discs};

const SIDE_FEATURES: usize = 9;
pub const FEATURES: usize = 2 * SIDE_FEATURES + 4;

#[inline(always)]
pub fn features<B: Bits>(game: &Connect4<B>, discs: &Discs<B>, mut visit: impl FnMut(usize, i32)) {
    let empty = game.all_cells() ^ discs.all();
    let mover_leads = empty.count().is_multiple_of(2);
    let (leader, replier, sign) =
        if mover_leads { (discs.own, discs.other, 1) } else { (discs.other, discs.own, -1) };
    let leader_threats = game.completions(leader) & empty;
    let replier_threats = game.completions(replier) & empty;
    // A threat right above the opponent's is never reached.
    let (leader_threats, replier_threats) =
        (leader_threats & !(replier_threats << 1), replier_threats & !(leader_threats << 1));
    let leader_rows = game.all_cells() ^ game.reply_cells();

    let leader_features = side_features(game, leader, empty, leader_threats, leader_rows);
    let replier_features = side_features(game, replier, empty, replier_threats, game.reply_cells());
    for index in 0..SIDE_FEATURES {
        visit(index, sign * leader_features[index] as i32);
        visit(SIDE_FEATURES + index, -sign * replier_features[index] as i32);
    }
    // A threat on the leader's rows takes its column out of play, and so beats the replier's.
    let replier_timely = replier_threats & game.reply_cells();
    let leader_wins_wait =
        leader_threats & leader_rows & game.up_to_lowest(replier_timely) != B::EMPTY;
    let replier_wins_wait = !leader_wins_wait && replier_timely != B::EMPTY;
    visit(2 * SIDE_FEATURES, sign * i32::from(leader_wins_wait));
    visit(2 * SIDE_FEATURES + 1, -sign * i32::from(replier_wins_wait));
    visit(2 * SIDE_FEATURES + 2, sign);
    visit(2 * SIDE_FEATURES + 3, 1);
}

/// Vertical lines are left out: one disc on top stops them.
#[inline(always)]
fn side_features<B: Bits>(
    game: &Connect4<B>,
    discs: B,
    empty: B,
    threats: B,
    own_rows: B,
) -> [u32; SIDE_FEATURES] {
    let lines = |direction| open_lines(discs, empty, direction);
    let [_, falling, across, rising] = game.directions();
    let (falling, across, rising) = (lines(falling), lines(across), lines(rising));
    [
        threats.count(),
        (threats & own_rows).count(),
        // Two threats, one on top of the other, win whoever has to fill the column.
        u32::from(threats & threats << 1 != B::EMPTY),
        across.0.count(),
        across.1.count(),
        (across.0 & own_rows).count(),
        (across.1 & own_rows).count(),
        falling.0.count() + rising.0.count(),
        falling.1.count() + rising.1.count(),
    ]
}
