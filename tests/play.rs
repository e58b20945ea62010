//! `ludus play`, typed into as a person would.

#[path = "mock/scratch.rs"]
mod scratch;

use scratch::{Scratch, assert_has};

/// It takes the first free cell of the top row, and then of the middle row.
const OPPONENT: &str = "play tictactoe --engine './mock tictactoe --prefer a3,b3,c3,a2,b2,c2'";

fn session(scratch: &Scratch, words: &str, input: impl AsRef<[u8]>) -> String {
    let ran = scratch.type_into(words, input);
    assert!(ran.succeeded, "{ran:?}");
    ran.stdout
}

#[test]
fn a_whole_game_is_played_and_saved() {
    let scratch = Scratch::new();
    let screen = session(&scratch, OPPONENT, "a1\r\n B1 \nc1\nb2\nsave\nquit\nnew\n");
    let mut referee = ludus::games::find("tictactoe").unwrap();
    referee.play_list("a1 a3 b1 b3 c1").unwrap();
    for part in ["mock plays a3", referee.diagram().trim_end(), "you win", "The game is over."] {
        assert_has(&screen, part);
    }
    let saved = ludus::records::read(&scratch.read("tictactoe-1.pgn"), None).unwrap().remove(0);
    assert_eq!(
        (saved.referee.key(), saved.tags.players),
        (referee.key(), ["Human".into(), "mock".into()])
    );
}

#[test]
fn undo_hint_swap_and_load() {
    let scratch = Scratch::new();
    let screen =
        session(&scratch, OPPONENT, "undo\na1\nb1\nundo\nhistory\nhint\nswap\nsave my game.pgn\n");
    for part in ["no move to take back", "> a1 a3\n", "Hint: b3", "Saved to my game.pgn"] {
        assert_has(&screen, part);
    }
    let resumed = session(&scratch, &format!("{OPPONENT} --load 'my game.pgn'"), "history\n");
    assert_has(&resumed, "a1 a3 b3 c3\n");
}

#[test]
fn mistakes_are_explained_and_lose_nothing() {
    let scratch = Scratch::new();
    scratch.write("precious", "keep me");
    let screen = session(
        &scratch,
        OPPONENT,
        b"a1\na1\n\xff\nlevel 3\nsave precious\nsave no/such\nhistory\n",
    );
    for part in
        ["illegal move 'a1' (move 3)", "mock has no levels", "cannot save to precious", "a1 a3\n"]
    {
        assert_has(&screen, part);
    }
    assert_eq!(scratch.read("precious"), "keep me");
    assert_has(&scratch.run("play wari --side east").stderr, "South or North");
    assert_has(&scratch.run("play wari --level 99").stderr, "from 1 to 10");
}

#[test]
fn a_crashed_engine_is_started_again() {
    let words = "play wari --engine './mock wari --fault crash --after 1'";
    let screen = session(&Scratch::new(), words, "A\nB\nC\n\n");
    assert_has(&screen, "mock exited with status 3");
    assert_has(&screen, "It is the engine's turn.");
    assert_eq!(screen.matches("mock plays").count(), 2);
}

#[test]
fn our_engine_opens_every_game_at_any_level() {
    for game in ludus::games::all() {
        let info = game.info();
        let words = format!("play {} --side '{}' --level 2 --movetime 10", info.id, info.sides[1]);
        let screen = session(&Scratch::new(), &words, "level 5\nresign\n");
        for part in [&format!("ludus-{} plays ", info.id), "Level 5.", "you lose"] {
            assert_has(&screen, part);
        }
    }
}
