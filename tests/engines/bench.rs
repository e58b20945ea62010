//! Each engine's bench count. A change that moves one has changed how that engine plays.

use crate::process::lines;

const COUNTS: [(&str, u64); 12] = [
    ("wari", 1_360_140),
    ("kalah", 185_722),
    ("tictactoe", 2361),
    ("tictactoe3d", 5845),
    ("supertictactoe", 1_091_484),
    ("qubic", 746_143),
    ("ultimate", 873_990),
    ("connect4", 6_711_526),
    ("delta", 2_753_558),
    ("amazons", 960_847),
    ("fanorona", 1_428_534),
    ("go", 2400),
];

fn assert_counts(simd: &str) {
    let found = ludus::games::all().map(|referee| {
        let game = referee.info().id;
        let output = lines(game, &["bench", "-o", "Hash=32", "-o", "Threads=2", "-o", simd], "");
        let words: Vec<_> = output.last().unwrap().split(' ').collect();
        assert!(matches!(words[..], [_, "nodes", nps, "nps"] if nps.parse::<u64>().is_ok()));
        (game, words[0].parse().unwrap())
    });
    assert_eq!(found.collect::<Vec<_>>(), COUNTS);
}

#[test]
fn every_engine_searches_its_pinned_number_of_nodes() {
    assert_counts("Simd=true");
}

#[test]
#[ignore = "needs a release build; .ci/run has one"]
fn the_narrower_paths_search_the_same_nodes() {
    assert_counts("SimdBits=256");
    assert_counts("Simd=false");
}
