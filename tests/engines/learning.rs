//! `learn`, the `Network` option, and the options of `--tunable`.

use std::fs;
use std::path::Path;

use tempfile::TempDir;

use crate::process::{Conversation, failure, lines};

const GAMES: [&str; 5] = ["wari", "kalah", "ultimate", "amazons", "fanorona"];

fn course<'a>(folder: &'a Path, flags: &'a str) -> Vec<&'a str> {
    let words = ["learn", folder.to_str().unwrap(), "--nodes", "30"];
    words.into_iter().chain(flags.split(' ')).collect()
}

fn shipped(game: &str) -> String {
    format!("{}/bots/{game}/network.bin", env!("CARGO_MANIFEST_DIR"))
}

/// The score and the line of a short search.
fn opinion(engine: &mut Conversation) -> Vec<String> {
    let replies = engine.ask("uginewgame\nposition startpos\ngo depth 2", "bestmove");
    let untimed = |line: &String| line.split(" nps ").next().unwrap().to_owned();
    replies.iter().map(untimed).collect()
}

#[test]
fn every_game_trains_a_network_that_its_engine_then_uses() {
    for game in GAMES {
        let folder = TempDir::new().unwrap();
        let printed = lines(game, &course(folder.path(), "--games 3 --rounds 2"), "");
        let network = printed[2].strip_prefix("the last network is ").unwrap();
        let mut engine = Conversation::start(game, &[]);
        let built_in = opinion(&mut engine);
        engine.ask(&format!("setoption name Network value {network}\nisready"), "readyok");
        assert_ne!(opinion(&mut engine), built_in, "{game}");
        engine.ask("setoption name Network value\nisready", "readyok");
        assert_eq!(opinion(&mut engine), built_in, "{game}");
    }
}

#[test]
fn more_training_fits_the_games_better() {
    let error = |passes: u32| -> f64 {
        let (folder, flags) =
            (TempDir::new().unwrap(), format!("--games 40 --rounds 1 --passes {passes}"));
        let printed = lines("kalah", &course(folder.path(), &flags), "");
        printed[0].rsplit(' ').next().unwrap().parse().unwrap()
    };
    assert!(error(300) < error(1) / 4.0);
}

#[test]
fn threads_shards_interruptions_and_the_cpu_do_not_change_a_network() {
    let learn = |folder: &TempDir, flags: &str| {
        let flags = format!("--games 4 --files 2 --rules Seeds=3 --rules seeds=2,Pits=5 {flags}");
        lines("kalah", &course(folder.path(), &flags), "").join("\n")
    };
    let network = |folder: &TempDir| fs::read(folder.path().join("3.net")).unwrap();
    let [plain, divided, reseeded] = [(); 3].map(|()| TempDir::new().unwrap());
    learn(&plain, "--rounds 3");

    assert_eq!(
        learn(&divided, "--rounds 3 --shard 1/2"),
        "round 1 awaits 1 of its files from other shards"
    );
    assert!(learn(&divided, "--rounds 3 --shard 2/2").contains("round 2 awaits"));
    learn(&divided, "--rounds 2 -o Threads=3");
    learn(&divided, "--rounds 3 -o Simd=false");
    assert_eq!(network(&divided), network(&plain));

    learn(&reseeded, "--rounds 3 -o Seed=1");
    assert_ne!(network(&reseeded), network(&plain));
}

#[test]
fn a_course_names_what_it_cannot_go_on_with() {
    let folder = TempDir::new().unwrap();
    let refusal = |game, flags| failure(game, &course(folder.path(), flags), "");
    assert!(refusal("kalah", "--rules Colour=red").contains("unknown option 'Colour'"));
    assert!(refusal("connect4", "--games 2").contains("no learn command"));
    lines("kalah", &course(folder.path(), "--games 2 --rounds 1"), "");
    assert!(refusal("kalah", "--games 3").contains("begun with other settings"));
    assert!(refusal("wari", "--games 2").contains("begun with other settings"));

    fs::remove_file(folder.path().join("1.net")).unwrap();
    let illegal = r#"[{"steps":[999],"scores":[0],"opening":0,"blunders":[]}]"#;
    for (text, cause) in [(illegal, "1-1.games holds an illegal game"), ("[{", "1-1.games: EOF")] {
        fs::write(folder.path().join("1-1.games"), text).unwrap();
        assert!(refusal("kalah", "--games 2").contains(cause));
    }
}

#[test]
fn a_wrong_network_is_refused_by_name_and_changes_nothing() {
    let (folder, good) = (TempDir::new().unwrap(), fs::read(shipped("wari")).unwrap());
    let changed = |place: usize| {
        let mut bytes = good.clone();
        bytes[place] += 1;
        Some(bytes)
    };
    let mut engine = Conversation::start("wari", &[]);
    let before = opinion(&mut engine);
    for (bytes, cause) in [
        (None, "No such file"),
        (Some(b"[1, 2, 3]".to_vec()), "not a Ludus network"),
        (fs::read(shipped("kalah")).ok(), "for the game 'kalah'"),
        (changed(24), "format version 2"),
        (changed(28), "its layers have the sizes"),
        (Some(good[..999].to_vec()), "damaged"),
        (Some([&good[..], b"\n"].concat()), "damaged"),
    ] {
        let path = folder.path().join("my best.net");
        bytes.inspect(|bytes| fs::write(&path, bytes).unwrap());
        let command = format!("setoption name network value {}\nisready", path.display());
        let flag = format!("Network={}", path.display());
        for error in [&engine.ask(&command, "readyok")[0], &failure("wari", &["-o", &flag], "")] {
            assert!(error.contains("my best.net") && error.contains(cause), "{error}");
        }
        assert_eq!(opinion(&mut engine), before);
    }
}

#[test]
fn the_numbers_of_the_search_are_options_only_when_asked_for() {
    assert!(failure("amazons", &["-o", "RootBreadth=2"], "").contains("unknown option"));
    let mut tunable = Conversation::start("amazons", &["--tunable"]);
    let offered = tunable.ask("ugi", "ugiok");
    assert!(offered.iter().any(|line| line.starts_with("option name RootBreadth type spin")));
    let usual = opinion(&mut Conversation::start("amazons", &[]));
    assert_eq!(opinion(&mut tunable), usual);
    tunable.ask("setoption name RootBreadth value 1\nisready", "readyok");
    assert_ne!(opinion(&mut tunable), usual);
}
