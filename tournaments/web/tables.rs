//! The open tables: applies changes, stores operated ones first, and has engines take their turns.

use std::sync::Arc;

use anyhow::Result;
use ludus::game::Outcome;
use serde_json::{Value, json};

use super::actions::Action;
use super::catalogue::Engines;
use super::line::Line;
use super::refusal::{Refusal, Reply};
use super::sessions::{Session, Sessions, unix_ms};
use super::store::Store;
use super::table::{Game, Mode, Reason, Terms};
use super::thinker::{Report, Score, Search, Thinker};
use crate::player::Answer;

const MAX_OPEN: usize = 64;

pub struct OpenTable {
    id: u64,
    game: Game,
    engines: Arc<Engines>,
    store: Arc<Store>,
    thinker: Option<Thinker>,
    /// Counts the searches. Only the latest may report, and only while `is_thinking`.
    searches: u64,
    is_thinking: bool,
    depth: Option<u32>,
    fault: Option<String>,
}

pub type Shared = Arc<Session<OpenTable>>;

impl OpenTable {
    /// A change counts only once it is stored.
    fn commit(&mut self, change: impl FnOnce(&mut Game) -> Result<()>) -> Result<()> {
        let mut game = self.game.clone();
        game.change(unix_ms(), change)?;
        if game.table.terms.mode == Mode::Operate {
            self.store.save(self.id, &game.table)?;
        }
        self.is_thinking &= game.table.line.moves.len() == self.game.table.line.moves.len();
        (self.game, self.fault) = (game, None);
        Ok(())
    }

    fn fail(&mut self, error: &anyhow::Error) {
        let pause = |game: &mut Game| Action::Pause {}.apply(game);
        if self.commit(pause).is_err() {
            self.game.change(unix_ms(), pause).ok();
        }
        self.fault = Some(format!("{error:#}"));
    }

    fn call_flag(&mut self) -> bool {
        let lose = |game: &mut Game| {
            game.lose(game.referee.mover(), Reason::Time);
            Ok(())
        };
        self.game.is_flag_down(unix_ms()) && self.commit(lose).is_ok()
    }

    /// Starts, stops or ends the engine, as the game now requires, and tells the pages.
    fn settle(&mut self, session: &Shared) {
        if self.game.awaits_engine()
            && !self.is_thinking
            && let Err(error) = self.begin_search(session)
        {
            self.fail(&error);
        }
        self.is_thinking &= self.game.awaits_engine();
        if self.game.is_over() {
            self.thinker = None;
        } else if let Some(thinker) = self.thinker.as_ref().filter(|_| !self.is_thinking) {
            thinker.stop();
        }
        session.announce();
    }

    fn begin_search(&mut self, session: &Shared) -> Result<()> {
        let Some(seat) = &self.game.table.terms.engine else { return Ok(()) };
        let config = self.engines.find(&self.game.table.line.game, &seat.name)?;
        (self.searches, self.is_thinking) = (self.searches + 1, true);
        let (weak, number) = (Arc::downgrade(session), self.searches);
        let report = Box::new(move |report: Report| {
            let Some(session) = weak.upgrade() else { return };
            let mut open = session.lock();
            if open.is_thinking && open.searches == number {
                open.note(report);
                open.settle(&session);
            }
        });
        self.thinker.get_or_insert_with(|| Thinker::new(config.clone(), seat.level)).begin(
            Search {
                referee: self.game.referee.clone(),
                limits: self.game.limits(config, unix_ms()),
                lines: None,
                report,
            },
        );
        Ok(())
    }

    fn note(&mut self, report: Report) {
        let mover = self.game.referee.mover();
        match report {
            Report::Progress(info) if info.multipv.unwrap_or(1) == 1 => {
                let score = info.score.map(|score| Score::of(score, mover));
                self.game.table.score = score.or(self.game.table.score);
                self.depth = info.depth.or(self.depth);
            }
            Report::Progress(_) => {}
            Report::Done(_) if self.call_flag() => {}
            Report::Done(answer) => {
                self.is_thinking = false;
                let obey = |game: &mut Game| {
                    match answer? {
                        Answer::Move(steps) => game.play(&steps),
                        Answer::Resign => game.lose(mover, Reason::Resignation),
                    }
                    Ok(())
                };
                if let Err(error) = self.commit(obey) {
                    self.fail(&error);
                }
            }
        }
    }
}

pub struct Tables {
    engines: Arc<Engines>,
    store: Arc<Store>,
    sessions: Sessions<OpenTable>,
}

impl Tables {
    pub fn new(engines: Arc<Engines>, store: Store) -> Tables {
        Tables { engines, store: Arc::new(store), sessions: Sessions::new("games", MAX_OPEN) }
    }

    pub fn create(&self, terms: Terms, line: Line) -> Reply<u64> {
        let game = Game::new(terms, line, unix_ms())?;
        if let Some(seat) = &game.table.terms.engine {
            self.engines.find(&game.table.line.game, &seat.name)?;
        }
        let id = self.sessions.new_id();
        let session = self.open(id, game)?;
        let mut open = session.lock();
        if open.game.table.terms.mode == Mode::Operate {
            self.store.save(id, &open.game.table).inspect_err(|_| session.leave())?;
        }
        open.settle(&session);
        Ok(id)
    }

    fn open(&self, id: u64, game: Game) -> Reply<Shared> {
        let table = OpenTable {
            id,
            game,
            engines: self.engines.clone(),
            store: self.store.clone(),
            thinker: None,
            searches: 0,
            is_thinking: false,
            depth: None,
            fault: None,
        };
        self.sessions.open(id, table)
    }

    /// Finds an open table, or opens a stored one.
    pub fn visit(&self, id: u64) -> Reply<Shared> {
        if let Some(session) = self.sessions.visit(id) {
            return Ok(session);
        }
        let stored = self.store.load(id)?.ok_or(Refusal::missing("this game is no longer open"))?;
        let session = self.open(id, Game::restore(stored)?)?;
        session.lock().settle(&session);
        Ok(session)
    }

    /// The stored matches, newest first.
    pub fn matches(&self) -> Result<Vec<Value>> {
        let describe = |id| match self.store.read(id).and_then(Game::restore) {
            Ok(game) => json!({
                "id": id,
                "game": game.table.line.game,
                "terms": game.table.terms,
                "moves": game.referee.move_count(),
                "outcome": game.result().map(|(outcome, _)| outcome.name()),
            }),
            Err(error) => json!({ "id": id, "fault": format!("{error:#}") }),
        };
        Ok(self.store.ids()?.into_iter().map(describe).collect())
    }

    /// Calls fallen flags, and ends idle engines that nobody is at the table with.
    pub fn sweep(&self) {
        for session in self.sessions.all() {
            let mut open = session.lock();
            if open.call_flag() {
                open.settle(&session);
            }
            if !open.is_thinking && !session.is_attended() {
                open.thinker = None;
            }
        }
    }
}

pub fn act(session: &Shared, action: Action) -> Result<()> {
    let mut open = session.lock();
    open.call_flag();
    let (hurries, sets_clocks) =
        (matches!(action, Action::Hurry {}), matches!(action, Action::SetClocks { .. }));
    let applied = open.commit(|game| action.apply(game));
    if let Some(thinker) = open.thinker.as_ref().filter(|_| hurries) {
        thinker.stop();
    }
    // The engine planned its search by the old clocks.
    open.is_thinking &= !(sets_clocks && applied.is_ok());
    open.settle(session);
    applied
}

pub fn view(session: &Shared) -> Value {
    let open = session.lock();
    let (game, table) = (&open.game, &open.game.table);
    let (outcome, reason) = game.result().unzip();
    json!({
        "version": session.version(),
        "terms": table.terms,
        "line": table.line,
        "clocks_ms": table.terms.time.map(|_| game.clocks_ms(unix_ms())),
        "running": table.running_since.map(|_| game.referee.mover() as usize),
        "paused": table.paused,
        "thinking": open.is_thinking,
        "score": table.score,
        "depth": open.depth,
        "outcome": outcome.map(Outcome::name),
        "reason": reason.flatten(),
        "fault": open.fault,
    })
}
