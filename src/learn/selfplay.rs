//! Games of an engine against itself, and what each of their positions turned out to be worth.

use clap::value_parser;
use rand::RngExt;
use rand::rngs::Xoshiro256PlusPlus;
use rand::seq::IndexedRandom;
use serde::{Deserialize, Serialize};

use super::logistic;
use crate::game::{Game, Move, Step};
use crate::limits::Limits;
use crate::record::Record;
use crate::score::{SCORE_PER_LOGIT, Score};
use crate::search::{Control, Searcher};

/// One move in so many is random, as most positions that a search judges follow bad moves.
const MOVES_PER_BLUNDER: u32 = 32;
/// One game in so many goes on although its result is plain, so that endings are learned too.
const GAMES_PER_FULL_GAME: u32 = 8;

/// How games are played.
#[derive(Clone, Copy)]
pub struct Pace {
    /// A search ends with the depth in which it passes this many nodes.
    pub nodes: u64,
    /// A game begins with up to this many random moves.
    pub opening: usize,
}

/// How a game's scores become labels, by TD(λ).
#[derive(Clone, Copy, Debug, PartialEq, clap::Args, Serialize, Deserialize)]
pub struct Labelling {
    /// The percentage of a label that comes from the next one, and not from the search's score
    #[arg(long, default_value_t = Labelling::USUAL.hindsight, value_parser = value_parser!(u8).range(..=100))]
    hindsight: u8,
    /// The thousandths of an advantage that each move takes away, so that progress is rewarded
    #[arg(long, default_value_t = Labelling::USUAL.decay)]
    decay: u8,
}

impl Labelling {
    pub const USUAL: Labelling = Labelling { hindsight: 70, decay: 2 };
}

/// A game from the standard start.
#[derive(Default, Serialize, Deserialize)]
pub struct Playing {
    steps: Vec<u16>,
    /// The search's score before each move, but for those of the opening.
    scores: Vec<Score>,
    /// The moves of the opening.
    opening: usize,
    /// The places in `scores` where a random move was played instead of the search's.
    blunders: Vec<usize>,
}

pub fn play<S: Searcher>(
    game: &S::Game,
    searcher: &mut S,
    pace: Pace,
    random: &mut Xoshiro256PlusPlus,
) -> Playing {
    let (mut record, mut playing) = (Record::new(game.clone()), Playing::default());
    let opening = random.random_range(pace.opening / 4..=pace.opening);
    let is_full = random.random_ratio(1, GAMES_PER_FULL_GAME);
    searcher.new_game();
    while record.outcome().is_none() && (is_full || !is_plain(&playing.scores)) {
        let mut best = None;
        if playing.opening < opening {
            playing.opening += 1;
        } else {
            let control = Control::new(Limits { depth: Some(u32::MAX), ..Limits::default() });
            let choice = searcher.search(&record, &control, &mut |report| {
                if report.nodes >= pace.nodes {
                    control.stop();
                }
            });
            if random.random_ratio(1, MOVES_PER_BLUNDER) {
                playing.blunders.push(playing.scores.len());
            } else {
                best = Some(choice.best);
            }
            playing.scores.push(choice.score);
        }
        let steps = best.or_else(|| record.legal_moves().choose(random).cloned());
        let steps = steps.expect("the game is not over");
        assert!(record.play(&steps), "the move is legal");
        playing.steps.extend(steps.iter().map(|step| step.0));
    }
    playing
}

/// Whether the last scores show a won game, or a dead level one.
fn is_plain(scores: &[Score]) -> bool {
    let is_won = |last: &[Score; 6]| last.iter().all(|score| score.abs() >= 4 * SCORE_PER_LOGIT);
    let is_level = |last: &[Score; 24]| last.iter().all(|score| score.abs() <= 20);
    scores.last_chunk().is_some_and(is_won) || scores.last_chunk().is_some_and(is_level)
}

impl Playing {
    /// Visits each searched position, and those within the moves that the search chose, with the
    /// mover's chance of winning. It gives nothing if this is no legal game.
    pub fn label<G: Game>(
        &self,
        game: &G,
        labelling: Labelling,
        mut visit: impl FnMut(&G::Position, f64),
    ) -> Option<()> {
        let mut record = Record::new(game.clone());
        let (mut position, mut steps) = (*record.position(), Move::new());
        for &code in &self.steps {
            let mut is_legal = false;
            game.steps(&position, |step| is_legal |= step == Step(code));
            is_legal.then(|| steps.try_push(Step(code)))?.ok()?;
            position = game.play(&position, Step(code));
            if !game.is_mid_move(&position) {
                record.play(&steps.take()).then_some(())?;
            }
        }
        let searched = record.positions().iter().zip(record.moves()).skip(self.opening);
        (searched.len() == self.scores.len()).then_some(())?;

        let hindsight = f64::from(labelling.hindsight) / 100.0;
        let kept = (1000.0 - f64::from(labelling.decay)) / 1000.0;
        let mut later = None;
        for (index, ((position, steps), &score)) in searched.zip(&self.scores).enumerate().rev() {
            let (mover, is_blunder) = (game.mover(position), self.blunders.contains(&index));
            let mut edge = logistic(f64::from(score) / f64::from(SCORE_PER_LOGIT)) - 0.5;
            if let Some((side, later_edge)) = later.filter(|_| !is_blunder) {
                let sign = if side == mover { kept } else { -kept };
                edge += hindsight * (sign * later_edge - edge);
            }
            later = Some((mover, edge));
            let mut position = *position;
            for &step in &steps[..if is_blunder { 1 } else { steps.len() }] {
                visit(&position, 0.5 + edge);
                position = game.play(&position, step);
            }
        }
        Some(())
    }
}
