//! The end of a game of Go as GTP's hosts play it: dead stones, passing and resigning.
//!
//! The search counts area with every stone alive. Here its choice is fitted to a count in which
//! dead stones are taken off by agreement, and in which a needless stone may cost a point.

use crate::game::{Game, Move, Side, Step};
use crate::games::go::{Board, Go, PASS, Points, RuleSet};
use crate::protocol::engine::Engine;
use crate::record::Record;
use crate::search::Control;
use crate::search::mcts::score_of_chance;

/// The playouts behind a decision to pass or resign.
const QUICK_SAMPLES: u32 = 96;
/// An ownership beyond this is taken as decided.
const SURE: f32 = 0.5;
/// A chain whose ownership is this much against it is dead.
const DEAD: f32 = 0.3;
const HOPELESS_CHANCE: f32 = 0.06;
/// A closer game than this is played out, since the count may be wrong.
const HOPELESS_POINTS: f64 = 4.0;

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

/// A position with an opinion of its stones.
pub struct Judgement {
    pub go: Go,
    pub board: Board,
    pub dead: Points,
    ownership: Vec<f32>,
}

impl Judgement {
    pub fn of(engine: &mut Engine, samples: u32) -> Judgement {
        let ownership = engine.ownership(samples).expect("the Go bot estimates ownership");
        let record = go_record(engine);
        let (go, board) = (*record.game(), *record.position());
        let mut judgement = Judgement { go, board, dead: Points::NONE, ownership };
        for side in Side::BOTH.into_iter().filter(|_| go.rules != RuleSet::TrompTaylor) {
            for chain in board.stones(side).parts() {
                if judgement.owned(side, chain) < -DEAD * chain.count() as f32 {
                    judgement.dead = judgement.dead | chain;
                }
            }
        }
        judgement
    }

    /// By how much `side` wins if the game is counted now.
    pub fn lead(&self, side: Side) -> f64 {
        let [own, other] = side.orient(self.go.score(&self.board, self.dead));
        own - other
    }

    /// How many more of `points` are expected to go to `side` than to its opponent.
    fn owned(&self, side: Side, points: Points) -> f32 {
        let for_black: f32 = points.iter().map(|point| self.ownership[point as usize]).sum();
        if side == Side::P1 { for_black } else { -for_black }
    }

    fn expected_lead(&self, side: Side) -> f64 {
        let [own, other] = side.orient([0.0, self.go.compensation(&self.board)]);
        f64::from(self.owned(side, self.go.points())) + own - other
    }

    fn neutral(&self) -> Points {
        let [black, white] = self.go.owned(&self.board, self.dead);
        self.go.points() - black - white - self.go.seki(&self.board, self.dead).neighbours()
    }

    /// Whether playing on would give every point to the side that counting now does.
    fn is_settled(&self) -> bool {
        let seki = self.go.seki(&self.board, self.dead);
        let counted = self.go.owned(&self.board, self.dead);
        let is_sure = |side| {
            let points = counted[side as usize] - seki - seki.neighbours();
            points.iter().all(|point| self.owned(side, Points::single(point)) > SURE)
        };
        // A wide neutral area is a territory that has not been closed.
        let is_narrow = (self.neutral() - self.board.occupied().neighbours()).is_empty();
        is_narrow && Side::BOTH.into_iter().all(is_sure)
    }

    /// Whether nothing is left to play for, or a pass would end the game in a win for `side`.
    fn prefers_pass(&self, side: Side, answers_pass: bool) -> bool {
        let is_idle = self.neutral().is_empty();
        (is_idle || answers_pass && self.lead(side) > 0.0) && self.is_settled()
    }
}

/// The engine's move; none if it resigns.
pub fn choose(engine: &mut Engine, control: &Control, duty: Duty) -> Option<Move> {
    let record = go_record(engine);
    let (side, go) = (record.mover(), *record.game());
    let answers_pass = record.moves().last().is_some_and(|steps| steps[0] == PASS);
    let is_late = record.position().occupied().count() * 4 > go.points().count();
    // This comes first so that the search's clock covers it.
    let judgement = (is_late || answers_pass || duty == Duty::CleanUp)
        .then(|| Judgement::of(engine, QUICK_SAMPLES));
    let is_open = answers_pass
        && go.rules != RuleSet::TrompTaylor
        && judgement.as_ref().is_some_and(|judgement| !judgement.is_settled());
    let search = |engine: &mut Engine| {
        with_search_komi(engine, side, |engine| engine.search_while(control, |_, _| {}, |_, _| {}))
    };
    let choice = if is_open { without_passes(engine, search) } else { search(engine) };
    let Some(judgement) = judgement else { return Some(choice.best) };
    let mut step = choice.best[0];
    let is_hopeless = choice.score < score_of_chance(HOPELESS_CHANCE)
        && judgement.expected_lead(side) < -HOPELESS_POINTS;
    if duty == Duty::CleanUp {
        let dead = judgement.dead & judgement.board.stones(!side);
        step = Some(step)
            .filter(|&step| step != PASS)
            .or_else(|| attack(go_record(engine), dead))
            .unwrap_or(PASS);
    } else if go.rules != RuleSet::TrompTaylor && judgement.prefers_pass(side, answers_pass) {
        step = PASS;
    } else if is_hopeless && duty == Duty::Play && engine.resigns() {
        return None;
    }
    Some(Move::from_iter([step]))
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

/// Runs `search` as if nobody had passed. A lead with every stone alive is no reason to end a game
/// whose dead stones are still to be agreed.
fn without_passes<T>(engine: &mut Engine, search: impl FnOnce(&mut Engine) -> T) -> T {
    let mut reopened = go_record(engine).clone();
    reopened.reopen();
    with_record(engine, reopened, search)
}

fn with_record<T>(
    engine: &mut Engine,
    record: Record<Go>,
    search: impl FnOnce(&mut Engine) -> T,
) -> T {
    let swap = |engine: &mut Engine, record| {
        std::mem::replace(engine.referee.record_mut().expect("only Go is judged"), record)
    };
    let actual = swap(engine, record);
    let result = search(engine);
    swap(engine, actual);
    result
}

/// Runs `search` with a komi at which a win by area is a win for `side` by the rules in force.
///
/// Territory is area less the stones played. The last neutral point may go to either player, so
/// `side` allows for its being the one that area would count.
pub fn with_search_komi<T>(
    engine: &mut Engine,
    side: Side,
    search: impl FnOnce(&mut Engine) -> T,
) -> T {
    let Some(record) =
        engine.referee.record::<Go>().filter(|record| record.game().rules == RuleSet::Japanese)
    else {
        return search(engine);
    };
    let (mut go, board) = (*record.game(), record.position());
    let played = |side| f64::from(board.stones(side).count() + board.prisoners(!side));
    let [white_is_next, plays_black] =
        [go.mover(board) == Side::P2, side == Side::P1].map(f64::from);
    go.komi += played(Side::P1) - played(Side::P2) - white_is_next + plays_black;
    let shifted = record.clone().with_rules(go);
    with_record(engine, shifted, search)
}
