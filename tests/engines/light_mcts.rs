//! The light tree search, as Amazons plays by it.

use crate::process::Conversation;
use crate::solving::referee;

/// The words after `key` in the last report, whose line must be legal and begin with the best move.
fn last_report(engine: &mut Conversation, moves: &str, go: &str, key: &str) -> Vec<String> {
    let replies = engine.ask(&format!("position startpos moves {moves}\n{go}"), "bestmove");
    let [.., report, best] = &replies[..] else { panic!("{replies:?}") };
    let line = report.split_once(" pv ").unwrap().1;
    referee("amazons", &[]).play_list(&format!("{moves} {line}")).unwrap();
    assert_eq!(best.strip_prefix("bestmove "), line.split(' ').next());
    report.split(' ').skip_while(|&word| word != key).skip(1).map(str::to_owned).collect()
}

#[test]
fn any_number_of_nodes_is_searched_exactly_and_gives_a_legal_line() {
    for threads in ["Threads=1", "Threads=3"] {
        let mut engine = Conversation::start("amazons", &["-o", threads]);
        for nodes in [1, 2, 3, 64, 65, 1000] {
            engine.ask("uginewgame\nisready", "readyok");
            let go = format!("go nodes {nodes}");
            assert_eq!(last_report(&mut engine, "", &go, "nodes")[0], nodes.to_string());
        }
    }
}

#[test]
fn a_full_tree_is_pruned_and_keeps_what_it_knows() {
    // White has walled in one of its amazons.
    let moves = "a4-a1/a2 a7-c5/b4 d1-c1/b1 d10-d5/b3 g1-f2/b2";
    let scores = [["Hash=2", "Threads=1"], ["Hash=2", "Threads=3"], ["Hash=32", "Threads=1"]].map(
        |[hash, threads]| {
            let mut engine = Conversation::start("amazons", &["-o", hash, "-o", threads]);
            last_report(&mut engine, moves, "go nodes 60000", "cp")[0].parse::<i32>().unwrap()
        },
    );
    assert!(scores.iter().all(|&score| score > 250), "{scores:?}");
}

#[test]
fn the_tree_is_kept_for_the_next_move_but_not_for_the_next_game() {
    // A tree that has been pruned may not reach the four moves that are compared.
    let mut engine = Conversation::start("amazons", &["-o", "Hash=32"]);
    let line = last_report(&mut engine, "", "go nodes 50000", "pv");
    let moves = line[..2].join(" ");
    assert_eq!(last_report(&mut engine, &moves, "go nodes 1", "pv")[..2], line[2..4]);
    engine.ask("uginewgame\nisready", "readyok");
    assert_eq!(last_report(&mut engine, &moves, "go nodes 1", "pv").len(), 1);
    engine.ask("uginewgame\nisready", "readyok");
    assert_eq!(last_report(&mut engine, "", "go nodes 50000", "pv"), line);
}

#[test]
fn every_cpu_path_grows_the_same_tree() {
    let [widest, narrower, portable] = ["Simd=true", "SimdBits=256", "Simd=false"].map(|simd| {
        let mut engine = Conversation::start("amazons", &["-o", simd]);
        ["cp", "pv"].map(|key| last_report(&mut engine, "", "go nodes 3000", key)[0].clone())
    });
    assert_eq!([&narrower, &portable], [&widest; 2]);
}

#[test]
fn bursts_of_any_size_give_about_the_score_of_single_simulations() {
    let moves = "a4-a1/a2 a7-c5/b4 d1-c1/b1";
    let [single, usual, largest] = ["Burst=0", "Burst=250", "Burst=1000"].map(|burst| {
        let mut engine = Conversation::start("amazons", &["--tunable", "-o", burst]);
        last_report(&mut engine, moves, "go nodes 8000", "cp")[0].parse::<i32>().unwrap()
    });
    assert!(single > 200, "{single}");
    assert!(
        [usual, largest].iter().all(|it| (it - single).abs() < single / 4),
        "{usual} {largest}"
    );
}
