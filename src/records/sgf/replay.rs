//! Playing out the setup and moves of SGF nodes.

use sgf_parse::unknown_game::Prop;
use sgf_parse::{Color, SgfProp};

use super::tree::Node;
use super::{POSITION_PROPERTY, black, parse_point};
use crate::error::{MoveError, Quoted};
use crate::game::Side;
use crate::games::go::{Go, STRIDE, vertex_text};
use crate::grid::{Cell, Content, Grid, Symbols};
use crate::records::{Fault, GameRecord, check_length};
use crate::referee::Referee;

const AMAZONS_SYMBOLS: Symbols = Symbols { pieces: ["Q", "q"], blocked: "*", movers: ["w", "b"] };

/// The game that `nodes` describe, up to `moves` moves, under the rules of `start`.
pub fn replay(
    nodes: &[Node],
    start: Box<dyn Referee>,
    handicap: Option<u16>,
    moves: usize,
) -> Result<GameRecord, Fault> {
    let mut replay = Replay::new(start, handicap);
    let black = replay.black;
    if !nodes.iter().flatten().any(is_setup) {
        replay.set_up_default();
    }
    for node in nodes {
        node.iter().try_for_each(|property| replay.set_up(property))?;
        for (side, text) in node.iter().filter_map(|prop| move_of(prop, black)) {
            replay.give_turn(side)?;
            if replay.moves == moves {
                return Ok(replay.record);
            }
            replay.play(text)?;
        }
        for property in node {
            if let Prop::C(comment) = property {
                replay.record.add_comment(&comment.text);
            }
        }
    }
    replay.finish()
}

fn is_setup(property: &Prop) -> bool {
    ["AB", "AW", "AE", "AA"].contains(&property.identifier().as_str())
}

fn move_of(property: &Prop, black: Side) -> Option<(Side, &str)> {
    match property {
        Prop::B(text) => Some((black, text)),
        Prop::W(text) => Some((!black, text)),
        _ => None,
    }
}

/// A game part of the way through its main line.
struct Replay {
    record: GameRecord,
    black: Side,
    size: u32,
    handicap: Option<u16>,
    /// The board being set up, from which the game begins afresh at the next move.
    arranged: Option<Grid>,
    /// The side that `PL` has given the turn to.
    turn: Option<Side>,
    moves: usize,
}

impl Replay {
    fn new(start: Box<dyn Referee>, handicap: Option<u16>) -> Replay {
        let (black, size) = (black(start.info()), start.options().value("Size"));
        let arranged = Some(Grid::from_fn(size, size, |_| Content::Empty));
        Replay {
            record: GameRecord::new(start),
            black,
            size,
            handicap,
            arranged,
            turn: None,
            moves: 0,
        }
    }

    /// SGF's default for Amazons is the standard start with the colours changed over.
    fn set_up_default(&mut self) {
        if let Some(standard) = self.record.referee.grid() {
            self.arranged = Some(Grid::of_pieces(self.size, self.size, |side, cell| {
                standard.get(cell) == Content::Piece(!side)
            }));
        }
    }

    fn set_up(&mut self, property: &Prop) -> Result<(), Fault> {
        let black = self.black;
        match property {
            Prop::AB(points) => self.arrange(points, Content::Piece(black))?,
            Prop::AW(points) => self.arrange(points, Content::Piece(!black))?,
            Prop::AE(points) => self.arrange(points, Content::Empty)?,
            Prop::PL(colour) => {
                self.turn = Some(if *colour == Color::Black { black } else { !black });
            }
            Prop::Unknown(name, points) if name == "AA" && !self.is_go() => {
                self.arrange(points, Content::Blocked)?;
            }
            Prop::Unknown(name, values) if name == POSITION_PROPERTY => {
                self.record.referee.set_position(&values.concat())?;
                self.arranged = None;
            }
            Prop::Unknown(name, _) if name.is_empty() => {
                return Err("a property's name must have capital letters".into());
            }
            Prop::Invalid(name, values) if is_setup(property) || name == "B" || name == "W" => {
                return Err(
                    format!("{name} cannot be {}", Quoted::from(&*values.join("]["))).into()
                );
            }
            _ => {}
        }
        Ok(())
    }

    fn is_go(&self) -> bool {
        self.record.referee.record::<Go>().is_some()
    }

    fn arrange<'a>(
        &mut self,
        rectangles: impl IntoIterator<Item = &'a String>,
        content: Content,
    ) -> Result<(), Fault> {
        let present = || self.record.referee.grid().expect("Go and Amazons have flat boards");
        let grid = self.arranged.get_or_insert_with(present);
        for text in rectangles.into_iter().map(|text| text.trim()).filter(|text| !text.is_empty()) {
            let corners = <[&str; 2]>::from(text.split_once(':').unwrap_or((text, text)));
            let [Some(top), Some(bottom)] = corners.map(|at| parse_point(at.as_bytes(), self.size))
            else {
                return Err(format!("the point {} is not on the board", Quoted::from(text)).into());
            };
            for rank in top.rank.min(bottom.rank)..=top.rank.max(bottom.rank) {
                for file in top.file.min(bottom.file)..=top.file.max(bottom.file) {
                    grid.set(Cell { file, rank }, content);
                }
            }
        }
        Ok(())
    }

    fn give_turn(&mut self, side: Side) -> Result<(), Fault> {
        self.turn = None;
        let Some(grid) = self.arranged.take() else {
            self.record.referee.set_mover(side);
            return Ok(());
        };
        let text = match self.record.referee.record::<Go>() {
            Some(go) => {
                let [by_black, by_white] = Side::BOTH.map(|side| go.position().prisoners(side));
                let stones = grid.text_with_mover(&Go::SYMBOLS, side);
                format!("{stones} - 0 {by_black} {by_white} {}", self.handicap.unwrap_or(0))
            }
            None => grid.text_with_mover(&AMAZONS_SYMBOLS, side),
        };
        self.record.comments.retain(|&moves_before, _| moves_before == 0);
        Ok(self.record.referee.set_position(&text)?)
    }

    fn play(&mut self, value: &str) -> Result<(), Fault> {
        self.moves += 1;
        check_length(self.moves)?;
        let text = self.move_text(value.trim()).unwrap_or_else(|| value.to_owned());
        let played = self.record.referee.replay_text(&text);
        Ok(played.map_err(|error| MoveError { number: self.moves, ..error })?)
    }

    /// The game's own text for SGF's points. Some editors write the game's own in the first place.
    fn move_text(&self, value: &str) -> Option<String> {
        let points = value.as_bytes().chunks(2).map(|letters| parse_point(letters, self.size));
        match (self.is_go(), value, points.collect::<Option<Vec<_>>>().as_deref()) {
            (true, "" | "tt", _) => Some("pass".to_owned()),
            (true, _, Some([point])) => Some(vertex_text(point.index(STRIDE))),
            (false, _, Some([from, to, arrow])) => Some(format!("{from}-{to}/{arrow}")),
            _ => None,
        }
    }

    fn finish(mut self) -> Result<GameRecord, Fault> {
        let after_handicap = (self.handicap.is_some() && self.moves == 0).then_some(Side::P2);
        self.give_turn(self.turn.or(after_handicap).unwrap_or(self.record.referee.mover()))?;
        Ok(self.record)
    }
}
