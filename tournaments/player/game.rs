//! One refereed game.

use std::time::Duration;

use anyhow::{Result, anyhow};
use ludus::game::{Outcome, Side};
use ludus::referee::Referee;

use super::adjudication::Adjudicator;
use super::clock::Clock;
use super::driver::{Turn, Watcher};
use super::fault::Fault;
use super::process::GLANCE;
use super::script::Script;
use super::{Adjudication, Arbiter, Evidence, Limit, MoveNote, Player, Reason, scoring};
use crate::openings::Opening;

#[derive(Clone, Copy)]
pub struct GameSetup<'a> {
    pub opening: &'a Opening,
    /// For each engine that has no limit of its own.
    pub limit: Limit,
    pub adjudication: Adjudication,
}

/// A game in progress. Text is in the standard dialect.
pub struct Progress<'a> {
    pub start: Option<&'a str>,
    pub moves: &'a [String],
    pub mover: Side,
    pub clocks: [Option<Duration>; 2],
}

/// A finished game. Text is in the standard dialect.
#[derive(Clone, Debug)]
pub struct PlayedGame {
    pub start: Option<String>,
    /// The opening's moves and the engines'.
    pub moves: Vec<String>,
    /// One for each move after the opening.
    pub notes: Vec<MoveNote>,
    pub outcome: Outcome,
    pub reason: Reason,
    /// The reason in words, where there is more to say.
    pub detail: Option<String>,
    /// What each side counts at the end, in games that count something.
    pub tally: Option<[f64; 2]>,
    /// From the engine that forfeited.
    pub evidence: Option<Evidence>,
}

/// Plays one game between `[p1, p2]`, and reports the opening and each move to `observer`.
///
/// An `Err` is no result: an engine could not start, the referee failed, or the run was cancelled.
pub fn play_game(
    arbiter: &mut Arbiter,
    players: [&mut Player; 2],
    setup: &GameSetup,
    observer: &mut dyn FnMut(&Progress),
) -> Result<PlayedGame> {
    arbiter.open(setup.opening)?;
    let mut game = Game {
        scripts: players.each_ref().map(|player| arbiter.script(player.dialect())),
        clocks: players.each_ref().map(|player| Clock::new(player.config().limit_or(setup.limit))),
        adjudicator: Adjudicator::new(setup.adjudication),
        awaits_agreement: arbiter
            .referee()
            .is_some_and(|rules| scoring::can_agree(rules, &players)),
        notes: Vec::new(),
        arbiter,
        players,
    };
    let ending = game.run(observer);
    let played = ending.and_then(|ending| game.conclude(ending));
    for player in game.players {
        if played.is_ok() { player.end_game() } else { drop(player.dismiss()) }
    }
    played
}

enum Ending {
    Rules(Outcome),
    /// A game of Go, with the points that both engines agree on.
    Agreed([f64; 2]),
    Resigned(Side),
    Adjudicated(Outcome, String),
    Failed(Side, Fault),
}

struct Game<'a, 'p> {
    arbiter: &'a mut Arbiter,
    players: [&'p mut Player; 2],
    scripts: [Script; 2],
    clocks: [Clock; 2],
    adjudicator: Adjudicator,
    /// Whether two passes in Go lead to a question about dead stones.
    awaits_agreement: bool,
    notes: Vec<MoveNote>,
}

impl Game<'_, '_> {
    fn run(&mut self, observer: &mut dyn FnMut(&Progress)) -> Result<Ending> {
        for side in Side::BOTH {
            let limit = self.clocks[side as usize].limit;
            if let Err(fault) = self.players[side as usize].new_game(self.arbiter.referee(), limit)
            {
                return Ok(Ending::Failed(side, fault));
            }
        }
        loop {
            let line = self.arbiter.line();
            observer(&Progress {
                start: line.start.as_deref(),
                moves: &line.moves,
                mover: self.arbiter.mover(),
                clocks: self.clocks.each_ref().map(|clock| clock.left),
            });
            if let Some(ending) = self.judge() {
                return Ok(ending);
            }
            if let Some(ending) = self.take_turn()? {
                return Ok(ending);
            }
        }
    }

    /// How the game ends here, if it does.
    fn judge(&mut self) -> Option<Ending> {
        let Some(outcome) = self.arbiter.outcome() else {
            let verdict = self.adjudicator.verdict(self.arbiter.line().moves.len());
            return verdict.map(|(outcome, grounds)| Ending::Adjudicated(outcome, grounds));
        };
        let Some(referee) = self.arbiter.referee().filter(|_| self.awaits_agreement) else {
            return Some(Ending::Rules(outcome));
        };
        match scoring::agreed_tally(referee, &mut self.players, &self.scripts) {
            Ok(Some(tally)) => Some(Ending::Agreed(tally)),
            Err((side, fault)) => Some(Ending::Failed(side, fault)),
            Ok(None) => {
                self.awaits_agreement = false;
                self.arbiter.resume();
                None
            }
        }
    }

    /// Has the mover move, or says how it ended the game instead.
    fn take_turn(&mut self) -> Result<Option<Ending>> {
        let mover = self.arbiter.mover();
        let [player, opponent] = mover.orient(self.players.each_mut());
        let limits = Clock::limits(&self.clocks, mover);
        let turn = Turn {
            script: &self.scripts[mover as usize],
            referee: self.arbiter.referee(),
            mover,
            limits,
            allowed: player.allowance(&limits, mover),
            must_capture: !self.awaits_agreement,
        };
        let thought = match player.search(&turn, &mut Waiting { opponent, drained: Duration::ZERO })
        {
            Ok(thought) => thought,
            Err(fault) => return Ok(Some(Ending::Failed(mover, fault))),
        };
        self.clocks[mover as usize].charge(thought.note.time);
        if thought.is_resignation() {
            return Ok(Some(Ending::Resigned(mover)));
        }
        if let Err(cause) = self.arbiter.play(&thought.text)? {
            return Ok(Some(Ending::Failed(mover, Fault::Illegal(cause))));
        }
        self.adjudicator.observe(mover, thought.note.score);
        self.notes.push(thought.note);
        for (script, player) in self.scripts.iter_mut().zip(&self.players) {
            self.arbiter.extend(script, player.dialect());
        }
        if let Some(guess) = thought.guess.filter(|_| self.players[mover as usize].config().ponder)
        {
            self.ponder(mover, guess);
        }
        Ok(None)
    }

    /// Lets `side` think on, if its guess at the opponent's move would bring its own turn.
    fn ponder(&mut self, side: Side, mut guess: String) -> Option<()> {
        let player = &mut *self.players[side as usize];
        if self.arbiter.mover() == side || self.arbiter.outcome().is_some() {
            return None;
        }
        if let Some(mut referee) = self.arbiter.referee().map(Referee::duplicate) {
            let steps = referee.parse_move(&guess).ok()?;
            guess = referee.move_text(&steps, player.dialect());
            referee.play(&steps);
            (referee.mover() == side && referee.outcome().is_none()).then_some(())?;
        }
        let mut script = self.scripts[side as usize].clone();
        script.push(!side, &guess);
        player.ponder(&script, Clock::limits(&self.clocks, side));
        Some(())
    }

    fn conclude(&mut self, ending: Ending) -> Result<PlayedGame> {
        let (mut tally, mut evidence) = (self.arbiter.referee().and_then(Referee::tally), None);
        let (outcome, reason, detail) = match ending {
            Ending::Rules(outcome) => (outcome, Reason::Rules, None),
            Ending::Agreed(points) => {
                tally = Some(points);
                (Outcome::by_totals(points), Reason::Rules, Some("dead stones agreed".to_owned()))
            }
            Ending::Resigned(side) => (Outcome::Win(!side), Reason::Resignation, None),
            Ending::Adjudicated(outcome, grounds) => (outcome, Reason::Adjudication, Some(grounds)),
            Ending::Failed(side, fault) => {
                let player = &mut *self.players[side as usize];
                let detail = format!("{} {fault}", player.name());
                let reason = fault.reason().ok_or_else(|| anyhow!("the engine {detail}"))?;
                evidence = Some(player.dismiss());
                (Outcome::Win(!side), reason, Some(detail))
            }
        };
        let Opening { start, moves } = self.arbiter.line().clone();
        let notes = std::mem::take(&mut self.notes);
        Ok(PlayedGame { start, moves, notes, outcome, reason, detail, tally, evidence })
    }
}

/// Keeps the opponent's pipes clear during a long search.
struct Waiting<'a> {
    opponent: &'a mut Player,
    drained: Duration,
}

impl Watcher for Waiting<'_> {
    fn wants_stop(&mut self, elapsed: Duration) -> bool {
        if elapsed >= self.drained + GLANCE {
            self.drained = elapsed;
            self.opponent.drain();
        }
        false
    }
}
