//! The end of a game by agreement: passing and resigning.

use std::sync::{Arc, Mutex};
use std::time::Duration;

use ludus::engine::Engine;
use ludus::eval::Value;
use ludus::game::{Game, GameState, Referee, Side, Step};
use ludus::games::go::{Go, Judgement, PASS, Points};
use ludus::parallel::locked;
use ludus::protocol::engine::Search;
use ludus::search::{Analysis, Candidate, Choice, Control, Observer};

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

pub fn go_state(engine: &Engine) -> &GameState<Go> {
    engine.referee.state().expect("this engine plays Go")
}

/// The same game, open for play, and ending by an agreement on dead stones if its rules have any.
pub fn by_agreement(mut referee: Box<dyn Referee>) -> Box<dyn Referee> {
    referee.state_mut::<Go>().into_iter().for_each(open_for_agreement);
    referee
}

pub fn open_for_agreement(state: &mut GameState<Go>) {
    state.resume();
    let mut go = *state.game();
    go.ends_by_agreement = go.rules.has_dead_stones();
    *state = state.clone().with_rules(go);
}

/// Searches, and gives the last analysis too. A host that observes gets them all.
fn analyse(engine: &mut Engine, control: &Control, search: Search) -> (Choice, Analysis) {
    let last = Arc::new(Mutex::new(None));
    let (kept, host) = (Arc::clone(&last), control.observer().cloned());
    let (interval, bans) =
        host.clone().map_or((Duration::MAX, vec![]), |it| (it.interval, it.bans));
    let receive = Arc::new(move |analysis: Analysis| {
        if let Some(observer) = &host {
            (observer.receive)(analysis.clone());
        }
        *locked(&kept) = Some(analysis);
    });
    let choice = search(engine, &control.observed(Observer { interval, receive, bans }));
    let analysis = locked(&last).take();
    (choice, analysis.expect("a tree search ends with an analysis"))
}

pub fn analyse_by_agreement(
    engine: &mut Engine,
    control: &Control,
    search: Search,
) -> (Choice, Analysis) {
    let game = by_agreement(engine.referee.clone());
    engine.supposing(game, |engine| analyse(engine, control, search))
}

pub fn judgement(engine: &Engine, ownership: &[f32]) -> Judgement {
    let state = go_state(engine);
    Judgement::new(*state.game(), *state.position(), ownership)
}

/// A search's result, and what the engine does about it.
pub struct Decision {
    pub choice: Choice,
    /// The move to make, which near the end may not be the search's.
    pub step: Step,
    pub resigns: bool,
}

pub fn decide(engine: &mut Engine, control: &Control, duty: Duty, search: Search) -> Decision {
    let (choice, analysis) = match duty {
        Duty::CleanUp => analyse(engine, control, search),
        _ => analyse_by_agreement(engine, control, search),
    };
    let (judgement, best) =
        (judgement(engine, &analysis.survey.ownership), &analysis.candidates[0]);
    let (state, mut step) = (go_state(engine), best.line[0]);
    if duty == Duty::CleanUp && step == PASS {
        let dead = judgement.dead & judgement.board.stones(!state.mover());
        step = attack(state, dead).unwrap_or(PASS);
    } else if duty != Duty::CleanUp && judgement.go.rules.has_dead_stones() {
        step = with_manners(&judgement, &analysis.candidates);
    }
    let asks_for_count = step == PASS && judgement.go.rules.has_dead_stones();
    let may_resign = duty == Duty::Play && !asks_for_count && engine.is_on("Resign");
    Decision { choice, step, resigns: may_resign && is_hopeless(state, best.value) }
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
    // The search fears a move that the opponent has just declined, and a stone against that move
    // costs a point. If that point loses the game, the count is the only hope.
    let must_count =
        judgement.go.clauses().is_by_territory && is_settled && best.value.chance < 0.5 && is_won();
    if must_count && candidates.iter().any(|it| it.line[0] == PASS) {
        return PASS;
    }
    let mut steps = candidates.iter().filter(is_as_good).map(|it| it.line[0]);
    let fitting =
        steps.find(|&step| if is_over { step == PASS } else { is_settled || step != PASS });
    fitting.unwrap_or(best.line[0])
}

fn is_hopeless(state: &GameState<Go>, value: Value) -> bool {
    let (go, board) = (state.game(), state.position());
    let filled = board.occupied().count() as f32 / go.points().count() as f32;
    let stones_given =
        if go.mover(board) == Side::P2 { f32::from(crate::gtp::handicap(state)) } else { 0.0 };
    let hope = HANDICAP_POINTS * stones_given * (1.0 - 1.5 * filled).max(0.0);
    filled > 0.25 && value.chance < HOPELESS.chance && value.lead + hope < HOPELESS.lead
}

/// The move on a liberty of `dead` that takes the most, and then has the most liberties.
fn attack(state: &GameState<Go>, dead: Points) -> Option<Step> {
    let (go, side) = (state.game(), state.mover());
    let steps = (dead.neighbours() & go.empty(state.position())).iter().map(|at| Step(at as u16));
    let rated = steps.filter_map(|step| {
        let after = state.after(&[step])?;
        let chain = Points::single(step.0.into()).flood(after.stones(side));
        Some((step, after.prisoners(side), (chain.neighbours() & go.empty(&after)).count()))
    });
    rated.max_by_key(|&(_, taken, liberties)| (taken, liberties)).map(|(step, ..)| step)
}
