//! What Go's rule sets decide differently: ko, suicide, handicap and counting.

use ludus::game::{Outcome, Side};
use ludus::games;
use ludus::games::go::{Go, RuleSet, margin_text, vertex_list};
use ludus::notation::Dialect;
use ludus::referee::Referee;

fn game(rules: &str, position: &str, moves: &str) -> Box<dyn Referee> {
    let mut referee = games::find("go").unwrap();
    referee.set_option("Size", &position.split('/').count().to_string()).unwrap();
    referee.set_option("Komi", "0").unwrap();
    referee.set_option("Rules", rules).unwrap();
    referee.set_position(position).unwrap();
    referee.play_list(moves).unwrap();
    referee
}

/// The rule sets that allow `next`.
fn allowing(position: &str, moves: &str, next: &str) -> Vec<&'static str> {
    let allows = |rules: &&str| game(rules, position, moves).parse_move(next).is_ok();
    RuleSet::NAMES.into_iter().filter(allows).collect()
}

/// The result under each rule set, once `dead` is taken off.
fn results(position: &str, dead: &str) -> [String; 5] {
    RuleSet::NAMES.map(|rules| {
        let referee = game(rules, position, "");
        let record = referee.record::<Go>().unwrap();
        let (go, board) = (record.game(), record.position());
        let [black, white] = go.score(board, go.parse_chains(board, dead).unwrap());
        margin_text(black - white)
    })
}

const KO: &str = "5/5/1XO2/XO1O1/1XO2 b";

#[test]
fn a_ko_may_be_retaken_only_after_a_threat() {
    assert!(allowing(KO, "C2", "B2").is_empty());
    assert_eq!(allowing(KO, "C2 E5 A5", "B2"), RuleSet::NAMES);
    let text = game("japanese", KO, "C2").position_text(Dialect::Standard);
    assert_eq!(text, "5/5/1XO2/X1XO1/1XO2 w B2 0 1 0 0");
    assert!(allowing(&text, "", "B2").is_empty());
}

#[test]
fn a_ko_binds_only_the_side_that_lost_the_stone() {
    let mut referee = game("japanese", KO, "C2");
    assert!(referee.set_mover(Side::P1) && referee.parse_move("B2").is_ok());
    assert!(referee.set_mover(Side::P2) && referee.parse_move("B2").is_err());
}

#[test]
fn superko_is_positional_or_situational() {
    // White sends two stones and takes one back, which restores the stones with Black to move.
    let position = "5/5/5/OXX2/1O1X1 w";
    assert_eq!(allowing(position, "C1 A1", "B1"), ["aga", "new-zealand", "japanese"]);
    // After Black's pass the same stones have stood with either side to move.
    assert_eq!(allowing(&position.replace('w', "b"), "pass C1 A1", "B1"), ["japanese"]);
}

#[test]
fn only_chains_may_commit_suicide_and_only_under_two_rule_sets() {
    assert_eq!(allowing("3/OO1/X1O b", "", "B1"), ["tromp-taylor", "new-zealand"]);
    assert!(allowing("3/O2/1O1 b", "", "A1").is_empty());
    let after = game("new-zealand", "3/OO1/X1O b", "B1").position_text(Dialect::Standard);
    assert_eq!(after, "3/OO1/2O w - 0 0 2 0");
}

#[test]
fn each_rule_set_counts_dead_stones_prisoners_and_handicap_its_own_way() {
    // Black has 15 points of area with a dead stone in it, 3 prisoners and a handicap of 2.
    let position = "2XO1/2XO1/O1XO1/2XO1/2XO1 b - 0 3 1 2";
    assert_eq!(results(position, "A3"), ["B+3", "W+6", "B+4", "B+5", "B+8"]);
}

#[test]
fn eyes_in_seki_are_area_but_not_territory() {
    let position = "1X1O1/XXXOO/XXXOO/XXXOO/XXXOO b";
    let referee = game("japanese", position, "");
    let record = referee.record::<Go>().unwrap();
    let no_stones = record.game().parse_chains(record.position(), "").unwrap();
    assert_eq!(record.game().seki(record.position(), no_stones), record.position().occupied());
    assert_eq!(record.game().score(record.position(), no_stones).map(|n| n as i32), [0, 0]);
    assert_eq!(results(position, "")[0], "B+4");
}

#[test]
fn two_passes_end_the_game_until_it_is_resumed() {
    let mut referee = game("chinese", "3/3/3 b", "pass pass");
    assert_eq!(referee.outcome(), Some(Outcome::Draw));
    assert!(referee.play_text("B2").is_err() && referee.replay_text("Z9").is_err());
    assert_eq!(referee.outcome(), Some(Outcome::Draw));
    referee.replay_text("B2").unwrap();
    referee.play_list("pass pass").unwrap();
    assert_eq!(referee.outcome(), Some(Outcome::Win(Side::P1)));
}

#[test]
fn fixed_handicaps_are_those_of_the_gtp_specification() {
    let stones =
        |size, count| Go::new(size, 0.5, RuleSet::Aga).fixed_handicap(count).map(vertex_list);
    assert_eq!(stones(19, 3).unwrap(), "D4 D16 Q16");
    assert_eq!(stones(19, 6).unwrap(), "D4 Q4 D10 Q10 D16 Q16");
    assert_eq!(stones(19, 7).unwrap(), "D4 Q4 D10 K10 Q10 D16 Q16");
    assert_eq!(stones(13, 8).unwrap(), "D4 G4 K4 D7 K7 D10 G10 K10");
    assert_eq!(stones(9, 5).unwrap(), "C3 G3 E5 C7 G7");
    for (size, count) in [(19, 1), (19, 10), (12, 5), (7, 5), (6, 2)] {
        assert_eq!(stones(size, count), None);
    }
}
