//! The mock as a `CodinGame` bot.

use ludus::protocol::codingame::{move_line, parse_move};

use crate::{Fault, Mock, say};

/// Plays until the input ends.
pub fn serve(mock: &mut Mock, mut lines: impl Iterator<Item = String>) -> Option<()> {
    loop {
        if let Some(last) = parse_move(&lines.next()?) {
            mock.game.play_text(&last).ok()?;
        }
        let count = lines.next()?.parse().ok()?;
        let offered: Vec<_> =
            lines.by_ref().take(count).filter_map(|line| parse_move(&line)).collect();
        let is_forced = count == 1 && !mock.has(Fault::IgnoresList);
        let choice = mock.pick(&*mock.game, if is_forced { &offered } else { &[] })?;
        mock.game.play_text(&choice).ok()?;
        say(format_args!("{} good luck", mock.deliver(move_line(&choice))));
    }
}
