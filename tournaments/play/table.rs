//! The state of a terminal game, and what each command does to it.

use std::fs::{self, File};
use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use ludus::game::{Outcome, Side};
use ludus::limits::Limits;
use ludus::notation::Dialect;
use ludus::records::{self, GameRecord};
use ludus::referee::Referee;

use crate::player::{Answer, Cancel, EngineConfig, Player, Reason, Rules};

const HELP: &str = "\
Type a move, or:
  moves        list the legal moves
  hint         ask the engine what it would play
  undo         take back your last move
  swap         change sides
  level N      set the engine's level
  board        draw the board again
  history      list the moves so far
  save [FILE]  save the game
  resign       give up
  new          start again
  quit";

pub struct Table {
    game: Box<dyn Referee>,
    human: Side,
    engine: Player,
    limits: Limits,
    /// The engine as it is at full strength, which gives the hints.
    adviser: (EngineConfig, Option<Player>),
    resigned: Option<Side>,
    is_board_stale: bool,
    /// After a failure the engine waits for the next line, so that the game can still be saved.
    has_engine_failed: bool,
    /// The one file that `save` may overwrite.
    saved_to: Option<PathBuf>,
}

impl Table {
    pub fn new(
        game: Box<dyn Referee>,
        human: Side,
        config: &EngineConfig,
        limits: Limits,
    ) -> Result<Table> {
        Ok(Table {
            engine: Player::start(config, &Rules::of(&*game), &Cancel::default())?,
            adviser: (config.clone(), None),
            game,
            human,
            limits,
            resigned: None,
            is_board_stale: true,
            has_engine_failed: false,
            saved_to: None,
        })
    }

    fn side_name(&self, side: Side) -> &'static str {
        self.game.info().sides[side as usize]
    }

    fn outcome(&self) -> Option<Outcome> {
        self.resigned.map(|side| Outcome::Win(!side)).or(self.game.outcome())
    }

    pub fn welcome(&self) -> String {
        let (title, side) = (self.game.info().title, self.side_name(self.human));
        let legal = self.game.legal_texts(Dialect::Standard);
        let example =
            legal.get(legal.len() / 2).map(|text| format!(" like {text}")).unwrap_or_default();
        let engine = self.engine.name();
        format!("{title}: you are {side}, against {engine}.\nType a move{example}, or help.")
    }

    pub fn prompt(&self) -> &'static str {
        if self.outcome().is_none() && self.game.mover() == self.human {
            self.side_name(self.human)
        } else {
            ""
        }
    }

    /// Does the next thing that needs no input, and says what it was.
    pub fn advance(&mut self) -> Option<String> {
        if std::mem::take(&mut self.is_board_stale) {
            return Some(format!("\n{}\n{}", self.game.diagram().trim_end(), self.verdict()));
        }
        if self.outcome().is_some() || self.game.mover() == self.human || self.has_engine_failed {
            return None;
        }
        let answer = self.engine.think(&*self.game, &self.limits, &Cancel::default(), &mut |_| {});
        self.is_board_stale = answer.is_ok();
        Some(match answer {
            Ok(Answer::Move(steps)) => {
                let text = self.game.move_text(&steps, Dialect::Standard);
                self.game.play(&steps);
                format!("{} plays {text}", self.engine.name())
            }
            Ok(Answer::Resign) => {
                self.resigned = Some(!self.human);
                format!("{} resigns", self.engine.name())
            }
            Err(error) => {
                self.has_engine_failed = true;
                format!("{error:#}\nPress Enter to start it again, or type a command.")
            }
        })
    }

    /// How the game ended; empty while it goes on.
    fn verdict(&self) -> String {
        let result = match self.outcome() {
            None => return String::new(),
            Some(Outcome::Draw) => "Draw".to_owned(),
            Some(Outcome::Win(side)) if side == self.human => {
                format!("{} wins: you win", self.side_name(side))
            }
            Some(Outcome::Win(side)) => format!("{} wins: you lose", self.side_name(side)),
        };
        let tally = self.game.tally().filter(|_| self.resigned.is_none());
        let count = tally.map(|[p1, p2]| format!(" ({p1} to {p2})")).unwrap_or_default();
        format!("\n{result}{count}. Type new, undo, save or quit.")
    }

    /// Carries out a line, and gives anything to say about it.
    pub fn obey(&mut self, line: &str) -> Result<String> {
        self.has_engine_failed &= !line.is_empty();
        let (word, rest) = line.split_once(char::is_whitespace).unwrap_or((line, ""));
        match (word.to_ascii_lowercase().as_str(), rest.trim()) {
            ("", _) => return Ok(String::new()),
            ("help" | "?", _) => return Ok(HELP.to_owned()),
            ("moves", _) => return Ok(self.game.legal_texts(Dialect::Standard).join(" ")),
            ("history", _) => return Ok(self.game.played_texts(Dialect::Standard).join(" ")),
            ("hint", _) => return self.hint(),
            ("level", level) => return self.set_level(level).map(|()| format!("Level {level}.")),
            ("save", name) => return self.save(name),
            ("board", _) => {}
            ("undo", _) => self.undo()?,
            ("swap", _) => self.human = !self.human,
            ("resign", _) => {
                ensure!(self.outcome().is_none(), "The game is over.");
                self.resigned = Some(self.human);
            }
            ("new", _) => {
                while self.game.undo() {}
                (self.resigned, self.saved_to) = (None, None);
            }
            _ => {
                ensure!(self.outcome().is_none(), "The game is over.");
                ensure!(self.game.mover() == self.human, "It is the engine's turn.");
                if let Err(error) = self.game.play_text(line) {
                    bail!("{error}\nType moves for the legal ones, or help.");
                }
            }
        }
        self.is_board_stale = true;
        Ok(String::new())
    }

    fn undo(&mut self) -> Result<()> {
        if self.resigned == Some(self.human) {
            self.resigned = None;
            return Ok(());
        }
        let is_own = |&index: &usize| self.game.played(index, Dialect::Standard).0 == self.human;
        let own =
            (0..self.game.move_count()).rfind(is_own).context("You have no move to take back.")?;
        while self.game.move_count() > own {
            self.game.undo();
        }
        self.resigned = None;
        Ok(())
    }

    fn hint(&mut self) -> Result<String> {
        ensure!(self.outcome().is_none(), "The game is over.");
        let adviser = match &mut self.adviser {
            (_, Some(adviser)) => adviser,
            (config, idle) => {
                idle.insert(Player::start(config, &Rules::of(&*self.game), &Cancel::default())?)
            }
        };
        Ok(match adviser.think(&*self.game, &self.limits, &Cancel::default(), &mut |_| {})? {
            Answer::Move(steps) => {
                format!("Hint: {}", self.game.move_text(&steps, Dialect::Standard))
            }
            Answer::Resign => "Hint: resign".to_owned(),
        })
    }

    pub fn set_level(&mut self, level: &str) -> Result<()> {
        ensure!(level.parse::<u32>().is_ok(), "a level is a whole number, as in: level 3");
        self.engine.set_level(level)
    }

    fn save(&mut self, name: &str) -> Result<String> {
        let path = if name.is_empty() {
            self.default_path()
        } else {
            name.trim_matches(['"', '\'']).into()
        };
        let text = self.record().text();
        let written = if self.saved_to.as_ref() == Some(&path) {
            fs::write(&path, text)
        } else {
            File::create_new(&path).and_then(|mut file| file.write_all(text.as_bytes()))
        };
        written.with_context(|| format!("cannot save to {}", path.display()))?;
        Ok(format!("Saved to {}.", self.saved_to.insert(path).display()))
    }

    fn default_path(&self) -> PathBuf {
        let info = self.game.info();
        let numbered = (1..u32::MAX)
            .map(|number| format!("{}-{number}.{}", info.id, records::extension(info)));
        let mut unused = numbered.filter(|name| !Path::new(name).exists()).map(PathBuf::from);
        self.saved_to.clone().or_else(|| unused.next()).unwrap_or_default()
    }

    fn record(&self) -> GameRecord {
        let mut record = GameRecord::new(self.game.clone());
        record.tags.players = self.human.orient(["Human", self.engine.name()]).map(str::to_owned);
        if self.resigned.is_some() {
            record.tags.outcome = self.outcome();
            Reason::Resignation.name().clone_into(&mut record.tags.reason);
        }
        record
    }
}
