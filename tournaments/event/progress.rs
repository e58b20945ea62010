//! What a run tells its user while it plays. It goes to standard error, and results to the output.

use std::io::{IsTerminal, Write, stderr};
use std::path::Path;
use std::time::{Duration, Instant};

use super::game::StoredGame;
use super::ledger::Ledger;
use crate::statistics::{Estimate, Sample};
use crate::tuning::Spsa;

/// How often a line is added where the last one cannot be redrawn.
const LOG_INTERVAL: Duration = Duration::from_secs(1);
/// An engine that always fails would otherwise bury everything else.
const MAX_FORFEITS_SHOWN: u64 = 20;

#[derive(Default)]
pub struct ProgressLine {
    shown: Option<(Instant, u64)>,
    forfeits: u64,
    has_warned_of_repeats: bool,
}

/// Prints a line of its own. A closed stream must not stop the games.
pub fn say(message: &str) {
    let clear = if stderr().is_terminal() { "\r\x1b[K" } else { "" };
    let _ = stderr().write_all(format!("{clear}{message}\n").as_bytes());
}

impl ProgressLine {
    pub fn note(&mut self, game: &StoredGame, ledger: &Ledger, forfeits_folder: &Path) {
        if let Some(side) = game.forfeiter().filter(|_| self.forfeits < MAX_FORFEITS_SHOWN) {
            self.forfeits += 1;
            say(&format!(
                "warning: {} forfeits game {} ({}): {}; see {}.*",
                [&game.p1, &game.p2][side as usize],
                game.id,
                game.reason.name(),
                game.detail.replace(char::is_control, " "),
                forfeits_folder.join(game.id.to_string()).display(),
            ));
        }
        if ledger.tallies[game.contest].repeats > 0 && !self.has_warned_of_repeats {
            self.has_warned_of_repeats = true;
            say("warning: games are repeating each other move for move; use more openings");
        }
    }

    pub fn show(&mut self, ledger: &Ledger, contest: usize, title: &str, scheduled: u64) {
        let played = ledger.tallies[contest].played;
        let is_due = |(at, shown): (Instant, u64)| shown != played && at.elapsed() >= LOG_INTERVAL;
        let is_terminal = stderr().is_terminal();
        if !is_terminal && !self.shown.is_none_or(is_due) {
            return;
        }
        self.shown = Some((Instant::now(), played));
        let standing = if let Some(spsa) = &ledger.spsa {
            estimates_text(spsa)
        } else if ledger.definition.contests[contest].engines.len() == 2 {
            duel_text(ledger, contest)
        } else {
            title.to_owned()
        };
        let line = format!("{played}/{scheduled} games  {standing}");
        if is_terminal {
            // A line that wraps cannot be redrawn, so wrapping is off while it is written.
            let _ = stderr().write_all(format!("\r\x1b[?7l{line}\x1b[K\x1b[?7h").as_bytes());
        } else {
            say(&line);
        }
    }

    pub fn clear() {
        if stderr().is_terminal() {
            let _ = stderr().write_all(b"\r\x1b[K");
        }
    }
}

fn estimates_text(spsa: &Spsa) -> String {
    let named = spsa.names().zip(&spsa.estimates);
    named.map(|(name, estimate)| format!("{name}={estimate:.2}")).collect::<Vec<_>>().join(" ")
}

fn duel_text(ledger: &Ledger, contest: usize) -> String {
    let meeting = ledger.tallies[contest].meeting(0, 0, 1);
    let [losses, draws, wins] = meeting.games;
    let estimate = Estimate::of(&Sample::Pairs(meeting.pairs));
    let elo = estimate.elo.zip(estimate.elo_err);
    let elo = elo.map(|(elo, error)| format!("  Elo {elo:+.1} ± {error:.1}"));
    let llr = ledger.sprt.as_ref().map(|track| {
        let (lower, upper) = track.test.bounds();
        format!("  LLR {:.2} ({lower:.2}, {upper:.2})", track.llr)
    });
    format!("+{wins} ={draws} -{losses}{}{}", elo.unwrap_or_default(), llr.unwrap_or_default())
}
