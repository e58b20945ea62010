//! Reading an SGF game: its rules, its tags and its main line.

use sgf_parse::SgfProp;
use sgf_parse::unknown_game::Prop;

use super::black;
use super::replay::replay;
use super::tree::{Node, take_main_line};
use crate::error::Quoted;
use crate::game::Outcome;
use crate::games::go::{Go, RuleSet};
use crate::records::{Fault, GameRecord, Tags, start_of};
use crate::referee::Referee;

/// Takes one game off the front of `text`.
pub fn take(text: &mut &str, expected: Option<&dyn Referee>) -> Result<GameRecord, Fault> {
    let line = MainLine(take_main_line(text)?);
    let mut record = line.replay(&*line.rules(expected)?, usize::MAX)?;
    record.tags = line.tags(record.referee.as_ref());
    Ok(record)
}

/// The game at the front of `text`, after at most `moves` moves.
pub fn load(
    mut text: &str,
    current: &dyn Referee,
    moves: usize,
) -> Result<Box<dyn Referee>, Fault> {
    let line = MainLine(take_main_line(&mut text)?);
    let rules = line.rules(Some(current))?;
    let mut referee = line.replay(&*rules, moves)?.referee;
    if let Some(go) = rules.record::<Go>() {
        referee.amend_option::<Go>("Rules", go.game().rules.name())?;
    }
    Ok(referee)
}

struct MainLine(Vec<Node>);

impl MainLine {
    /// The first value of a property, which need not stand in the root.
    fn value(&self, name: &str) -> Option<String> {
        let value = match self.0.iter().flatten().find(|prop| prop.identifier() == name)? {
            Prop::Unknown(_, values) | Prop::Invalid(_, values) => values.first()?.clone(),
            Prop::GM(number) => number.to_string(),
            Prop::SZ((columns, rows)) if columns == rows => columns.to_string(),
            Prop::SZ((columns, rows)) => format!("{columns}:{rows}"),
            Prop::PB(text)
            | Prop::PW(text)
            | Prop::EV(text)
            | Prop::RO(text)
            | Prop::PC(text)
            | Prop::DT(text)
            | Prop::RE(text)
            | Prop::RU(text) => text.text.clone(),
            _ => return None,
        };
        Some(value.trim().replace("\r\n", " ").replace(['\r', '\n'], " "))
            .filter(|text| !text.is_empty())
    }

    /// The standard start, under the options that the game names.
    fn rules(&self, expected: Option<&dyn Referee>) -> Result<Box<dyn Referee>, Fault> {
        let (id, size) = match self.value("GM").as_deref() {
            None | Some("1") => ("go", "19"),
            Some("18") => ("amazons", "10"),
            Some(other) => {
                let other = Quoted::from(other);
                return Err(format!("GM is {other}: only Go (1) and Amazons (18) are read").into());
            }
        };
        let mut referee = start_of(id, expected)?;
        referee.set_option("Size", self.value("SZ").as_deref().unwrap_or(size))?;
        if id == "go" {
            if let Some(komi) = self.value("KM") {
                referee.set_option("Komi", &parse_komi(&komi, self.is_from_fox())?.to_string())?;
            }
            if let Some(rules) = self.rule_set() {
                referee.set_option("Rules", rules.name())?;
            }
        }
        Ok(referee)
    }

    fn is_from_fox(&self) -> bool {
        self.0
            .iter()
            .flatten()
            .any(|property| property.identifier() == "AP" && property.to_string().contains("foxwq"))
    }

    fn rule_set(&self) -> Option<RuleSet> {
        RuleSet::parse(&self.value("RU")?)
    }

    /// A Go game that names no known rules may be played under any that allow its moves.
    fn replay(&self, start: &dyn Referee, moves: usize) -> Result<GameRecord, Fault> {
        self.replay_under(start.duplicate(), moves).or_else(|fault| {
            let replay_as = |rules: RuleSet| {
                let mut start = start.duplicate();
                start.set_option("Rules", rules.name()).ok()?;
                self.replay_under(start, moves).ok()
            };
            let others = [RuleSet::Japanese, RuleSet::NewZealand].into_iter();
            others.filter(|_| self.rule_set().is_none()).find_map(replay_as).ok_or(fault)
        })
    }

    fn replay_under(&self, start: Box<dyn Referee>, moves: usize) -> Result<GameRecord, Fault> {
        let handicap = self.value("HA").and_then(|text| text.parse().ok()).filter(|&n| n >= 2);
        replay(&self.0, start, handicap, moves)
    }

    fn tags(&self, referee: &dyn Referee) -> Tags {
        let text = |name| self.value(name).unwrap_or_default();
        let black = black(referee.info());
        let result = text("RE").to_ascii_lowercase();
        let (winner, how) = result.split_once('+').unwrap_or((&result, ""));
        let outcome = match winner.trim() {
            "b" | "black" => Some(Outcome::Win(black)),
            "w" | "white" => Some(Outcome::Win(!black)),
            "0" | "draw" | "jigo" => Some(Outcome::Draw),
            _ => None,
        };
        let reason = match how.trim().chars().next() {
            Some('r') => "resignation",
            Some('t') => "time",
            Some('f' | 'i') => "forfeit",
            _ => "",
        };
        Tags {
            players: black.orient([text("PB"), text("PW")]),
            event: text("EV"),
            site: text("PC"),
            round: text("RO"),
            date: text("DT"),
            outcome,
            reason: reason.to_owned(),
            margin: how.trim().parse().ok().filter(|margin: &f64| margin.is_finite()),
        }
    }
}

/// Fox writes komi in hundredths, and Chinese records count it in stones: 375 and 3.75 are 7.5.
fn parse_komi(text: &str, is_from_fox: bool) -> Result<f64, Fault> {
    let number = text.replace(',', ".").parse().ok().filter(|komi: &f64| komi.is_finite());
    let number = number.ok_or_else(|| format!("the komi {} is no number", Quoted::from(text)))?;
    let komi = if is_from_fox && number.abs() >= 50.0 { number / 100.0 } else { number };
    Ok(Go::nearest_komi(if (komi * 2.0 + 0.5).fract() == 0.0 { komi * 2.0 } else { komi }))
}
