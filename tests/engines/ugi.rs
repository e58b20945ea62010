//! UGI and UCI.

use std::io::Write;

use ludus::games;
use ludus::protocol::MAX_LINE_BYTES;
use ludus::protocol::ugi::{Command, Family, Reply};
use rand::rngs::Xoshiro256PlusPlus;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};

use crate::process::{Conversation, command, lines};

/// The replies that are not reports on a search.
fn answers(game: &str, input: impl AsRef<[u8]>) -> Vec<String> {
    lines(game, &[], input).into_iter().filter(|line| !line.starts_with("info depth")).collect()
}

#[test]
fn every_engine_introduces_itself_and_plays_the_same_on_both_cpu_paths() {
    for referee in games::all() {
        let id = referee.info().id;
        let play = |simd| {
            lines(id, &["-o", simd], "ugi\nisready\nuginewgame\nposition startpos\ngo nodes 300\n")
        };
        let replies = play("Simd=true");
        assert_eq!(replies[0], format!("id name ludus-{id}"));
        let rule_options = referee.info().options.iter().map(|spec| spec.name);
        for name in ["Hash", "Threads", "MultiPV", "MoveOverhead", "Ponder", "Level", "Seed"]
            .into_iter()
            .chain(rule_options)
        {
            assert!(
                replies.iter().any(|line| line.starts_with(&format!("option name {name} type ")))
            );
        }
        let [.., info, best] = &replies[..] else { panic!("{replies:?}") };
        let (Some(Reply::Info(info)), Some(Reply::BestMove { best: text, ponder: None })) =
            (Reply::parse(info), Reply::parse(best))
        else {
            panic!("{replies:?}")
        };
        assert!(referee.parse_move(text).is_ok() && info.pv.unwrap().starts_with(text));
        assert!(
            info.depth.is_some()
                && info.score.is_some()
                && info.nodes.is_some()
                && info.nps.is_some()
                && info.time.is_some()
        );
        assert_eq!(play("Simd=false").last(), Some(best));
    }
}

#[test]
fn queries_follow_the_game_to_its_end() {
    let script = "position startpos moves 121212\nquery p1turn\nquery result\nquery fen\nquery moves\n\
                  position startpos moves 1212121\nquery gameover\nquery result\nquery moves\ngo depth 3\n";
    let expected = [
        "response true",
        "response none",
        "response 7/7/7/xo5/xo5/xo5 x",
        "response 1 2 3 4 5 6 7",
        "response true",
        "response p1win",
        "response",
        "bestmove 0000",
    ];
    assert_eq!(answers("connect4", script), expected);
}

#[test]
fn bad_lines_are_named_and_change_nothing() {
    let endless = "x".repeat(MAX_LINE_BYTES + 1);
    let cases: [(&[u8], &str); 10] = [
        (b"position startpos moves A b Z", "'Z' (move 3)"),
        (b"position fen 4-4-4", "bad position '4-4-4'"),
        (b"position middle", "bad position 'middle'"),
        (b"go depth many", "bad number 'many' for depth"),
        (b"go movetime", "for movetime"),
        (b"setoption name Hash value -1", "bad value '-1' for option Hash"),
        (b"setoption name Colour value red", "unknown option 'Colour'"),
        (b"dance", "unknown command 'dance'"),
        (b"position \xff\xfe", "not UTF-8"),
        (endless.as_bytes(), "too long"),
    ];
    for (line, cause) in cases {
        let replies =
            answers("wari", [b"position startpos moves F\n", line, b"\nquery fen\n"].concat());
        assert!(
            replies[0].starts_with("info string error ") && replies[0].contains(cause),
            "{replies:?}"
        );
        assert_eq!(replies[1..], ["response 4-4-4-4-4-0-5-5-5-5-4-4-0-0-N"]);
    }
}

#[test]
fn a_rejected_position_is_not_replaced_by_the_old_one() {
    let replies =
        answers("wari", "position startpos moves A A\ngo depth 1\nposition startpos\ngo depth 1\n");
    let moves: Vec<_> = replies.iter().filter(|line| line.starts_with("bestmove")).collect();
    assert!(moves[0] == "bestmove 0000" && moves[1] != moves[0], "{replies:?}");
}

#[test]
fn input_as_windows_saves_it_is_understood() {
    assert_eq!(
        answers("wari", "\u{feff}ISREADY\r\n\r\n\tquery   p1turn \r\n"),
        ["readyok", "response true"]
    );
}

#[test]
fn a_piped_script_is_answered_in_order_and_in_full() {
    let script = "go depth 9\nquery p1turn\nposition startpos moves A\ngo depth 9\nquery p1turn\ngo infinite\n";
    let words: Vec<_> = lines("wari", &[], script)
        .into_iter()
        .filter(|line| !line.starts_with("info") || line.starts_with("info depth 9 "))
        .map(|line| line[..4].to_owned())
        .collect();
    assert_eq!(words[..6], ["info", "best", "resp", "info", "best", "resp"]);
    assert_eq!(words.last().unwrap(), "best");
}

#[test]
fn an_infinite_search_answers_others_and_waits_for_stop_even_when_solved() {
    let mut engine = Conversation::start("tictactoe", &[]);
    engine.ask("stop\ngo infinite", "info depth 9");
    assert_eq!(engine.ask("isready", "readyok"), ["readyok"]);
    assert_eq!(engine.ask("query p1turn", "response"), ["response true"]);
    assert_eq!(engine.ask("stop", "bestmove").len(), 1);
}

#[test]
fn pondering_ends_by_ponderhit_or_stop() {
    let mut engine = Conversation::start("wari", &["-o", "Ponder=true"]);
    let replies = engine.ask("go ponder p1time 200 p2time 200", "info depth 8");
    assert!(replies.iter().all(|line| line.starts_with("info")));
    assert_eq!(
        engine.ask("ponderhit", "bestmove").last().unwrap().split(' ').nth(2),
        Some("ponder")
    );
    engine.ask("go ponder", "info depth 8");
    engine.ask("stop", "bestmove");
}

#[test]
fn the_only_move_is_played_without_thought() {
    let replies =
        lines("wari", &[], "position fen 0-0-0-0-0-4-8-8-8-8-8-4-0-0-S\ngo movetime 600000\n");
    assert!(replies[0].starts_with("info depth 1 ") && replies[1] == "bestmove F", "{replies:?}");
}

#[test]
fn multipv_gives_distinct_moves_best_first() {
    let replies = lines("amazons", &["-o", "MultiPV=4", "-o", "Size=6"], "go depth 3\n");
    let last_depth = replies.iter().filter(|line| line.starts_with("info depth 3 "));
    let infos: Vec<_> = last_depth.map(|line| ludus::protocol::ugi::Info::parse(line)).collect();
    assert_eq!(infos.iter().map(|info| info.multipv.unwrap()).collect::<Vec<_>>(), [1, 2, 3, 4]);
    let first_moves: std::collections::HashSet<_> =
        infos.iter().map(|info| &info.pv.unwrap()[..8]).collect();
    assert_eq!(first_moves.len(), 4);
}

#[test]
fn auale_gets_joined_lines_and_no_empty_ones() {
    let replies =
        lines("wari", &[], "uci\nposition startpos moves FfBe\nd\ngo depth 4 movetime 60000\n");
    assert!(replies.iter().all(|line| !line.trim().is_empty()));
    let pv = replies[replies.len() - 2].split(" pv ").nth(1).unwrap();
    assert!(pv.len() >= 4 && !pv.contains(' '), "{pv}");
}

#[test]
fn cutechess_gets_drops_once_it_sets_the_variant() {
    let script = "uci\nsetoption name UCI_Variant value cfour\n\
                  position fen 7/7/7/7/pp5/PPP3p[PPp] w - - 0 4\ngo wtime 1000 btime 1000\n";
    let replies = answers("connect4", script);
    assert!(
        replies.contains(&"option name UCI_Variant type combo default cfour var cfour".to_owned())
    );
    assert_eq!(replies.last().unwrap(), "bestmove P@d1");
}

#[test]
fn a_closed_output_ends_the_engine_quietly() {
    let mut child = command("connect4", &[]).spawn().unwrap();
    drop(child.stdout.take());
    let mut input = child.stdin.take().unwrap();
    input.write_all(b"go infinite\n").unwrap();
    let output = child.wait_with_output().unwrap();
    assert!(output.status.success() && output.stderr.is_empty(), "{output:?}");
}

#[test]
fn whatever_parses_prints_and_parses_to_the_same() {
    let vocabulary = "go position startpos fen moves setoption name value depth p1time binc movestogo nodes \
                      ponder infinite query result 0 7 -3 99999999999999999999 é";
    let words: Vec<_> = vocabulary.split_whitespace().collect();
    let mut random = Xoshiro256PlusPlus::seed_from_u64(2);
    let mut parsed = 0;
    for _ in 0..50_000 {
        let length = random.random_range(1..6);
        let line =
            (0..length).map(|_| *words.choose(&mut random).unwrap()).collect::<Vec<_>>().join(" ");
        let Ok(command) = Command::parse(&line) else { continue };
        parsed += 1;
        for family in [Family::Ugi, Family::Uci] {
            assert_eq!(Command::parse(&command.display(family).to_string()), Ok(command), "{line}");
        }
    }
    assert!(parsed > 400);
}
