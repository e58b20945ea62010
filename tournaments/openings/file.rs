//! Files of openings: a move list or a position on each line, or game records.

use std::collections::HashSet;
use std::path::Path;

use anyhow::{Context, Result, anyhow, ensure};
use ludus::protocol::ugi::Command;
use ludus::referee::Referee;
use ludus::{records, text_file};

use super::Opening;
use crate::player::Arbiter;

const MAX_FILE_BYTES: u64 = 256 << 20;
/// What spreadsheets and lists put around and between moves.
const PUNCTUATION: [char; 4] = [',', ';', '"', '\t'];
const RESULTS: [&str; 4] = ["*", "1-0", "0-1", "1/2-1/2"];

/// Every opening in a file, in order. Each is legal and leaves a game to play.
pub fn load(path: &Path, arbiter: &mut Arbiter) -> Result<Vec<Opening>> {
    let is_record = path.extension().is_some_and(|extension| {
        ["sgf", "ogn", "pgn"].iter().any(|known| extension.eq_ignore_ascii_case(known))
    });
    let openings = match arbiter.referee() {
        Some(referee) if is_record => read_records(path, referee),
        _ => read_lines(path, arbiter),
    };
    let openings = openings.with_context(|| format!("in the openings file {}", path.display()))?;
    ensure!(!openings.is_empty(), "the openings file {} has no openings", path.display());
    let repeats = openings.len() - openings.iter().collect::<HashSet<_>>().len();
    if repeats > 0 {
        log::warn!("{repeats} of the openings in {} repeat earlier ones", path.display());
    }
    Ok(openings)
}

fn read_records(path: &Path, rules: &dyn Referee) -> Result<Vec<Opening>> {
    let records = records::read_file(path, Some(rules))?;
    let checked = records.iter().zip(1..).map(|(record, number)| {
        let referee = &*record.referee;
        ensure!(referee.options() == rules.options(), "game {number} has other rule options");
        ensure!(referee.outcome().is_none(), "game {number} is already over");
        Ok(Opening::of(referee))
    });
    checked.collect()
}

fn read_lines(path: &Path, arbiter: &mut Arbiter) -> Result<Vec<Opening>> {
    let text = text_file::read(path, MAX_FILE_BYTES)?;
    let mut openings = Vec::new();
    for (line, number) in text.lines().flat_map(|line| line.split('\r')).zip(1..) {
        let line = line.split('#').next().unwrap_or_default();
        let line = line.trim_matches(|c: char| c.is_whitespace() || PUNCTUATION.contains(&c));
        if !line.is_empty() {
            read_line(line, arbiter).with_context(|| format!("line {number}"))?;
            openings.push(arbiter.line().clone());
        }
    }
    Ok(openings)
}

fn read_line(line: &str, arbiter: &mut Arbiter) -> Result<()> {
    let commands = [line.to_owned(), format!("position {line}"), format!("position fen {line}")];
    let [whole, bare, position] = commands.each_ref().map(|text| match Command::parse(text) {
        Ok(Command::Position { start, moves }) => Some((start, moves)),
        _ => None,
    });
    let position =
        position.filter(|(start, _)| start.is_some_and(|text| is_position(text, arbiter)));
    let (start, moves) = whole.or(bare).or(position).unwrap_or((None, line));
    arbiter.begin(start)?.map_err(|cause| anyhow!(cause))?;
    for word in moves.split_whitespace().filter(|word| !RESULTS.contains(word)) {
        play_word(word, arbiter)?;
    }
    ensure!(arbiter.outcome().is_none(), "the game is already over");
    Ok(())
}

/// Whether a line without a keyword is meant as a position, even as a faulty one.
fn is_position(text: &str, arbiter: &Arbiter) -> bool {
    let board = text.split(|c: char| c.is_whitespace() || PUNCTUATION.contains(&c)).next();
    let board = board.unwrap_or_default();
    let has_ranks = board.matches('/').count() >= 2;
    let has_pits =
        board.starts_with(|c: char| c.is_ascii_digit()) && board.matches('-').count() >= 4;
    has_ranks
        || has_pits
        || arbiter.referee().is_some_and(|rules| rules.duplicate().set_position(text).is_ok())
}

/// Plays one move, which may have a comma in it, or several with punctuation between them.
fn play_word(word: &str, arbiter: &mut Arbiter) -> Result<()> {
    let word = without_move_number(word.trim_matches(PUNCTUATION));
    if word.is_empty() {
        return Ok(());
    }
    let Err(cause) = arbiter.play(word)? else { return Ok(()) };
    if word.contains(PUNCTUATION) {
        return word.split(PUNCTUATION).try_for_each(|part| play_word(part, arbiter));
    }
    let mut joined = arbiter.referee().ok_or_else(|| anyhow!(cause))?.duplicate();
    let known = joined.move_count();
    joined.play_list(word)?;
    for text in &Opening::of(&*joined).moves[known..] {
        arbiter.play(text)?.map_err(|cause| anyhow!(cause))?;
    }
    Ok(())
}

/// What follows the `12.` or `12...` that may begin a word.
fn without_move_number(word: &str) -> &str {
    let rest = word.trim_start_matches(|c: char| c.is_ascii_digit());
    if rest.starts_with('.') { rest.trim_start_matches('.') } else { word }
}
