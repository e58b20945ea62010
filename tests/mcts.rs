//! The shared tree search on small games, with no knowledge but random playouts.

use std::marker::PhantomData;
use std::time::Duration;

use ludus::game::{Game, Outcome};
use ludus::games::{
    amazons::Amazons, fanorona::Fanorona, go::Go, kalah::Kalah, placement::TicTacToe,
};
use ludus::limits::Limits;
use ludus::notation::{Dialect, Notation};
use ludus::record::Record;
use ludus::referee::{Referee, referee};
use ludus::score::{Score, WIN, is_decisive};
use ludus::search::mcts::{Examined, Guide, Mcts, Trail, Tuning, Verdict};
use ludus::search::{Choice, Control, Searcher, Settings};
use rand::rngs::Xoshiro256PlusPlus;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};

fn rollout<G: Game>(game: &G, start: &G::Position, random: &mut Xoshiro256PlusPlus) -> f32 {
    let (mut position, mut steps) = (*start, Vec::new());
    for _ in 0..40 {
        match game.outcome(&position) {
            Some(Outcome::Win(side)) => return f32::from(side == game.mover(start)),
            Some(Outcome::Draw) => break,
            None => game.steps(&position, |step| steps.push(step)),
        }
        position = game.play(&position, *steps.choose(random).unwrap());
        steps.clear();
    }
    0.5
}

struct Rollouts<G>(PhantomData<G>);

impl<G: Game> Guide for Rollouts<G> {
    type Game = G;
    type Leaf = Verdict;
    type Scratch = ();

    const BENCH_NODES: u64 = 1;

    fn tuning(_: &G) -> Tuning {
        Tuning { exploration: 1.0, first_play_reduction: 0.0, point_value: 0.0, batch: 4 }
    }

    fn examine(
        &self,
        game: &G,
        trail: &Trail<G>,
        random: &mut Xoshiro256PlusPlus,
    ) -> Examined<Verdict> {
        let mut verdict = Verdict::default();
        game.steps(&trail.position, |step| verdict.priors.push((step, 1.0)));
        verdict.value.chance = rollout(game, &trail.position, random);
        if random.random() { Examined::Known(verdict) } else { Examined::Open(verdict) }
    }

    fn evaluate(&self, _: &G, (): &mut (), leaves: Vec<Verdict>) -> Vec<Verdict> {
        leaves
    }

    fn moves_left(_: &G, _: &G::Position) -> u32 {
        10
    }
}

type Search<G> = Mcts<Rollouts<G>>;

fn searcher<G: Notation>(settings: Settings) -> Search<G> {
    let mut search = Search::new(Rollouts(PhantomData));
    search.configure(&Settings { hash_megabytes: 1, ..settings }).unwrap();
    search
}

fn start<G: Notation>(options: &[(&str, &str)], moves: &str) -> Box<dyn Referee> {
    let mut game = referee::<G>();
    for (name, value) in options {
        game.set_option(name, value).unwrap();
    }
    game.play_list(moves).unwrap();
    game
}

fn nodes(count: u64) -> Control {
    Control::new(Limits { nodes: Some(count), ..Limits::default() })
}

fn think<G: Notation>(search: &mut Search<G>, game: &dyn Referee, control: &Control) -> Choice {
    search.search(game.record().unwrap(), control, &mut |_| {})
}

/// The sign of the result for the mover, by plain minimax.
fn minimax<G: Game>(record: &mut Record<G>) -> Score {
    let mover = record.mover();
    if let Some(outcome) = record.outcome() {
        return ludus::score::of_outcome(outcome, mover).signum();
    }
    let mut best = -1;
    for steps in record.legal_moves() {
        assert!(record.play(&steps));
        best = best.max(minimax(record) * if record.mover() == mover { 1 } else { -1 });
        record.undo();
        if best == 1 {
            break;
        }
    }
    best
}

/// Plays random games, and checks that each position is proven as minimax has it.
fn check_proofs<G: Notation>(options: &[(&str, &str)], moves: &str, threads: usize) {
    let mut random = Xoshiro256PlusPlus::seed_from_u64(5);
    let mut search = searcher::<G>(Settings { threads, ..Settings::default() });
    for _ in 0..8 {
        let mut game = start::<G>(options, moves);
        while game.outcome().is_none() {
            let choice = think(&mut search, game.as_ref(), &nodes(2_000_000));
            let mut record = game.record::<G>().unwrap().clone();
            let value = minimax(&mut record);
            assert!(choice.nodes < 2_000_000 && (choice.score == 0 || is_decisive(choice.score)));
            assert_eq!(choice.score.signum(), value, "{}", game.diagram());
            assert!(record.play(&choice.best));
            let sign = if record.mover() == game.mover() { 1 } else { -1 };
            assert_eq!(minimax(&mut record) * sign, value);
            let next = game.legal_moves().choose(&mut random).unwrap().clone();
            game.play(&next);
        }
    }
}

#[test]
fn proofs_agree_with_minimax_with_extra_turns_and_threads() {
    for threads in [1, 3] {
        check_proofs::<TicTacToe>(&[], "b2 a1", threads);
        check_proofs::<Kalah>(&[("Pits", "3"), ("Seeds", "2")], "", threads);
    }
}

#[test]
fn a_win_is_counted_in_whole_moves() {
    let mut game = start::<Amazons>(&[("Size", "6")], "");
    game.set_position("q1****/******/******/******/******/Q3** w").unwrap();
    let choice =
        think(&mut searcher::<Amazons>(Settings::default()), game.as_ref(), &nodes(10_000));
    assert_eq!((choice.score, choice.best.len()), (WIN - 3, 2));
}

fn check_legal_play<G: Notation>(options: &[(&str, &str)]) {
    for (threads, count) in [(1, 0), (1, 1), (2, 150)] {
        let mut search = searcher::<G>(Settings { threads, multi_pv: 3, ..Settings::default() });
        let mut game = start::<G>(options, "");
        while game.outcome().is_none() && game.move_count() < 120 {
            let mut ranks = Vec::new();
            let choice = search.search(game.record().unwrap(), &nodes(count), &mut |report| {
                let line = game.line_texts(report.line, Dialect::Standard);
                game.clone().play_list(&line.join(" ")).unwrap();
                ranks.push(report.rank);
            });
            assert!(ranks.contains(&0) && ranks.iter().all(|&rank| rank < 3));
            assert!(game.play(&choice.best));
            assert!(choice.reply.is_none_or(|reply| game.clone().play(&reply)));
        }
    }
}

#[test]
fn every_move_and_line_is_whole_and_legal_however_short_the_search() {
    check_legal_play::<Amazons>(&[("Size", "6")]);
    check_legal_play::<Fanorona>(&[("Size", "5x5")]);
    check_legal_play::<Go>(&[("Size", "2"), ("Komi", "0")]);
    check_legal_play::<Go>(&[("Size", "3"), ("Rules", "new-zealand")]);
}

#[test]
fn a_search_outgrows_its_memory_and_still_repeats_exactly() {
    let game = start::<Amazons>(&[("Size", "6")], "");
    let run = |seed| {
        let mut search = searcher::<Amazons>(Settings { seed, ..Settings::default() });
        let mut lines = Vec::new();
        let choice = search.search(game.record().unwrap(), &nodes(10_000), &mut |report| {
            lines.push((report.score, report.line.to_vec()));
        });
        assert_eq!(choice.nodes, 10_000);
        lines
    };
    assert_eq!(run(1), run(1));
    assert_ne!(run(1), run(2));
}

#[test]
fn a_proof_is_kept_for_the_next_move() {
    let mut search = searcher::<TicTacToe>(Settings::default());
    let mut game = start::<TicTacToe>(&[], "a1 b1");
    let fresh = think(&mut search, game.as_ref(), &nodes(100_000));
    game.play(&fresh.best);
    game.play(&fresh.reply.unwrap());
    let reused = think(&mut search, game.as_ref(), &nodes(100_000));
    assert_eq!((reused.nodes, reused.score), (0, fresh.score + 2));
    search.new_game();
    assert!(think(&mut search, game.as_ref(), &nodes(100_000)).nodes > 0);
}

#[test]
fn depth_level_clock_and_stop_each_end_a_search() {
    let game = start::<Kalah>(&[], "");
    let count = |level, control: &Control| {
        think(
            &mut searcher::<Kalah>(Settings { level, ..Settings::default() }),
            game.as_ref(),
            control,
        )
        .nodes
    };
    assert_eq!(count(10, &Control::new(Limits { depth: Some(3), ..Limits::default() })), 128);
    assert_eq!(count(8, &nodes(1000)), 30);
    let time = [Some(Duration::from_millis(200)); 2];
    assert!(
        count(10, &Control::new(Limits { time, nodes: Some(1 << 30), ..Limits::default() }))
            < 1 << 30
    );
    let pondering = Control::new(Limits {
        ponder: true,
        time: [Some(Duration::ZERO); 2],
        nodes: Some(500),
        ..Limits::default()
    });
    assert_eq!(count(10, &pondering), 500);
    pondering.stop();
    assert_eq!(count(10, &pondering), 0);
}
