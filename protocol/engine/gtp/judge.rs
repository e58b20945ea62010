//! The end of a game of Go as GTP's hosts play it: dead stones, passing and resigning.

use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

use super::common::supposing;
use crate::game::{Game, Move, Side, Step};
use crate::games::go::{Go, Judgement, PASS, Points};
use crate::limits::Limits;
use crate::protocol::engine::Engine;
use crate::record::Record;
use crate::referee::Referee;
use crate::search::{Candidate, Control, Survey, Value, Watch};

/// Each search behind a final score, and the most of them.
const COUNTING_NODES: u64 = 300;
const COUNTING_TIME: Duration = Duration::from_secs(1);
const COUNTING_SEARCHES: u32 = 6;
/// What a move may cost, and still be as good as the best when it comes to passing.
const NEGLIGIBLE: Value = Value { chance: 0.03, lead: 0.6 };
/// A closer game than this is played out, since the estimate may be wrong.
const HOPELESS: Value = Value { chance: 0.03, lead: -4.0 };
/// The points that White may expect to win back, from the start, for each handicap stone.
const HANDICAP_POINTS: f32 = 14.0;

/// What a generated move is for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Duty {
    Play,
    /// A move that is not played, and so is never a resignation.
    Suggest,
    /// After a dispute: no pass while the opponent has dead stones on the board.
    CleanUp,
}

pub fn go_record(engine: &Engine) -> &Record<Go> {
    engine.referee.record().expect("only Go has these commands")
}

/// The game as GTP's hosts end it: in Go, by an agreement on dead stones.
pub fn by_agreement(mut referee: Box<dyn Referee>) -> Box<dyn Referee> {
    if let Some(record) = referee.record_mut::<Go>() {
        record.resume();
        let mut go = *record.game();
        go.ends_by_agreement = go.rules.has_dead_stones();
        *record = record.clone().with_rules(go);
    }
    referee
}

fn survey_by_agreement(engine: &mut Engine, control: &Control) -> Survey {
    supposing(engine, by_agreement(engine.referee.clone()), |engine| survey(engine, control))
}

/// Searches, and gives the last survey. A host that watches gets them all.
fn survey(engine: &mut Engine, control: &Control) -> Survey {
    let last = Arc::new(Mutex::new(None));
    let (kept, host) = (Arc::clone(&last), control.watch().cloned());
    let (interval, bans) =
        host.clone().map_or((Duration::MAX, vec![]), |it| (it.interval, it.bans));
    let observer = Arc::new(move |survey: Survey| {
        if let Some(watch) = &host {
            (watch.observer)(survey.clone());
        }
        *kept.lock().unwrap_or_else(PoisonError::into_inner) = Some(survey);
    });
    engine.search_while(&control.watched(Watch { interval, observer, bans }), |_, _| {}, |_, _| {});
    let survey = last.lock().unwrap_or_else(PoisonError::into_inner).take();
    survey.expect("a tree search ends with a survey")
}

fn judgement(engine: &Engine, survey: &Survey) -> Judgement {
    let record = go_record(engine);
    Judgement::new(*record.game(), *record.position(), &survey.ownership)
}

/// The engine's opinion of the stones, if the game ended here.
pub fn count(engine: &mut Engine) -> Judgement {
    let (nodes, move_time) = (Some(COUNTING_NODES), Some(COUNTING_TIME));
    let limits = Limits { move_time, nodes, ..Limits::default() };
    let mut search = || {
        let survey = survey_by_agreement(engine, &Control::new(limits));
        judgement(engine, &survey)
    };
    // Each goes on with the same tree, so its leaves lie deeper in any fight that is left.
    let settled = (1..COUNTING_SEARCHES).map(|_| search()).find(Judgement::is_settled);
    settled.unwrap_or_else(search)
}

/// The engine's move; none if it resigns.
pub fn choose(engine: &mut Engine, control: &Control, duty: Duty) -> Option<Move> {
    let survey = match duty {
        Duty::CleanUp => survey(engine, control),
        _ => survey_by_agreement(engine, control),
    };
    let (judgement, best) = (judgement(engine, &survey), &survey.candidates[0]);
    let (record, mut step) = (go_record(engine), best.line[0]);
    if duty == Duty::CleanUp && step == PASS {
        let dead = judgement.dead & judgement.board.stones(!record.mover());
        step = attack(record, dead).unwrap_or(PASS);
    } else if duty != Duty::CleanUp && judgement.go.rules.has_dead_stones() {
        step = with_manners(&judgement, &survey.candidates);
    }
    let asks_for_count = step == PASS && judgement.go.rules.has_dead_stones();
    let resigns = duty == Duty::Play && !asks_for_count && engine.resigns();
    (!resigns || !is_hopeless(&judgement, best.value)).then(|| Move::from_iter([step]))
}

/// Among the moves that are as good as the best: a pass if the game is over, and else a stone.
fn with_manners(judgement: &Judgement, candidates: &[Candidate]) -> Step {
    let (best, side) = (&candidates[0], judgement.go.mover(&judgement.board));
    let is_as_good = |it: &&Candidate| {
        (it.visits > 0 || best.visits == 0)
            && it.prior > 0.0
            && it.value.chance >= best.value.chance - NEGLIGIBLE.chance
            && it.value.lead >= best.value.lead - NEGLIGIBLE.lead
    };
    let is_won = || judgement.board.passes() > 0 && judgement.lead(side) > 0.0;
    let is_settled = judgement.is_settled();
    let is_over = is_settled && (judgement.neutral().is_empty() || is_won());
    let mut steps = candidates.iter().filter(is_as_good).map(|it| it.line[0]);
    let fitting =
        steps.find(|&step| if is_over { step == PASS } else { is_settled || step != PASS });
    fitting.unwrap_or(best.line[0])
}

fn is_hopeless(Judgement { go, board, .. }: &Judgement, value: Value) -> bool {
    let filled = board.occupied().count() as f32 / go.points().count() as f32;
    let stones_given = if go.mover(board) == Side::P2 { f32::from(board.handicap()) } else { 0.0 };
    let hope = HANDICAP_POINTS * stones_given * (1.0 - 1.5 * filled).max(0.0);
    filled > 0.25 && value.chance < HOPELESS.chance && value.lead + hope < HOPELESS.lead
}

/// The move on a liberty of `dead` that takes the most, and then has the most liberties.
fn attack(record: &Record<Go>, dead: Points) -> Option<Step> {
    let (go, side) = (record.game(), record.mover());
    let steps = (dead.neighbours() & go.empty(record.position())).iter().map(|at| Step(at as u16));
    let rated = steps.filter_map(|step| {
        let after = record.after(&[step])?;
        let chain = Points::single(step.0.into()).flood(after.stones(side));
        Some((step, after.prisoners(side), (chain.neighbours() & go.empty(&after)).count()))
    });
    rated.max_by_key(|&(_, taken, liberties)| (taken, liberties)).map(|(step, ..)| step)
}
