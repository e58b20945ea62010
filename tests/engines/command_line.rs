//! Flags and subcommands.

use crate::process::{failure, lines};

#[test]
fn perft_takes_options_on_both_sides_of_the_subcommand() {
    assert_eq!(
        lines("kalah", &["-o", "pits=3", "perft", "1", "-o", "SEEDS=1", "--moves", "C"], ""),
        ["2"]
    );
    assert_eq!(lines("amazons", &["perft", "2", "-o", "Size=6"], ""), ["238532"]);
}

#[test]
fn bad_arguments_are_named() {
    assert!(failure("wari", &["-o", "Colour=red"], "").contains("unknown option 'Colour'"));
    assert!(failure("wari", &["-o", "Threads=0"], "").contains("from 1 to 64"));
    assert!(failure("wari", &["-o", "Threads"], "").contains("Name=Value"));
    assert!(failure("wari", &["perft", "3", "--moves", "A A"], "").contains("'A' (move 2)"));
    assert!(failure("wari", &["perft", "1000"], "").contains("1000"));
    assert!(failure("wari", &["--codingame"], "").contains("ludus-ultimate"));
}

fn bench_nodes(game: &str, simd: &str) -> u64 {
    let output = lines(game, &["bench", "-o", simd, "-o", "Threads=2"], "");
    let words: Vec<_> = output.last().unwrap().split(' ').collect();
    assert!(
        matches!(words[..], [_, "nodes", nps, "nps"] if nps.parse::<u64>().is_ok()),
        "{words:?}"
    );
    words[0].parse().unwrap()
}

#[test]
fn bench_ends_with_its_nodes_and_speed() {
    assert!(bench_nodes("tictactoe", "Simd=true") > 0);
}

#[test]
#[ignore = "needs a release build; .ci/run has one"]
fn bench_counts_the_same_nodes_on_both_cpu_paths() {
    for game in ludus::games::all().map(|referee| referee.info().id) {
        assert_eq!(bench_nodes(game, "Simd=true"), bench_nodes(game, "Simd=false"), "{game}");
    }
}

#[test]
fn fit_prints_a_weights_file() {
    let printed = lines("fanorona", &["fit", "--games", "4", "--nodes", "200"], "").join("\n");
    let shipped = include_str!("../../bots/fanorona/weights.in");
    assert!(printed.starts_with('[') && printed.ends_with(']'));
    assert_eq!(printed.matches(',').count(), shipped.matches(',').count());
    assert_ne!(printed, shipped.trim());
}

#[test]
fn codingame_turns_are_answered_from_the_offered_moves() {
    let turns = "-1 -1\n1\n4 4\n3 3\n3\n0 0\n0 1\n1 1\n";
    let answers = lines("ultimate", &["--codingame", "-o", "Level=3"], turns);
    assert_eq!(answers[0], "4 4");
    assert!(["0 0", "0 1", "1 1"].contains(&answers[1].as_str()));
    assert!(failure("ultimate", &["--codingame"], "9 9\n").contains("'9 9'"));
}
