//! Any game behind one object-safe trait, for code that handles all games alike.

use std::any::Any;

use crate::error::{MoveError, MoveFault, OptionError, PositionError};
use crate::game::{Move, Outcome, Side, Step};
use crate::grid::Grid;
use crate::notation::{Dialect, GameInfo, Notation};
use crate::options::Options;
use crate::perft::perft;
use crate::record::Record;

/// A game in progress that enforces its rules. A call that fails changes nothing.
pub trait Referee: Any + Send + Sync {
    /// Which game this is.
    fn info(&self) -> &'static GameInfo;
    /// The rule options in force.
    fn options(&self) -> &Options;
    /// Changes a rule option, and returns to the standard start.
    fn set_option(&mut self, name: &str, value: &str) -> Result<(), OptionError>;
    /// Returns to the standard start.
    fn reset(&mut self);
    /// Begins again from a position.
    fn set_position(&mut self, text: &str) -> Result<(), PositionError>;
    /// The position that the game began from, unless that is the standard start.
    fn start_text(&self, dialect: Dialect) -> Option<String>;
    /// The present position.
    fn position_text(&self, dialect: Dialect) -> String;
    /// A hash of the present position.
    fn key(&self) -> u64;
    /// The side to move.
    fn mover(&self) -> Side;
    /// Gives the turn to `side`, and says whether the game allows that.
    fn set_mover(&mut self, side: Side) -> bool;
    /// Reopens a finished game, as Go's players may after two passes, and says whether it did.
    fn resume(&mut self) -> bool;
    /// The result, if the game is over.
    fn outcome(&self) -> Option<Outcome>;
    /// What p1 and p2 would count if the game ended here: seeds, reachable squares or points.
    fn tally(&self) -> Option<[f64; 2]>;
    /// Every legal move; none in a finished game.
    fn legal_moves(&self) -> Vec<Move>;
    /// Reads one legal move, in any dialect.
    fn parse_move(&self, text: &str) -> Result<Move, MoveError>;
    /// Writes a legal move.
    fn move_text(&self, steps: &[Step], dialect: Dialect) -> String;
    /// Writes the whole moves in a legal sequence of steps from the present position.
    fn line_texts(&self, steps: &[Step], dialect: Dialect) -> Vec<String>;
    /// Plays a move if it is legal, and says whether it was.
    fn play(&mut self, steps: &[Step]) -> bool;
    /// Takes back the last move, and says whether there was one.
    fn undo(&mut self) -> bool;
    /// The number of moves played.
    fn move_count(&self) -> usize;
    /// Who played the move at `index` in the game, and its text.
    fn played(&self, index: usize, dialect: Dialect) -> (Side, String);
    /// The board as one flat grid, if it is one.
    fn grid(&self) -> Option<Grid>;
    /// The board, drawn in lines of plain text.
    fn diagram(&self) -> String;
    /// The number of move sequences of exactly this length; see [`perft`].
    fn perft(&self, depth: u32) -> u64;
    /// An independent copy.
    fn duplicate(&self) -> Box<dyn Referee>;
}

impl dyn Referee {
    /// Reads and plays one move.
    pub fn play_text(&mut self, text: &str) -> Result<(), MoveError> {
        let steps = self.parse_move(text)?;
        self.play(&steps);
        Ok(())
    }

    /// Reads and plays a move of a stored game, in which Go may go on after two passes.
    pub fn replay_text(&mut self, text: &str) -> Result<(), MoveError> {
        if self.outcome().is_none() {
            return self.play_text(text);
        }
        let mut resumed = self.duplicate();
        resumed.resume();
        let steps = resumed.parse_move(text)?;
        self.resume();
        self.play(&steps);
        Ok(())
    }

    /// Changes a rule option of `G` that leaves the board alone, such as komi, and keeps the game.
    pub fn amend_option<G: Notation>(
        &mut self,
        name: &str,
        value: &str,
    ) -> Result<(), OptionError> {
        let history = self.record::<G>().cloned();
        self.set_option(name, value)?;
        if let (Some(history), Some(record)) = (history, self.record_mut::<G>()) {
            *record = history.with_rules(record.game().clone());
        }
        Ok(())
    }

    /// Plays moves separated by white space, or joined where the game allows it.
    pub fn play_list(&mut self, list: &str) -> Result<(), MoveError> {
        let before = self.move_count();
        let played = list.split_whitespace().try_for_each(|word| self.play_word(word));
        while played.is_err() && self.move_count() > before {
            self.undo();
        }
        played
    }

    /// The same for a list as people type it, in which a comma may also stand between moves.
    pub fn play_typed_list(&mut self, list: &str) -> Result<(), MoveError> {
        self.play_list(list).or_else(|_| self.play_list(&list.replace([',', ';'], " ")))
    }

    fn play_word(&mut self, word: &str) -> Result<(), MoveError> {
        // `d1` and `a+2` are single moves; only a run of all letters or all digits is a list.
        let is_run = |class: fn(&u8) -> bool| word.as_bytes().iter().all(class);
        if self.info().joins_moves
            && (is_run(u8::is_ascii_alphabetic) || is_run(u8::is_ascii_digit))
        {
            (0..word.len()).try_for_each(|index| self.play_text(&word[index..=index]))
        } else {
            self.play_text(word)
        }
    }

    /// The text of every move played.
    pub fn played_texts(&self, dialect: Dialect) -> Vec<String> {
        (0..self.move_count()).map(|index| self.played(index, dialect).1).collect()
    }

    /// The text of every legal move.
    pub fn legal_texts(&self, dialect: Dialect) -> Vec<String> {
        self.legal_moves().iter().map(|steps| self.move_text(steps, dialect)).collect()
    }

    /// Whose turn it is, or how the game ended, in words.
    pub fn status(&self) -> String {
        let sides = self.info().sides;
        match self.outcome() {
            None => format!("{} to move", sides[self.mover() as usize]),
            Some(Outcome::Win(side)) => format!("{} wins", sides[side as usize]),
            Some(Outcome::Draw) => "Draw".to_owned(),
        }
    }

    /// The typed record, if the game is `G`.
    pub fn record<G: Notation>(&self) -> Option<&Record<G>> {
        (self as &dyn Any).downcast_ref::<Refereed<G>>().map(|refereed| &refereed.record)
    }

    /// The typed record, if the game is `G`.
    pub fn record_mut<G: Notation>(&mut self) -> Option<&mut Record<G>> {
        (self as &mut dyn Any).downcast_mut::<Refereed<G>>().map(|refereed| &mut refereed.record)
    }
}

impl Clone for Box<dyn Referee> {
    fn clone(&self) -> Self {
        self.duplicate()
    }
}

/// A referee for `G`, at the standard start with default options.
pub fn referee<G: Notation>() -> Box<dyn Referee> {
    let options = Options::new(G::INFO.options);
    Box::new(Refereed { record: Record::new(G::with_options(&options)), options })
}

#[derive(Clone)]
struct Refereed<G: Notation> {
    record: Record<G>,
    options: Options,
}

impl<G: Notation> Refereed<G> {
    fn game(&self) -> &G {
        self.record.game()
    }

    fn position(&self) -> &G::Position {
        self.record.position()
    }

    fn read_move(&self, text: &str) -> Result<Move, MoveFault> {
        if self.record.outcome().is_some() {
            return Err(MoveFault::GameOver);
        }
        let steps = self.game().parse_move(self.position(), text.trim())?;
        self.record.after(&steps).map(|_| steps).ok_or(MoveFault::Illegal)
    }
}

impl<G: Notation> Referee for Refereed<G> {
    fn info(&self) -> &'static GameInfo {
        G::INFO
    }

    fn options(&self) -> &Options {
        &self.options
    }

    fn set_option(&mut self, name: &str, value: &str) -> Result<(), OptionError> {
        self.options.set(name, value)?;
        self.record = Record::new(G::with_options(&self.options));
        Ok(())
    }

    fn reset(&mut self) {
        self.record = Record::new(self.game().clone());
    }

    fn set_position(&mut self, text: &str) -> Result<(), PositionError> {
        let parsed = self.game().parse_position(text.trim());
        let start = parsed.map_err(|cause| PositionError { text: text.into(), cause })?;
        self.record = Record::from_position(self.game().clone(), start);
        Ok(())
    }

    fn start_text(&self, dialect: Dialect) -> Option<String> {
        let start = &self.record.positions()[0];
        (*start != self.game().start()).then(|| self.game().position_text(start, dialect))
    }

    fn position_text(&self, dialect: Dialect) -> String {
        self.game().position_text(self.position(), dialect)
    }

    fn key(&self) -> u64 {
        self.game().key(self.position())
    }

    fn mover(&self) -> Side {
        self.record.mover()
    }

    fn set_mover(&mut self, side: Side) -> bool {
        self.record.set_mover(side)
    }

    fn resume(&mut self) -> bool {
        self.record.resume()
    }

    fn outcome(&self) -> Option<Outcome> {
        self.record.outcome()
    }

    fn tally(&self) -> Option<[f64; 2]> {
        self.game().tally(self.position())
    }

    fn legal_moves(&self) -> Vec<Move> {
        self.record.legal_moves()
    }

    fn parse_move(&self, text: &str) -> Result<Move, MoveError> {
        self.read_move(text).map_err(|fault| MoveError {
            text: text.into(),
            number: self.move_count() + 1,
            fault,
        })
    }

    fn move_text(&self, steps: &[Step], dialect: Dialect) -> String {
        self.game().move_text(self.position(), steps, dialect)
    }

    fn line_texts(&self, steps: &[Step], dialect: Dialect) -> Vec<String> {
        let mut texts = Vec::new();
        let (mut before, mut position, mut first) = (*self.position(), *self.position(), 0);
        for (index, &step) in steps.iter().enumerate() {
            position = self.game().play(&position, step);
            if !self.game().is_mid_move(&position) {
                texts.push(self.game().move_text(&before, &steps[first..=index], dialect));
                (before, first) = (position, index + 1);
            }
        }
        texts
    }

    fn play(&mut self, steps: &[Step]) -> bool {
        self.record.play(steps)
    }

    fn undo(&mut self) -> bool {
        self.record.undo()
    }

    fn move_count(&self) -> usize {
        self.record.moves().len()
    }

    fn played(&self, index: usize, dialect: Dialect) -> (Side, String) {
        let (position, steps) = (&self.record.positions()[index], &self.record.moves()[index]);
        (self.game().mover(position), self.game().move_text(position, steps, dialect))
    }

    fn grid(&self) -> Option<Grid> {
        self.game().grid(self.position())
    }

    fn diagram(&self) -> String {
        self.game().diagram(self.position())
    }

    fn perft(&self, depth: u32) -> u64 {
        perft(self.game(), self.position(), depth)
    }

    fn duplicate(&self) -> Box<dyn Referee> {
        Box::new(self.clone())
    }
}
