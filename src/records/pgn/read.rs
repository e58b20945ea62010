//! Reading a game of OGN or PGN-style text.

use std::collections::HashMap;

use super::{FORMAT, WARI_VARIANTS, unescape_comment};
use crate::error::Quoted;
use crate::game::Outcome;
use crate::records::{Fault, GameRecord, Tags, check_length, start_of};
use crate::referee::Referee;

/// The value of each tag, under its name in lower case.
type Header = HashMap<String, String>;

/// Whether some line of `text` is a tag.
pub fn has_tag(text: &str) -> bool {
    text.lines().any(|line| line.trim_start().starts_with('[') && line.contains('"'))
}

/// Where the next game begins.
pub fn find_game(text: &str) -> Option<usize> {
    let game = skip_blank(text);
    (!game.is_empty()).then_some(text.len() - game.len())
}

/// Takes one game off the front of `text`.
pub fn take(text: &mut &str, expected: Option<&dyn Referee>) -> Result<GameRecord, Fault> {
    let header = take_header(text)?;
    let mut record = GameRecord::new(start(&header, expected)?);
    header.get("comment").inspect(|comment| record.add_comment(comment));
    let last_word = take_moves(text, &mut record)?;
    let known = |name: &str| header.get(&name.to_ascii_lowercase()).filter(|value| *value != "?");
    let tag = |name| known(name).cloned().unwrap_or_default();
    let player = |names: [&str; 2]| names.into_iter().find_map(known).cloned().unwrap_or_default();
    let [first, second] = record.referee.info().sides;
    record.tags = Tags {
        players: [player([first, "White"]), player([second, "Black"])],
        event: tag("Event"),
        site: tag("Site"),
        round: tag("Round"),
        date: known("Date")
            .filter(|date| !date.starts_with('?'))
            .map_or_else(String::new, |date| date.replace('.', "-")),
        outcome: parse_result(&tag("Result")).or(last_word).or(record.referee.outcome()),
        reason: tag("Termination"),
        margin: None,
    };
    Ok(record)
}

/// Passes over white space, the byte-order marks of joined files, and `;` or `%` remarks.
fn skip_blank(mut text: &str) -> &str {
    loop {
        text = text.trim_start_matches(|c: char| c.is_whitespace() || c == '\u{feff}');
        if !text.starts_with([';', '%']) {
            return text;
        }
        text = text.split_once(['\n', '\r']).map_or("", |(_, rest)| rest);
    }
}

/// A name that comes again begins the next game: Aualé writes nothing after an unplayed one.
fn take_header(text: &mut &str) -> Result<Header, Fault> {
    let mut header = Header::new();
    while let Some(tag) = skip_blank(text).strip_prefix('[') {
        let (name, value, rest) = split_tag(tag).ok_or_else(|| {
            let line = Quoted::from(skip_blank(text).lines().next().unwrap_or_default());
            format!("the tag {line} is not written like [Name \"value\"]")
        })?;
        if header.contains_key(&name) {
            break;
        }
        header.insert(name, value);
        *text = rest;
    }
    Ok(header)
}

fn split_tag(text: &str) -> Option<(String, String, &str)> {
    let (name, quoted) = text.split_once('"')?;
    let name = Some(name.trim()).filter(|name| !name.contains([']', '\n']))?;
    let (mut value, mut characters) = (String::new(), quoted.chars());
    loop {
        match characters.next()? {
            '"' => break,
            '\\' if characters.as_str().starts_with(['"', '\\']) => value.extend(characters.next()),
            character => value.push(character),
        }
    }
    Some((name.to_ascii_lowercase(), value, characters.as_str().trim_start().strip_prefix(']')?))
}

fn start(header: &Header, expected: Option<&dyn Referee>) -> Result<Box<dyn Referee>, Fault> {
    if let Some(format) = header.get("format")
        && format.starts_with("ludus-")
        && format != FORMAT
    {
        let format = Quoted::from(format.as_str());
        return Err(format!("its format is {format}, and this version reads {FORMAT}").into());
    }
    let variant = header.get("variant").map(|variant| variant.trim());
    let variant = variant.or(expected.map(|referee| referee.info().id));
    let variant = variant.ok_or("it is not SGF, and has no Variant tag to name its game")?;
    let wari = WARI_VARIANTS.iter().find(|(_, name)| name.eq_ignore_ascii_case(variant));
    let mut referee = start_of(wari.map_or(variant, |_| "wari"), expected)?;
    if let Some((rules, _)) = wari {
        referee.set_option("Rules", rules)?;
    }
    for spec in referee.info().options {
        if let Some(value) = header.get(&spec.name.to_ascii_lowercase()) {
            referee.set_option(spec.name, value)?;
        }
    }
    if let Some(position) = header.get("fen") {
        referee.set_position(position)?;
    }
    Ok(referee)
}

/// Plays the moves up to the result or the next game's tags, and gives that result.
fn take_moves(text: &mut &str, record: &mut GameRecord) -> Result<Option<Outcome>, Fault> {
    let mut ending = None;
    loop {
        *text = skip_blank(text);
        match text.chars().next() {
            Some('{') => record.add_comment(&unescape_comment(take_comment(text)?)),
            Some('(') if ending.is_none() => skip_variation(text)?,
            Some(first) if first != '[' && ending.is_none() => {
                let word = take_word(text);
                if word == "*" || parse_result(word).is_some() {
                    ending = Some(word);
                } else if !word.starts_with('$') {
                    let word = without_number(word).trim_end_matches(['!', '?']);
                    play(record.referee.as_mut(), word)?;
                }
            }
            _ => return Ok(ending.and_then(parse_result)),
        }
    }
}

fn play(referee: &mut dyn Referee, word: &str) -> Result<(), Fault> {
    if word.contains(char::is_whitespace) {
        referee.play_text(word)?;
    } else {
        referee.play_list(word)?;
    }
    check_length(referee.move_count())
}

fn take_comment<'a>(text: &mut &'a str) -> Result<&'a str, Fault> {
    let (comment, rest) = text[1..].split_once('}').ok_or("a comment has no closing '}'")?;
    *text = rest;
    Ok(comment)
}

fn skip_variation(text: &mut &str) -> Result<(), Fault> {
    let mut depth = 0_usize;
    loop {
        *text = &text[text.find(['(', ')', '{']).ok_or("a variation has no closing ')'")?..];
        if text.starts_with('{') {
            take_comment(text)?;
            continue;
        }
        depth = if text.starts_with('(') { depth + 1 } else { depth - 1 };
        *text = &text[1..];
        if depth == 0 {
            return Ok(());
        }
    }
}

/// Keller's long form has spaces inside one move, after its punctuation: `d4d3:d2,d1; d3c3:e3`.
fn take_word<'a>(text: &mut &'a str) -> &'a str {
    let mut is_open = false;
    let end = text.find(|character: char| {
        if !character.is_whitespace() {
            is_open = matches!(character, ':' | ',' | ';');
        }
        character == '{' || character.is_whitespace() && !is_open
    });
    let word;
    (word, *text) = text.split_at(end.unwrap_or(text.len()));
    word.trim_end()
}

fn without_number(word: &str) -> &str {
    let after_digits = word.trim_start_matches(|character: char| character.is_ascii_digit());
    if after_digits.starts_with('.') { after_digits.trim_start_matches('.') } else { word }
}

/// Reads `1-0`, `1/2-1/2` or two counts of seeds.
fn parse_result(text: &str) -> Option<Outcome> {
    let total = |text: &str| match text.trim() {
        "1/2" | "½" => Some(0.5),
        number => number.parse::<f64>().ok(),
    };
    let (first, second) = text.split_once('-')?;
    Some(Outcome::by_totals([total(first)?, total(second)?]))
}
