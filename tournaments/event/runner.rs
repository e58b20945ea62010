//! Playing one game after another, with the engines kept running between them.

use std::sync::Mutex;

use anyhow::{Context, Result, ensure};
use ludus::parallel::locked;

use super::agenda::Fixture;
use super::definition::{Contest, Guest};
use super::draft::start_engine;
use super::game::{LiveGame, Papers, StoredGame, milliseconds, unix_time_ms};
use super::hand::Person;
use super::pool::{Assignment, Venue};
use super::remote::RemoteSeat;
use crate::player::{Arbiter, Contestant, GameSetup, PlayedGame, Player, Progress, play_game};

/// Engines that a runner keeps running between games, so that a small event never restarts one.
const KEPT_ENGINES: usize = 4;

/// Shows the game in progress to the thread that publishes it.
pub type Board = Mutex<Option<LiveGame>>;

pub struct Runner<'a> {
    venue: Venue<'a>,
    /// With its contest, which is that of the engines too.
    arbiter: Option<(usize, Arbiter)>,
    /// The most recently used last.
    engines: Vec<(usize, Player)>,
}

impl<'a> Runner<'a> {
    pub fn new(venue: Venue<'a>) -> Runner<'a> {
        Runner { venue, arbiter: None, engines: Vec::new() }
    }

    /// Gives nothing if the game is called off.
    pub fn play(
        &mut self,
        assignment: &Assignment,
        board: &Board,
    ) -> Result<Option<(StoredGame, Papers)>> {
        let Assignment { fixture, contest, abort } = assignment;
        let played =
            self.seat_engines(fixture, contest).and_then(|()| self.referee(assignment, board));
        if abort.is_cancelled() {
            // Their logs are of a game that is not kept.
            (self.arbiter, self.engines) = (None, Vec::new());
            return Ok(None);
        }
        let (mut played, logs) = played?;
        // The signal that stops a run may have reached an engine too, which is not its fault.
        ensure!(played.evidence.is_none() || !self.venue.cancel.is_cancelled(), "interrupted");
        let papers = Papers { evidence: played.evidence.take(), logs };
        Ok(Some((StoredGame::new(fixture, contest, played), papers)))
    }

    /// Has the referee running, and the game's own engines last in the list.
    fn seat_engines(&mut self, fixture: &Fixture, contest: &Contest) -> Result<()> {
        let Venue { base, cancel, keeps_logs, .. } = self.venue;
        if self.arbiter.as_ref().is_none_or(|&(index, _)| index != fixture.contest) {
            self.engines.clear();
            let mut arbiter = Arbiter::start(&contest.rules(base), cancel)?.keeping_positions()?;
            if let Some(process) = arbiter.process().filter(|_| keeps_logs) {
                process.begin_log();
            }
            self.arbiter = Some((fixture.contest, arbiter));
        }
        for (side, engine) in fixture.engines.into_iter().enumerate() {
            if contest.engines[engine].guest.is_some() {
                continue;
            }
            let (_, mut player) =
                match self.engines.iter().position(|&(running, _)| running == engine) {
                    Some(index) => self.engines.remove(index),
                    None => {
                        (engine, start_engine(contest, engine, base, cancel)?.logging(keeps_logs))
                    }
                };
            fixture.values.iter().try_for_each(|values| player.retune(&values[side]))?;
            self.engines.push((engine, player));
        }
        self.engines.drain(..self.engines.len().saturating_sub(KEPT_ENGINES));
        Ok(())
    }

    fn guest<'g>(
        &self,
        assignment: &'g Assignment,
        side: usize,
        board: &'g Board,
    ) -> Result<Option<Box<dyn Contestant + 'g>>>
    where
        'a: 'g,
    {
        let entrant = &assignment.contest.engines[assignment.fixture.engines[side]];
        let refusal = || format!("{} cannot be reached from this run", entrant.name);
        Ok(match entrant.guest {
            None => None,
            Some(Guest::Remote { lag, grace, .. }) => {
                let door = self.venue.lobby.and_then(|lobby| lobby.door(&entrant.name));
                Some(Box::new(RemoteSeat::new(
                    door.with_context(refusal)?,
                    assignment,
                    side,
                    [lag, grace],
                    self.venue,
                )))
            }
            Some(Guest::ByHand { .. }) => {
                let tray = self.venue.tray.with_context(refusal)?;
                Some(Box::new(Person::new(tray, assignment, side, board, self.venue)))
            }
        })
    }

    /// Plays the game, and gives it with any logs.
    fn referee(
        &mut self,
        assignment: &Assignment,
        board: &Board,
    ) -> Result<(PlayedGame, Vec<(String, String)>)> {
        let Assignment { fixture, contest, abort } = assignment;
        let mut guests = [self.guest(assignment, 0, board)?, self.guest(assignment, 1, board)?];
        let local = guests.iter().filter(|guest| guest.is_none()).count();
        let first_own = self.engines.len() - local;
        let mut engines = self.engines[first_own..].iter_mut();
        let [p1, p2] = guests.each_mut().map(|guest| match guest {
            Some(guest) => &mut **guest,
            None => &mut engines.next().expect("it is seated").1 as &mut dyn Contestant,
        });
        let (_, arbiter) = self.arbiter.as_mut().expect("it is seated");

        let by_hand = [p1.is_person(), p2.is_person()];
        let tray = self.venue.tray.filter(|_| by_hand.contains(&true));
        let earlier = &tray.map(|tray| tray.adjourned(fixture)).unwrap_or_default();
        let Fixture { id, ref opening, limit, .. } = *fixture;
        let setup =
            GameSetup { opening, limit, adjudication: contest.adjudication, earlier, hurry: abort };
        let [p1_name, p2_name] = fixture.engines.map(|engine| contest.engines[engine].name.clone());
        let live = LiveGame {
            id,
            contest: fixture.contest,
            p1: p1_name,
            p2: p2_name,
            by_hand,
            ..<_>::default()
        };
        let played = play_game(arbiter, [&mut *p1, &mut *p2], &setup, &mut |progress| {
            ensure!(!abort.is_cancelled(), "the game is called off");
            tray.map(|tray| tray.adjourn(fixture, progress)).transpose()?;
            show(locked(board).get_or_insert_with(|| live.clone()), progress);
            Ok(())
        })?;

        let mut logs = Vec::new();
        if self.venue.keeps_logs {
            logs.extend([("p1".to_owned(), p1.log()), ("p2".to_owned(), p2.log())]);
            logs.extend(
                arbiter.process().map(|it| ("referee".to_owned(), it.transcript.take_log())),
            );
        }
        Ok((played, logs))
    }
}

fn show(live: &mut LiveGame, Progress { arbiter, clocks, .. }: &Progress<'_>) {
    let line = arbiter.line();
    if live.moves.is_empty() {
        live.start.clone_from(&line.start);
    }
    live.moves.extend(line.moves.iter().skip(live.moves.len()).cloned());
    live.position = arbiter.positions().last().cloned();
    live.mover = arbiter.mover() as usize;
    live.clocks_ms = clocks.each_ref().map(|clock| clock.available().map(milliseconds));
    live.moved_at_ms = unix_time_ms();
}
