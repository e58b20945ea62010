//! Connect Four's evaluation: lines that are still open, and who wins the waiting game.
//!
//! When both sides have threats that cannot be played yet, the board fills up around them. The
//! side that moves last can then claim the reply cells, and the other side gets the rest: so a
//! threat counts most on a row that will fall to its owner.

use ludus::bits::Bits;
use ludus::games::connect4::{Connect4, Discs};
use ludus::score::Score;

const OPEN_LINE: Score = 4;
const LINE_OF_TWO: Score = 8;
const THREAT: Score = 20;
const THREAT_ON_OWN_ROW: Score = 40;
/// Two threats, one on top of the other, win whoever has to fill the column.
const STACKED_THREATS: Score = 250;
/// A threat on the leader's rows takes a column out of play, and so beats the replier's.
const LEADER_WINS_WAIT: Score = 200;
const REPLIER_WINS_WAIT: Score = 130;

#[inline(always)]
pub fn evaluate<B: Bits>(game: &Connect4<B>, discs: &Discs<B>) -> Score {
    let empty = game.all_cells() ^ discs.all();
    let mover_leads = empty.count().is_multiple_of(2);
    let (leader, replier) =
        if mover_leads { (discs.own, discs.other) } else { (discs.other, discs.own) };
    let leader_threats = game.completions(leader) & empty;
    let replier_threats = game.completions(replier) & empty;
    // A threat right above the opponent's is never reached.
    let (leader_threats, replier_threats) =
        (leader_threats & !(replier_threats << 1), replier_threats & !(leader_threats << 1));
    let leader_timely = leader_threats & !game.reply_cells();
    let replier_timely = replier_threats & game.reply_cells();

    let waiting_game = if leader_timely & up_to_lowest(game, replier_timely) != B::EMPTY {
        LEADER_WINS_WAIT
    } else if replier_timely != B::EMPTY {
        -REPLIER_WINS_WAIT
    } else {
        0
    };
    let for_leader = waiting_game + threats_value(leader_threats, leader_timely)
        - threats_value(replier_threats, replier_timely)
        + lines_value(game, leader, empty)
        - lines_value(game, replier, empty);
    if mover_leads { for_leader } else { -for_leader }
}

/// In each column, the cells up to the lowest of `cells`, or all of them if it has none.
#[inline(always)]
fn up_to_lowest<B: Bits>(game: &Connect4<B>, cells: B) -> B {
    let capped = cells | game.bottom_row() << game.rows();
    (capped - game.bottom_row()) ^ capped
}

#[inline(always)]
fn threats_value<B: Bits>(threats: B, timely: B) -> Score {
    THREAT * threats.count() as Score
        + THREAT_ON_OWN_ROW * timely.count() as Score
        + STACKED_THREATS * Score::from(threats & threats << 1 != B::EMPTY)
}

/// Vertical lines are left out: one disc on top stops them.
#[inline(always)]
fn lines_value<B: Bits>(game: &Connect4<B>, discs: B, empty: B) -> Score {
    let usable = discs | empty;
    let mut value = 0;
    for &direction in &game.directions()[1..] {
        let usable_pairs = usable & usable >> direction;
        let open = usable_pairs & usable_pairs >> (2 * direction);
        let (either, both) = (discs | discs >> direction, discs & discs >> direction);
        let two = both | both >> (2 * direction) | either & either >> (2 * direction);
        value += OPEN_LINE * open.count() as Score + LINE_OF_TWO * (open & two).count() as Score;
    }
    value
}
