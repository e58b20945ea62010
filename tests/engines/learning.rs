//! The networks that `learn` writes, the `Network` option, and the options of `--tunable`.

use std::fs;
use std::path::Path;

use tempfile::TempDir;

use crate::process::{Conversation, failure, lines};

const GAMES: [&str; 5] = ["wari", "kalah", "ultimate", "amazons", "fanorona"];

pub fn learn_words<'a>(folder: &'a Path, flags: &'a str) -> Vec<&'a str> {
    let words = ["learn", folder.to_str().unwrap(), "--nodes", "30"];
    words.into_iter().chain(flags.split(' ')).collect()
}

fn shipped(game: &str) -> String {
    format!("{}/bots/{game}/network.bin", env!("CARGO_MANIFEST_DIR"))
}

/// The score and the line of a short search.
fn analysis(engine: &mut Conversation) -> Vec<String> {
    let replies = engine.ask("uginewgame\nposition startpos\ngo depth 2", "bestmove");
    let untimed = |line: &String| line.split(" nps ").next().unwrap().to_owned();
    replies.iter().map(untimed).collect()
}

#[test]
fn every_game_trains_a_network_that_its_engine_then_uses() {
    for game in GAMES {
        let folder = TempDir::new().unwrap();
        let printed = lines(game, &learn_words(folder.path(), "--games 3 --rounds 2"), "");
        let network = printed[2].strip_prefix("the last network is ").unwrap();
        let mut engine = Conversation::start(game, &[]);
        let built_in = analysis(&mut engine);
        engine.ask(&format!("setoption name Network value {network}\nisready"), "readyok");
        assert_ne!(analysis(&mut engine), built_in, "{game}");
        engine.ask("setoption name Network value\nisready", "readyok");
        assert_eq!(analysis(&mut engine), built_in, "{game}");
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
    let before = analysis(&mut engine);
    for (bytes, cause) in [
        (None, "No such file"),
        (Some(b"[1, 2, 3]".to_vec()), "not a Ludus network"),
        (fs::read(shipped("kalah")).ok(), "for the game 'kalah'"),
        (changed(24), "format version 4"),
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
        assert_eq!(analysis(&mut engine), before);
    }
}

#[test]
fn the_numbers_of_the_search_are_options_only_when_asked_for() {
    assert!(failure("amazons", &["-o", "RootBreadth=2"], "").contains("unknown option"));
    let mut tunable = Conversation::start("amazons", &["--tunable"]);
    let offered = tunable.ask("ugi", "ugiok");
    assert!(offered.iter().any(|line| line.starts_with("option name RootLmp type spin")));
    let usual = analysis(&mut Conversation::start("amazons", &[]));
    assert_eq!(analysis(&mut tunable), usual);
    tunable.ask("setoption name RootLmp value 1\nisready", "readyok");
    let narrow = analysis(&mut tunable);
    assert_ne!(narrow, usual);
    let by_alias = ["--tunable", "-o", "RootBreadth=1"];
    assert_eq!(analysis(&mut Conversation::start("amazons", &by_alias)), narrow);
}
