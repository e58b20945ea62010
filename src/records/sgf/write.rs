//! Writing a game as SGF.

use sgf_parse::unknown_game::Prop;

use super::{POSITION_PROPERTY, black, point_text};
use crate::game::{Outcome, Side};
use crate::games::go::{Go, RuleSet, STRIDE};
use crate::grid::{Cell, Content};
use crate::notation::Dialect;
use crate::record::Record;
use crate::records::{GameRecord, Tags};
use crate::referee::Referee;

const MOVES_PER_LINE: usize = 10;

/// One game tree, and a blank line.
pub fn write(record: &GameRecord) -> String {
    let referee = record.referee.as_ref();
    let mut text = "(;FF[4]CA[UTF-8]".to_owned();
    for line in [rules(referee), tags(&record.tags, referee), setup(referee)] {
        text.extend(line.iter().map(Prop::to_string));
        text.push_str(if line.is_empty() { "" } else { "\n" });
    }
    for played in 0..=referee.move_count() {
        if played > 0 {
            text.extend([";", &move_property(referee, played - 1).to_string()]);
        }
        if let Some(comment) = record.comments.get(&played) {
            text.push_str(&Prop::C(comment.as_str().into()).to_string());
        }
        text.push_str(if played > 0 && played % MOVES_PER_LINE == 0 { "\n" } else { "" });
    }
    text + ")\n\n"
}

/// A property whose values need no escapes.
fn plain(name: &str, value: &str) -> Prop {
    Prop::Unknown(name.to_owned(), vec![value.to_owned()])
}

fn colour(referee: &dyn Referee, side: Side) -> &'static str {
    if side == black(referee.info()) { "B" } else { "W" }
}

fn rules(referee: &dyn Referee) -> Vec<Prop> {
    let go = referee.record::<Go>();
    let mut properties = vec![
        Prop::GM(if go.is_some() { 1 } else { 18 }),
        plain("AP", concat!("Ludus:", env!("CARGO_PKG_VERSION"))),
        plain("SZ", referee.options().text("Size")),
    ];
    if let Some(record) = go {
        let name = match record.game().rules {
            RuleSet::Chinese => "Chinese",
            RuleSet::TrompTaylor => "Tromp-Taylor",
            RuleSet::Aga => "AGA",
            RuleSet::NewZealand => "NZ",
            RuleSet::Japanese => "Japanese",
        };
        properties.extend([plain("KM", referee.options().text("Komi")), plain("RU", name)]);
        let handicap = record.positions()[0].handicap();
        properties.extend((handicap > 0).then(|| plain("HA", &handicap.to_string())));
    }
    properties
}

fn tags(tags: &Tags, referee: &dyn Referee) -> Vec<Prop> {
    let [black, white] = black(referee.info()).orient(tags.players.each_ref());
    let result = result_text(tags, referee);
    let texts = [
        (Prop::PB as fn(_) -> Prop, black),
        (Prop::PW, white),
        (Prop::EV, &tags.event),
        (Prop::RO, &tags.round),
        (Prop::PC, &tags.site),
        (Prop::DT, &tags.date),
        (Prop::RE, &result),
    ];
    let known = texts.into_iter().filter(|(_, text)| !text.is_empty());
    known.map(|(property, text)| property(text.as_str().into())).collect()
}

fn result_text(tags: &Tags, referee: &dyn Referee) -> String {
    let winner = match tags.outcome {
        None => return String::new(),
        Some(Outcome::Draw) => return "0".to_owned(),
        Some(Outcome::Win(side)) => colour(referee, side),
    };
    let how = match tags.reason.as_str() {
        "resignation" => "R".to_owned(),
        "time" => "T".to_owned(),
        "forfeit" | "illegal-move" | "crash" => "F".to_owned(),
        _ => tags.margin.map(|margin| margin.to_string()).unwrap_or_default(),
    };
    format!("{winner}+{how}")
}

/// Amazons always states its start, since SGF's default has the colours the other way round.
fn setup(referee: &dyn Referee) -> Vec<Prop> {
    let mut start = referee.duplicate();
    while start.undo() {}
    let grid = start.grid().expect("Go and Amazons have flat boards");
    let black = black(start.info());
    let contents =
        [("AB", Content::Piece(black)), ("AW", Content::Piece(!black)), ("AA", Content::Blocked)];
    let mut properties = Vec::new();
    for (name, content) in contents {
        let points: Vec<_> = grid.find(content).map(|cell| point_text(cell, grid.rows)).collect();
        properties.extend((!points.is_empty()).then(|| Prop::Unknown(name.to_owned(), points)));
    }
    if !properties.is_empty() || start.mover() == Side::P2 {
        properties.push(plain("PL", colour(referee, start.mover())));
    }
    if let Some(board) = start.record::<Go>().map(Record::position)
        && (board.ko().is_some()
            || board.passes() > 0
            || Side::BOTH.iter().any(|&side| board.prisoners(side) > 0))
    {
        properties.push(plain(POSITION_PROPERTY, &start.position_text(Dialect::Standard)));
    }
    properties
}

fn move_property(referee: &dyn Referee, index: usize) -> Prop {
    let size = referee.options().value("Size");
    let (mover, text) = referee.played(index, Dialect::Standard);
    let cells: Vec<Cell> = match referee.record::<Go>() {
        Some(record) => {
            record.game().parse_vertex(&text).map(|at| Cell::at(at, STRIDE)).into_iter().collect()
        }
        None => text.split(['-', '/']).filter_map(|name| Cell::parse(name, size, size)).collect(),
    };
    let points: String = cells.into_iter().map(|cell| point_text(cell, size)).collect();
    plain(colour(referee, mover), &points)
}
