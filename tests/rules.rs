//! Facts about single games that the conformance suite cannot know.

use std::collections::HashSet;

use ludus::error::MoveFault;
use ludus::game::{Outcome, Side};
use ludus::games;
use ludus::games::placement::Placement;
use ludus::notation::{Dialect, Notation};
use ludus::options::Options;
use ludus::referee::Referee;

fn game(id: &str, options: &[(&str, &str)], position: &str, moves: &str) -> Box<dyn Referee> {
    let mut referee = games::find(id).unwrap();
    for (name, value) in options {
        referee.set_option(name, value).unwrap();
    }
    if !position.is_empty() {
        referee.set_position(position).unwrap();
    }
    referee.play_list(moves).unwrap();
    referee
}

fn position(referee: &dyn Referee) -> String {
    referee.position_text(Dialect::Standard)
}

const AWARI: &[(&str, &str)] = &[("Rules", "awari")];

#[test]
fn a_grand_slam_takes_nothing_in_abapa_and_is_a_last_resort_in_awari() {
    let with_choice = "1-0-0-0-0-1-1-0-0-0-0-0-22-23-S";
    assert_eq!(position(&*game("wari", &[], with_choice, "F")), "1-0-0-0-0-0-2-0-0-0-0-0-22-23-N");
    assert_eq!(game("wari", AWARI, with_choice, "").legal_texts(Dialect::Standard), ["A"]);
    let forced = game("wari", AWARI, "0-0-0-0-0-1-1-0-0-0-0-0-23-23-S", "F");
    assert_eq!(
        (forced.outcome(), forced.tally()),
        (Some(Outcome::Win(Side::P1)), Some([25.0, 23.0]))
    );
}

#[test]
fn wari_ends_on_the_second_occurrence_in_abapa_and_the_third_in_awari() {
    let (start, lap) = ("0-0-0-0-0-1-0-0-0-0-0-1-23-23-S", "FfAaBbCcDdEe");
    assert_eq!(game("wari", &[], start, &lap[..11]).outcome(), None);
    assert_eq!(game("wari", &[], start, lap).outcome(), Some(Outcome::Draw));
    assert_eq!(game("wari", AWARI, start, lap).outcome(), None);
    assert_eq!(game("wari", AWARI, start, &lap.repeat(2)).outcome(), Some(Outcome::Draw));
    assert_eq!(
        game("wari", AWARI, "1-1-0-0-0-0-0-0-0-0-0-1-22-23-S", "").tally(),
        Some([23.5, 24.5])
    );
}

#[test]
fn small_kalah_boards_capture_from_the_opposite_pit() {
    let referee = game("kalah", &[("Pits", "3"), ("Seeds", "2")], "1-0-1-5-3-2-0-0-S", "A");
    assert_eq!(position(&*referee), "0-0-1-5-0-2-4-0-N");
    let referee = game("kalah", &[("Pits", "3"), ("Seeds", "2")], "1-1-0-5-3-2-0-0-S", "B");
    assert_eq!(position(&*referee), "1-0-0-0-3-2-6-0-N");
}

#[test]
fn fanorona_reads_every_notation_of_a_chain() {
    let referee = game("fanorona", &[], "", "d3e3:c3");
    let chain = referee.parse_move("d4d3+c3-d2+e3-").unwrap();
    assert_eq!(referee.move_text(&chain, Dialect::Record), "d4d3(+2)c3(-1)d2(+1)e3(-1)");
    for text in ["d4d3Ac3Wd2Ae3W", "d4d3:d2,d1; d3c3:e3; c3d2:e1; d2e3:c1", "d4d3+c3d2e3-"] {
        assert_eq!(referee.parse_move(text), Ok(chain.clone()), "{text}");
    }
    assert_eq!(referee.parse_move("d4d3(+3)").unwrap_err().fault, MoveFault::Illegal);
}

#[test]
fn an_ambiguous_fanorona_move_names_both_readings() {
    let message = game("fanorona", &[], "", "").parse_move("d3e3").unwrap_err().to_string();
    assert!(message.contains("d3e3+") && message.contains("d3e3-"), "{message}");
}

#[test]
fn fanorona_is_drawn_by_repetition_and_by_a_hundred_quiet_plies() {
    let (board, shuffle) = ("8B/9/9/9/W8", "a1a2 i5i4 a2a1 i4i5 ");
    assert_eq!(game("fanorona", &[], &format!("{board} w"), shuffle).outcome(), None);
    assert_eq!(
        game("fanorona", &[], &format!("{board} w"), &shuffle.repeat(2)).outcome(),
        Some(Outcome::Draw)
    );
    assert_eq!(game("fanorona", &[], &format!("{board} w 98"), "a1a2").outcome(), None);
    assert_eq!(
        game("fanorona", &[], &format!("{board} w 98"), "a1a2 i5i4").outcome(),
        Some(Outcome::Draw)
    );
}

#[test]
fn amazons_and_connect_four_read_their_hosts_notations() {
    let amazons = game("amazons", &[], "", "");
    for text in ["D1-D7xG7", "D1-D7-G7", "d1d7,d7g7"] {
        assert_eq!(amazons.parse_move(text), amazons.parse_move("d1-d7/g7"));
    }
    assert!(amazons.parse_move("d1d7,d6g6").is_err());
    assert_eq!(
        position(&*game("connect4", &[], "", "d P@d2 e1 3")),
        position(&*game("connect4", &[], "", "4453"))
    );
    assert!(game("connect4", &[], "", "").parse_move("d2").is_err());
    let in_hand = "P".repeat(21) + &"p".repeat(21);
    let cutechess = game("connect4", &[], "", "").position_text(Dialect::Cutechess);
    assert_eq!(cutechess, format!("7/7/7/7/7/7[{in_hand}] w - - 0 1"));
}

#[test]
fn a_list_with_a_bad_move_names_it_and_plays_nothing() {
    let mut referee = game("connect4", &[], "", "4");
    let error = referee.play_list("444444").unwrap_err();
    assert_eq!((error.number, error.fault, referee.move_count()), (7, MoveFault::Illegal, 1));
}

#[test]
fn connect_four_has_the_published_numbers_of_positions() {
    let mut layer = vec![game("connect4", &[], "", "")];
    for expected in [7, 49, 238, 1120, 4263, 16422, 54859] {
        let (mut keys, mut next_layer) = (HashSet::new(), Vec::new());
        for mut referee in layer {
            for steps in referee.legal_moves() {
                referee.play(&steps);
                if keys.insert(referee.key()) {
                    next_layer.push(referee.clone());
                }
                referee.undo();
            }
        }
        assert_eq!(keys.len(), expected);
        layer = next_layer;
    }
}

#[test]
fn ultimate_without_a_line_is_drawn_or_goes_to_more_boards() {
    // The small boards fall xox/xoo/oxx: five to four, and no line.
    let full = "xxxoooxxx/o2x2o2/9/xxxoooooo/o2x5/9/oooxxxxxx/x5o2/o8 o -";
    assert_eq!(game("ultimate", &[], full, "").outcome(), Some(Outcome::Draw));
    assert_eq!(
        game("ultimate", &[("Rules", "codingame")], full, "").outcome(),
        Some(Outcome::Win(Side::P1))
    );
}

#[test]
fn deltas_published_sample_is_legal() {
    let referee = game("delta", &[], "", "b2 c3 b2b5 b3 b5e5 b3d1 b4e4 c3a3 d5a5 a3c5");
    assert_eq!((referee.move_count(), referee.outcome()), (10, None));
}

#[test]
fn the_placement_games_have_their_numbers_of_winning_sets() {
    fn sets<const SIZE: u32, const LEVELS: u32>() -> usize {
        Placement::<SIZE, LEVELS>::with_options(&Options::new(&[])).shape().sets().len()
    }
    assert_eq!([sets::<3, 1>(), sets::<3, 3>(), sets::<4, 1>(), sets::<4, 4>()], [8, 49, 20, 76]);
}

#[test]
fn tic_tac_toe_has_255168_games_and_three_drawn_boards() {
    fn count_games(referee: &mut dyn Referee, drawn: &mut HashSet<Vec<u8>>) -> u32 {
        if referee.outcome() == Some(Outcome::Draw) {
            let mut board: Vec<u8> =
                position(referee).bytes().filter(u8::is_ascii_alphabetic).take(9).collect();
            let (turn, mirror) = ([6, 3, 0, 7, 4, 1, 8, 5, 2], [2, 1, 0, 5, 4, 3, 8, 7, 6]);
            let images = (0..8).map(|index| {
                board = if index == 4 { mirror } else { turn }.map(|cell| board[cell]).into();
                board.clone()
            });
            drawn.insert(images.min().unwrap());
        }
        let mut games = u32::from(referee.outcome().is_some());
        for steps in referee.legal_moves() {
            referee.play(&steps);
            games += count_games(referee, drawn);
            referee.undo();
        }
        games
    }
    let mut drawn = HashSet::new();
    assert_eq!(count_games(&mut *game("tictactoe", &[], "", ""), &mut drawn), 255_168);
    assert_eq!(drawn.len(), 3);
}
