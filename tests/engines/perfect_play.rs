//! Play by books, tables and proofs.

use std::fs;

use ludus::game::{Dialect, Outcome, Referee, Side};
use rand::SeedableRng;
use rand::rngs::Xoshiro256PlusPlus;
use rand::seq::IndexedRandom;

use crate::process::{Conversation, lines, run};
use crate::solving::{line_of, referee, samples, seeds_in_play, solve};

fn start(game: &dyn Referee, options: &[&str]) -> Conversation {
    let arguments: Vec<_> = options.iter().flat_map(|option| ["-o", option]).collect();
    Conversation::start(game.info().id, &arguments)
}

fn best_move(engine: &mut Conversation, game: &dyn Referee, limit: &str) -> String {
    let position =
        game.start_text(Dialect::Standard).map_or("startpos".into(), |text| format!("fen {text}"));
    let moves = game.played_texts(Dialect::Standard).join(" ");
    let replies = engine.ask(&format!("position {position} moves {moves}\ngo {limit}"), "bestmove");
    replies.last().unwrap()["bestmove ".len()..].to_owned()
}

/// The result when the engine has `side`, against a shallow search that sometimes moves at random.
fn play_out(
    game: &mut dyn Referee,
    engines: &mut [Conversation; 2],
    side: Side,
    nodes: u64,
) -> Outcome {
    let mut random = Xoshiro256PlusPlus::seed_from_u64(game.key());
    engines[0].ask("uginewgame\nisready", "readyok");
    while game.outcome().is_none() {
        let text = match game.mover() == side {
            true => best_move(&mut engines[0], game, &format!("nodes {nodes}")),
            false if game.key().is_multiple_of(7) => {
                game.legal_texts(Dialect::Standard).choose(&mut random).unwrap().clone()
            }
            false => best_move(&mut engines[1], game, "depth 4"),
        };
        game.play_text(&text).unwrap();
    }
    game.outcome().unwrap()
}

#[test]
fn books_win_for_the_first_player_however_the_second_answers() {
    for (id, openings, nodes) in [
        ("qubic", &["Aa1 Bb2", "Dd4 Aa1", "Cc2 Ab3", ""][..], 20_000),
        ("delta", &["", "a1", "d1", "c5", "b4", "b3", "c3 b2"], 1),
        ("connect4", &["", "41", "46", "43"], 400_000),
    ] {
        let mut game = referee(id, &[]);
        let mut engines = [(); 2].map(|()| start(&*game, &["Hash=32"]));
        for opening in openings {
            game.reset();
            game.play_list(opening).unwrap();
            let outcome = play_out(&mut *game, &mut engines, Side::P1, nodes);
            assert_eq!(outcome, Outcome::Win(Side::P1), "{}", line_of(&*game));
        }
    }
}

#[test]
fn connect_fours_book_punishes_or_holds_every_other_first_move() {
    let mut game = referee("connect4", &[]);
    let mut engines = [(); 2].map(|()| start(&*game, &["Hash=32"]));
    for (column, may_draw) in [("1", false), ("3", true), ("6", false)] {
        game.reset();
        game.play_text(column).unwrap();
        let outcome = play_out(&mut *game, &mut engines, Side::P2, 400_000);
        assert!(
            outcome == Outcome::Win(Side::P2) || may_draw && outcome == Outcome::Draw,
            "{}",
            line_of(&*game)
        );
    }
}

fn assert_proven_wins_are_won(
    id: &str,
    options: &[&str],
    is_wanted: impl Fn(&dyn Referee) -> bool,
) {
    let mut games = samples(&*referee(id, options), 12, is_wanted);
    let input: Vec<_> = games.iter().map(|game| line_of(&**game)).collect();
    let (mut engines, mut wins) = ([(); 2].map(|()| start(&*games[0], options)), 0);
    for (game, [verdict, ..]) in
        games.iter_mut().zip(solve(id, options, &["--nodes", "20000"], &input))
    {
        let winner = match verdict.as_str() {
            "win" => game.mover(),
            "loss" => !game.mover(),
            _ => continue,
        };
        let outcome = play_out(&mut **game, &mut engines, winner, 100_000);
        assert_eq!(outcome, Outcome::Win(winner), "{id} {}", line_of(&**game));
        wins += 1;
    }
    assert!(wins >= 4, "{id}: {wins}");
}

#[test]
fn proven_wins_are_won() {
    for rules in ["Rules=abapa", "Rules=awari"] {
        assert_proven_wins_are_won("wari", &[rules], |game| seeds_in_play(game) <= 9);
    }
    assert_proven_wins_are_won("kalah", &[], |game| seeds_in_play(game) <= 20);
    assert_proven_wins_are_won("ultimate", &[], |game| game.move_count() >= 52);
    assert_proven_wins_are_won("fanorona", &[], |game| {
        game.position_text(Dialect::Standard).matches(['W', 'B']).count() <= 3
    });
}

#[test]
fn fanoronas_table_respects_the_rule_on_progress() {
    let won = "9/9/4W4/9/B2W5 w";
    let input = [0, 99].map(|quiet| format!("fen {won} {quiet}"));
    let verdicts: Vec<_> =
        solve("fanorona", &[], &[], &input).into_iter().map(|[verdict, ..]| verdict).collect();
    assert_eq!(verdicts, ["win", "draw"]);
}

#[test]
fn a_walled_off_ending_is_proven_and_a_defective_region_counts_short() {
    // White's two squares meet its amazon only at corners, so the first move loses one of them.
    let mut game = referee("amazons", &["Size=6"]);
    let mut engine = start(&*game, &["Size=6"]);
    for (position, score) in [
        ("qqq*q1/******/******/1*1***/*Q****/***QQQ w", "mate -1"),
        ("qqq*q1/******/******/2****/*Q****/***QQQ w", "mate 2"),
    ] {
        game.set_position(position).unwrap();
        let replies = engine.ask(&format!("position fen {position}\ngo nodes 1000"), "bestmove");
        assert!(replies[replies.len() - 2].contains(score), "{replies:?}");
    }
}

#[test]
fn a_cheap_win_is_proven_in_an_ending_that_seems_lost() {
    // To the solver's small network, the loss is the likelier result, and too costly for these nodes.
    let position = "4*5/**3**qQ*/*Q1**Q1**1/1********1/1**3*1**/1*1*1q*3/1*1****1**/*1****Q*1*/q1**1***1*/*3*2q*1 w";
    let mut engine = Conversation::start("amazons", &[]);
    let replies = engine.ask(&format!("position fen {position}\ngo nodes 1000000"), "bestmove");
    let last = &replies[replies.len() - 2];
    assert!(last.contains("score mate") && !last.contains("mate -"), "{last}");
}

#[test]
fn fanoronas_table_has_the_published_counts() {
    let folder = tempfile::tempdir().unwrap();
    let option = format!("TablePath={}", folder.path().display());
    let report = lines("fanorona", &["tables", "--pieces", "3", "-o", &option], "");
    let counts = [
        "1v1: 592 wins, 1288 draws, 100 losses",
        "2v1: 40996 wins, 1550 draws, 24 losses",
        "1v2: 2822 wins, 12766 draws, 26982 losses",
    ];
    assert_eq!(report[..3], counts);
}

#[test]
fn a_table_file_is_used_and_a_damaged_one_is_named_and_passed_over() {
    let folder = tempfile::tempdir().unwrap();
    let option = format!("TablePath={}", folder.path().join("New Tables").display());
    let arguments = ["-o", "Pits=3", "-o", &option];
    lines("kalah", &[&arguments[..], &["tables", "--seeds", "24"]].concat(), "");
    let solved =
        || run("kalah", &[&arguments[..], &["solve", "--nodes", "10"]].concat(), b"startpos");
    assert!(solved().stdout.starts_with(b"startpos\twin"));

    let path = folder.path().join("New Tables/kalah-3.table");
    let sound = fs::read(&path).unwrap();
    assert_eq!(sound[..16], *b"LUDUSTAB\x01\0\0\0\x18\0\0\0");
    let changed = |at: usize| [&sound[..at], &[sound[at] ^ 2], &sound[at + 1..]].concat();
    for (bytes, cause) in [
        (changed(5000), "damaged"),
        (changed(15), "damaged"),
        (sound[..9000].to_vec(), "damaged"),
        (changed(8), "format version 3"),
        (Vec::new(), "not a table"),
    ] {
        fs::write(&path, bytes).unwrap();
        let replies = lines("kalah", &arguments, "ugi\nisready\ngo nodes 100\n").join("\n");
        for words in ["kalah-3.table", cause, "ludus-kalah tables -o Pits=3", "readyok", "bestmove"]
        {
            assert!(replies.contains(words), "{words}: {replies}");
        }
    }
    assert!(solved().stdout.starts_with(b"startpos\tunknown"));
}
