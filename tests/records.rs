//! Reading and writing SGF, OGN and PGN-style records.

use std::fs;

use ludus::game::{Outcome, Side};
use ludus::games;
use ludus::notation::Dialect;
use ludus::options::OptionKind;
use ludus::records::{self, GameRecord, Tags};
use ludus::referee::Referee;
use rand::rngs::Xoshiro256PlusPlus;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};

const AWKWARD: &str = r#"a]b\c"d}e{f(;g:h&#125;&#é級\"#;

fn read_one(text: &str) -> GameRecord {
    let mut games = records::read(text, None).unwrap_or_else(|error| panic!("{error}: {text}"));
    assert_eq!(games.len(), 1);
    games.remove(0)
}

fn moves(text: &str) -> String {
    read_one(text).referee.played_texts(Dialect::Standard).join(" ")
}

fn refusal(text: &str) -> String {
    records::read(text, None).err().expect(text).to_string()
}

fn play_randomly(referee: &mut dyn Referee, moves: usize, random: &mut Xoshiro256PlusPlus) {
    for _ in 0..moves {
        let Some(steps) = referee.legal_moves().choose(random).cloned() else { return };
        referee.play(&steps);
    }
}

/// Games of every kind, with other options and other starts, and awkward text everywhere.
fn random_records() -> Vec<GameRecord> {
    let mut random = Xoshiro256PlusPlus::seed_from_u64(3);
    let mut all = Vec::new();
    for (round, mut referee) in (0..8).flat_map(|round| games::all().map(move |game| (round, game)))
    {
        for spec in referee.info().options.iter().filter(|_| round > 1) {
            let value = match spec.kind {
                OptionKind::Check => "true".to_owned(),
                OptionKind::Spin(_, max) => random.random_range(3..=max.min(6)).to_string(),
                OptionKind::Combo(words) => (*words.choose(&mut random).unwrap()).to_owned(),
                OptionKind::Text => panic!("a rule option is never free text"),
                OptionKind::Halves(..) => ["-3", "375"][round % 2].to_owned(),
            };
            referee.set_option(spec.name, &value).unwrap();
        }
        if round % 2 == 1 {
            play_randomly(referee.as_mut(), round * 3, &mut random);
            referee.set_position(&referee.position_text(Dialect::Standard)).unwrap();
        }
        play_randomly(referee.as_mut(), 200, &mut random);
        let mut record = GameRecord::new(referee);
        record.tags = Tags {
            players: [AWKWARD.to_owned(), "second".to_owned()],
            event: format!("{AWKWARD} open"),
            round: "3".to_owned(),
            date: "2026-01-31".to_owned(),
            ..record.tags
        };
        if round == 2 {
            record.tags.outcome = Some(Outcome::Win(Side::P2));
            record.tags.reason = "resignation".into();
        }
        record.comments.insert(record.referee.move_count(), format!("{AWKWARD}\n[Event \"x\"]"));
        record.comments.insert(0, AWKWARD.to_owned());
        all.push(record);
    }
    all
}

#[test]
fn every_game_survives_a_round_trip_twice_in_one_file() {
    for record in random_records() {
        let text = record.text();
        let as_on_windows = format!("\u{feff}{}", text.repeat(2).replace('\n', "\r\n"));
        let copies = records::read(&as_on_windows, None).unwrap_or_else(|e| panic!("{e}: {text}"));
        assert_eq!(copies.len(), 2, "{text}");
        for GameRecord { referee, tags, comments } in copies {
            assert_eq!((&tags, &comments), (&record.tags, &record.comments), "{text}");
            assert_eq!(referee.options(), record.referee.options(), "{text}");
            let summary = |game: &dyn Referee| {
                let dialect = Dialect::Standard;
                (game.start_text(dialect), game.played_texts(dialect), game.position_text(dialect))
            };
            assert_eq!(summary(referee.as_ref()), summary(record.referee.as_ref()), "{text}");
        }
    }
}

#[test]
fn damaged_records_are_read_or_refused_on_one_line() {
    let mut random = Xoshiro256PlusPlus::seed_from_u64(4);
    let alphabet: Vec<char> = "()[]{};:\\\" \n.-*BWAaz19é".chars().collect();
    for record in random_records() {
        for _ in 0..12 {
            let mut text: Vec<char> = record.text().chars().collect();
            let at = random.random_range(0..text.len());
            text[at] = *alphabet.choose(&mut random).unwrap();
            text.truncate(random.random_range(at..text.len() * 3));
            match records::read(&String::from_iter(text), None) {
                Ok(games) => assert!(!games[0].text().is_empty()),
                Err(error) => assert!(!error.to_string().contains('\n'), "{error}"),
            }
        }
    }
}

#[test]
fn records_show_captures_as_each_game_writes_them() {
    let text = |id, list| {
        let mut referee = games::find(id).unwrap();
        referee.play_list(list).unwrap();
        GameRecord::new(referee).text()
    };
    let fanorona = text("fanorona", "d3e3- d4d3+c3-d2+e3-");
    assert!(fanorona.ends_with("\n1. d3e3(-1) d4d3(+2)c3(-1)d2(+1)e3(-1) *\n\n"), "{fanorona}");
    let wari = text("wari", "FfBeBcDa");
    assert!(wari.starts_with("[Variant \"Oware Abapa\"]\n[Event \"?\"]"), "{wari}");
    assert!(wari.contains("4. D a+2 *"), "{wari}");
    assert!(text("go", "A19 pass T1").contains(";B[aa];W[];B[ss])"));
    let amazons = text("amazons", "d1-d7/g7");
    assert!(amazons.contains("AW[dj][gj][ag][jg]PL[W]\n;W[djddgd])"), "{amazons}");
}

#[test]
fn text_as_people_type_it_is_read() {
    let long_form =
        "[variant \"Fanorona\"]\n1.d3e3:c3! d4d3:d2,d1; d3c3:e3 $2 (1... {)} d4d3(+2)) 0-1";
    assert_eq!(moves(long_form), "d3e3- d4d3+c3-");
    assert_eq!(read_one(long_form).tags.outcome, Some(Outcome::Win(Side::P2)));
    assert_eq!(moves("[Variant \"connect4\"] ; a remark\n1. 4 4 2.5{good} 3 *"), "4 4 5 3");
    let bare = records::read("1. F f 2. B", Some(&*games::find("wari").unwrap())).unwrap();
    assert_eq!(bare[0].referee.move_count(), 3);
}

#[test]
fn sgf_as_other_programs_write_it_is_read() {
    assert_eq!(
        moves("Subject: (a game)\n( ;SiZe[9];Black[ee](;W[tt];B[];W[aa])(;W[bb]))\n--"),
        "E5 pass pass A9"
    );
    assert_eq!(moves("(;B[R16];B[dd];W[Pass])"), "R16 D16 pass");
    assert_eq!(moves("(;GM[18];B[djddgd])"), "d1-d7/g7");
    let fox = read_one("(;SZ[5]KM[375]HA[4]RU[Japanese]RE[W+3.5]AP[foxwq];AB[aa:bb])");
    assert_eq!(fox.referee.position_text(Dialect::Standard), "XX3/XX3/5/5/5 w - 0 0 0 4");
    assert_eq!((fox.referee.options().text("Komi"), fox.tags.margin), ("7.5", Some(3.5)));
    let edited = read_one("(;SZ[3];B[aa];W[bb];AE[aa]AB[cc];W[ab])").referee;
    assert_eq!(edited.position_text(Dialect::Standard), "3/OO1/2X b - 0 0 0 0");
    let suicide = read_one("(;SZ[3]AW[ab][bb][ca];B[aa];B[ba])").referee;
    assert_eq!(suicide.options().text("Rules"), "new-zealand");
}

#[test]
fn an_sgf_file_is_read_in_the_character_set_that_it_names() {
    let file = tempfile::NamedTempFile::new().unwrap();
    fs::write(&file, b"(;CA[ISO-8859-1]PB[J\xfcrgen];B[aa])").unwrap();
    assert_eq!(records::read_file(file.path(), None).unwrap()[0].tags.players[0], "Jürgen");
}

#[test]
fn a_refusal_names_the_game_the_move_and_the_cause() {
    for (text, cause) in [
        ("(;B[aa])\n(;B[aa];W[bb];B[bb])", "game 2 (from line 2): illegal move 'B18' (move 3)"),
        ("[Variant \"tictactoe\"]\n1. a1 b2 2. a1", "illegal move 'a1' (move 3)"),
        ("(;SZ[9];B[jj])", "illegal move 'jj' (move 1)"),
        ("(;SZ[25])", "bad value '25' for option Size"),
        ("(;SZ[9:13])", "bad value '9:13' for option Size"),
        ("(;GM[3])", "only Go (1) and Amazons (18)"),
        ("(;KM[six])", "the komi 'six' is no number"),
        ("(;SZ[9]AB[zz])", "the point 'zz' is not on the board"),
        ("(;AB[aa]AW[ab][ba])", "the chain at A19 has no liberty"),
        ("(;b[aa])", "capital letters"),
        ("(;B[aa];W[b", "ends before its closing ']'"),
        ("[Variant \"chess\"]", "unknown game 'chess'"),
        ("[Variant \"kalah\"][Format \"ludus-2\"]", "this version reads ludus-1"),
        ("[Variant kalah]", "is not written like"),
        ("[Variant \"kalah\"] 1. A {", "no closing '}'"),
        ("hello", "no Variant tag"),
        (" \n", "there is no game"),
    ] {
        assert!(refusal(text).contains(cause), "{text}: {}", refusal(text));
    }
    let wrong = records::read("(;B[aa])", Some(&*games::find("wari").unwrap())).err().unwrap();
    assert!(wrong.to_string().contains("a game of Go, not Wari"));
}

#[test]
fn deep_nesting_does_not_overflow_the_stack() {
    let nested = |depth, core| format!("(;B[aa]{}{core}{})", "(;".repeat(depth), ")".repeat(depth));
    assert_eq!(moves(&nested(199_000, "W[bb]")), "A19 B18");
    assert!(refusal(&nested(199_000, "(W[bb])")).contains("not valid SGF"));
    assert!(refusal(&nested(1_000_000, "")).contains("limit of 200000 nodes"));
    assert!(refusal(&format!("(;{})", ";B[]".repeat(10_001))).contains("limit of 10000 moves"));
    let variations =
        format!("[Variant \"kalah\"] A {}{}", "(".repeat(500_000), ")".repeat(500_000));
    assert_eq!(moves(&variations), "A");
}
