//! The alpha-beta search, on every game, with an arbitrary evaluation.

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;
use std::marker::PhantomData;

use ludus::cpu::{Cpu, CpuPath};
use ludus::game::Move;
use ludus::games::amazons::Amazons;
use ludus::games::connect4::Connect4;
use ludus::games::delta::Delta;
use ludus::games::fanorona::Fanorona;
use ludus::games::kalah::Kalah;
use ludus::games::placement::{Qubic, TicTacToe};
use ludus::games::ultimate::Ultimate;
use ludus::games::wari::Wari;
use ludus::limits::Limits;
use ludus::notation::Notation;
use ludus::options::Options;
use ludus::record::Record;
use ludus::score::{self, Score};
use ludus::search::alphabeta::{AlphaBeta, Selectivity, Strategy, WEIGHT_UNIT};
use ludus::search::{Choice, Control, Report, Searcher, Settings};
use rand::SeedableRng;
use rand::rngs::Xoshiro256PlusPlus;
use rand::seq::IndexedRandom;

const PLAIN: u8 = 0;
const TABLE: u8 = 1;
const SELECTIVE: u8 = 2;

/// Evaluates by the position's key, which makes ordering as hard as it can be.
struct Noise<G, const MODE: u8>(PhantomData<G>);

impl<G, const MODE: u8> Default for Noise<G, MODE> {
    fn default() -> Self {
        Noise(PhantomData)
    }
}

fn noise<G: Notation>(game: &G, position: &G::Position) -> Score {
    (game.key(position) % 401) as Score - 200
}

impl<G: Notation, const MODE: u8> Strategy for Noise<G, MODE> {
    type Game = G;

    const SELECTIVITY: Selectivity = match MODE {
        PLAIN => Selectivity::NONE,
        TABLE => Selectivity { transpositions: true, ..Selectivity::NONE },
        _ => Selectivity {
            reduction_percent: 60,
            futility_depth: 2,
            futility_margin: 100,
            glance_depth: 1,
            shortfall_percent: 100,
            despair_depth: 1,
            probe_depth: 3,
            ..Selectivity::SAFE
        },
    };
    const BENCH_DEPTH: u32 = 1;
    const WEIGHTS: &[i32] = &[WEIGHT_UNIT];

    fn features<C: Cpu>(_: C, game: &G, position: &G::Position, mut visit: impl FnMut(usize, i32)) {
        visit(0, noise(game, position));
    }

    fn moves_left(_: &G, _: &G::Position) -> u32 {
        10
    }
}

fn rules<G: Notation>(assignments: &[(&str, &str)]) -> G {
    let mut options = Options::new(G::INFO.options);
    for (name, value) in assignments {
        options.set(name, value).unwrap();
    }
    G::with_options(&options)
}

/// Every `stride`th position of some random games, counted back from their ends.
fn samples<G: Notation>(game: &G, games: u64, stride: usize) -> Vec<Record<G>> {
    let mut records = Vec::new();
    for seed in 0..games {
        let mut random = Xoshiro256PlusPlus::seed_from_u64(seed);
        let mut record = Record::new(game.clone());
        while let Some(steps) = record.legal_moves().choose(&mut random) {
            assert!(record.play(steps));
        }
        while (0..stride).all(|_| record.undo()) {
            records.push(record.clone());
        }
    }
    records
}

fn minimax<G: Notation>(record: &mut Record<G>, depth: u32) -> Score {
    if let Some(outcome) = record.outcome() {
        return score::of_outcome(outcome, record.mover());
    }
    if depth == 0 {
        return noise(record.game(), record.position());
    }
    move_values(record, depth).into_iter().map(|(value, _)| value).max().unwrap()
}

fn move_values<G: Notation>(record: &mut Record<G>, depth: u32) -> Vec<(Score, Move)> {
    let (mover, legal) = (record.mover(), record.legal_moves());
    let value_of = |steps: Move| {
        assert!(record.play(&steps));
        let value = score::seen_from_earlier(minimax(record, depth - 1), 1);
        let value = if record.mover() == mover { value } else { -value };
        record.undo();
        (value, steps)
    };
    legal.into_iter().map(value_of).collect()
}

fn searcher<G: Notation, const MODE: u8>(settings: Settings) -> AlphaBeta<Noise<G, MODE>> {
    let mut searcher = AlphaBeta::default();
    searcher.configure(&Settings { hash_megabytes: 1, ..settings }).unwrap();
    searcher
}

fn search<S: Searcher>(searcher: &mut S, record: &Record<S::Game>, limits: Limits) -> Choice {
    searcher.search(record, &Control::new(limits), &mut |_| {})
}

fn to_depth(depth: u32) -> Limits {
    Limits { depth: Some(depth), ..Limits::default() }
}

fn to_nodes(nodes: u64) -> Limits {
    Limits { nodes: Some(nodes), ..Limits::default() }
}

/// Checks the best three scores, and that the chosen move has the best.
fn assert_equals_minimax<G: Notation, const MODE: u8>(records: Vec<Record<G>>, depth: u32) {
    assert!(!records.is_empty());
    let mut searcher = searcher::<G, MODE>(Settings { multi_pv: 3, ..Settings::default() });
    for mut record in records {
        let mut values = move_values(&mut record, depth);
        values.sort_by_key(|(value, _)| -value);
        let expected: Vec<_> = values.iter().take(3).map(|(value, _)| *value).collect();
        let mut reported = vec![0; expected.len()];
        searcher.new_game();
        let mut note = |line: &Report| reported[line.rank] = line.score;
        let choice = searcher.search(&record, &Control::new(to_depth(depth)), &mut note);
        assert_eq!(reported, expected, "{:?}", record.position());
        assert!(values.contains(&(expected[0], choice.best)));
    }
}

#[test]
fn with_pruning_off_it_equals_minimax() {
    assert_equals_minimax::<Wari, PLAIN>(samples(&Wari::Abapa, 4, 9), 5);
    assert_equals_minimax::<Wari, PLAIN>(samples(&Wari::Awari, 4, 9), 5);
    assert_equals_minimax::<Kalah, PLAIN>(samples(&rules(&[]), 4, 4), 5);
    assert_equals_minimax::<Connect4, PLAIN>(samples(&rules(&[]), 4, 3), 4);
    assert_equals_minimax::<Amazons, PLAIN>(samples(&rules(&[("Size", "6")]), 2, 4), 2);
    assert_equals_minimax::<Fanorona, PLAIN>(samples(&rules(&[]), 4, 4), 3);
    assert_equals_minimax::<Ultimate, PLAIN>(samples(&rules(&[]), 2, 6), 3);
    assert_equals_minimax::<Delta, PLAIN>(samples(&Delta, 4, 3), 3);
    assert_equals_minimax::<Qubic, PLAIN>(samples(&rules(&[]), 2, 5), 2);
    assert_equals_minimax::<TicTacToe, PLAIN>(samples(&rules(&[]), 6, 2), 9);
}

fn from_text<G: Notation>(game: G, text: &str) -> Record<G> {
    let position = game.parse_position(text).unwrap();
    Record::from_position(game, position)
}

#[test]
fn it_equals_minimax_where_games_end_by_repetition_or_stalling() {
    let chase = ["0-0-0-0-0-1-0-0-0-0-0-1-23-23-S", "1-0-0-0-1-0-1-0-0-0-0-0-23-22-N"];
    assert_equals_minimax::<Wari, PLAIN>(chase.map(|text| from_text(Wari::Abapa, text)).into(), 18);
    assert_equals_minimax::<Wari, PLAIN>(vec![from_text(Wari::Awari, chase[0])], 26);
    let small: Fanorona = rules(&[("Size", "3x3")]);
    let shuffles = ["2B/3/W2 w 0", "2B/3/W2 w 96"].map(|text| from_text(small, text));
    assert_equals_minimax::<Fanorona, PLAIN>(shuffles.into(), 9);
}

/// In these games a position always comes at the same ply, so no deeper entry can stand in for it.
#[test]
fn table_cutoffs_keep_the_minimax_value() {
    assert_equals_minimax::<Connect4, TABLE>(samples(&rules(&[]), 3, 4), 5);
    assert_equals_minimax::<Amazons, TABLE>(samples(&rules(&[("Size", "6")]), 2, 5), 2);
    assert_equals_minimax::<TicTacToe, TABLE>(samples(&rules(&[]), 6, 2), 9);
}

fn amazons_start() -> Record<Amazons> {
    Record::new(rules(&[]))
}

#[test]
fn a_node_limit_is_deterministic_from_each_new_game_on_either_cpu_path() {
    let record = Record::<Fanorona>::new(rules(&[]));
    let mut used = searcher::<Fanorona, SELECTIVE>(Settings::default());
    let first = search(&mut used, &record, to_nodes(30_000));
    assert!((30_000..30_300).contains(&first.nodes));
    search(&mut used, &record, to_nodes(50_000));
    used.new_game();
    assert_eq!(search(&mut used, &record, to_nodes(30_000)), first);
    let mut portable =
        searcher::<Fanorona, SELECTIVE>(Settings { cpu: CpuPath::Portable, ..Settings::default() });
    assert_eq!(search(&mut portable, &record, to_nodes(30_000)), first);
}

fn assert_always_moves<G: Notation>(records: &[Record<G>]) {
    for (threads, level) in [(1, 10), (3, 10), (1, 1), (1, 6)] {
        let mut searcher =
            searcher::<G, SELECTIVE>(Settings { threads, level, ..Settings::default() });
        for (record, nodes) in records.iter().zip([0, 1, 7, 100, 3000].into_iter().cycle()) {
            let choice = search(&mut searcher, record, to_nodes(nodes));
            let mut after = record.clone();
            assert!(after.play(&choice.best));
            assert!(choice.reply.is_none_or(|reply| after.play(&reply)));
        }
    }
}

#[test]
fn an_interrupted_search_gives_a_whole_legal_move() {
    assert_always_moves(&samples::<Amazons>(&rules(&[]), 1, 3));
    assert_always_moves(&samples::<Fanorona>(&rules(&[]), 3, 1));
    assert_always_moves(&samples::<Kalah>(&rules(&[]), 1, 1));
}

#[test]
fn a_weak_level_varies_with_its_seed_alone() {
    let choose = |seed| {
        let mut searcher =
            searcher::<Amazons, SELECTIVE>(Settings { level: 1, seed, ..Settings::default() });
        search(&mut searcher, &amazons_start(), Limits::default()).best
    };
    assert_eq!(choose(1), choose(1));
    assert!((2..6).any(|seed| choose(seed) != choose(1)));
}

thread_local!(static ALLOCATIONS: Cell<u64> = const { Cell::new(0) });

struct Counting;

// SAFETY: every call is passed on to the system's allocator.
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        ALLOCATIONS.set(ALLOCATIONS.get() + 1);
        // SAFETY: the caller's promises are the same.
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, pointer: *mut u8, layout: Layout) {
        // SAFETY: the caller's promises are the same.
        unsafe { System.dealloc(pointer, layout) }
    }
}

#[global_allocator]
static ALLOCATOR: Counting = Counting;

fn assert_no_allocation<G: Notation>(record: &Record<G>) {
    let mut searcher = searcher::<G, SELECTIVE>(Settings { multi_pv: 2, ..Settings::default() });
    // The first search sizes the list of root moves.
    search(&mut searcher, record, to_nodes(1));
    let control = Control::new(to_nodes(100_000));
    let before = ALLOCATIONS.get();
    assert!(searcher.search(record, &control, &mut |_| {}).nodes >= 100_000);
    assert_eq!(ALLOCATIONS.get(), before);
}

#[test]
fn the_search_does_not_allocate() {
    assert_no_allocation(&amazons_start());
    assert_no_allocation(&Record::new(Wari::Abapa));
    assert_no_allocation(&Record::<Fanorona>::new(rules(&[])));
    assert_no_allocation(&Record::<Connect4>::new(rules(&[])));
}
