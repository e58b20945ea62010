//! One suite that every game must pass.

use std::fs;

use ludus::game::Outcome;
use ludus::games;
use ludus::notation::Dialect;
use ludus::options::OptionKind;
use ludus::referee::Referee;
use rand::rngs::Xoshiro256PlusPlus;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};

const CASES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/cases");

fn check_perft_rows(leaf_counts: impl Fn(u64) -> bool) {
    let table = fs::read_to_string(format!("{CASES}/perft.tsv")).unwrap();
    for row in table.lines().skip(1) {
        let fields: Vec<_> = row.split('\t').collect();
        let mut referee = games::find(fields[0]).unwrap();
        if let Some((name, value)) = fields[1].split_once('=') {
            referee.set_option(name, value).unwrap();
        }
        referee.play_list(fields[2].trim_start_matches('-')).unwrap();
        for (depth, leaves) in (1..).zip(fields[3].split(' ').map(|n| n.parse().unwrap())) {
            if leaf_counts(leaves) {
                assert_eq!(referee.perft(depth), leaves, "depth {depth} of {row}");
            }
        }
    }
}

const QUICK_LEAVES: u64 = 5_000_000;

#[test]
fn perft_matches_other_programs() {
    check_perft_rows(|leaves| leaves <= QUICK_LEAVES);
}

#[test]
#[ignore = "needs a release build; .ci/run has one"]
fn deep_perft_matches_other_programs() {
    check_perft_rows(|leaves| leaves > QUICK_LEAVES);
}

#[test]
fn reference_games_replay() {
    for start in games::all() {
        let id = start.info().id;
        for line in fs::read_to_string(format!("{CASES}/games/{id}.jsonl")).unwrap().lines() {
            let case: serde_json::Value = serde_json::from_str(line).unwrap();
            let mut referee = start.clone();
            if id == "go" {
                referee.set_option("Size", "9").unwrap();
            }
            for (index, text) in case["moves"].as_array().unwrap().iter().enumerate() {
                assert_eq!(referee.legal_moves().len(), case["legal"][index], "{index} of {line}");
                referee.play_text(text.as_str().unwrap()).unwrap();
                assert_eq!(referee.played(index, Dialect::Standard).1, *text);
            }
            if case["result"] != "unfinished" {
                assert_eq!(referee.outcome().map(Outcome::name), case["result"].as_str(), "{line}");
                assert!(referee.legal_moves().is_empty());
                if id == "go" {
                    let [black, white] = referee.tally().unwrap();
                    assert_eq!(Some(black - white + 7.5), case["score"].as_f64(), "{line}");
                }
            }
        }
    }
}

/// Each game with its default rules, and with each other value of each option.
fn variants() -> Vec<Box<dyn Referee>> {
    let mut variants = Vec::new();
    for standard in games::all() {
        for spec in standard.info().options {
            let values: Vec<String> = match spec.kind {
                OptionKind::Check => vec!["true".into(), "false".into()],
                OptionKind::Spin(min, max) => {
                    [min, min + 1, max - 1, max].map(|n| n.to_string()).into()
                }
                OptionKind::Combo(words) => words.iter().map(ToString::to_string).collect(),
                OptionKind::Text => panic!("a rule option is never free text"),
                OptionKind::Halves(min, max) => vec![min.to_string(), max.to_string()],
            };
            for value in values.iter().filter(|value| *value != spec.default) {
                let mut variant = standard.clone();
                variant.set_option(spec.name, value).unwrap();
                variants.push(variant);
            }
        }
        variants.push(standard);
    }
    variants
}

/// Calls `check` at every position of some seeded random games of every variant.
fn at_random_positions(games: usize, check: impl Fn(&dyn Referee, &mut Xoshiro256PlusPlus)) {
    let mut random = Xoshiro256PlusPlus::seed_from_u64(1);
    for mut referee in variants() {
        for _ in 0..games {
            referee.reset();
            check(referee.as_ref(), &mut random);
            while referee.move_count() < 150 {
                let moves = referee.legal_moves();
                assert_eq!(moves.is_empty(), referee.outcome().is_some());
                let Some(steps) = moves.choose(&mut random) else { break };
                assert!(referee.play(steps));
                check(referee.as_ref(), &mut random);
            }
        }
    }
}

#[test]
fn moves_round_trip_in_every_dialect_and_letter_case() {
    at_random_positions(2, |referee, random| {
        let is_case_free = !["wari", "kalah"].contains(&referee.info().id);
        for steps in referee.legal_moves().sample(random, 6) {
            for (_, dialect) in Dialect::NAMED {
                let text = referee.move_text(steps, dialect);
                assert!(!text.contains(char::is_whitespace), "{text} is not one token");
                assert_eq!(referee.parse_move(&text).as_ref(), Ok(steps), "{text}");
                if is_case_free {
                    assert_eq!(referee.parse_move(&text.to_uppercase()).as_ref(), Ok(steps));
                    assert_eq!(referee.parse_move(&text.to_lowercase()).as_ref(), Ok(steps));
                }
            }
        }
    });
}

/// Reading a position computes its key from nothing, where play updates it.
#[test]
fn positions_round_trip_with_their_keys() {
    at_random_positions(3, |referee, _| {
        for dialect in [Dialect::Standard, Dialect::Cutechess] {
            let text = referee.position_text(dialect);
            let mut copy = referee.duplicate();
            copy.set_position(&text).unwrap();
            assert_eq!(copy.position_text(dialect), text);
            assert_eq!(copy.key(), referee.key(), "{text}");
            assert_eq!(copy.diagram(), referee.diagram());
            assert_eq!(copy.perft(1), referee.perft(1), "{text}");
        }
    });
}

#[test]
fn a_move_changes_the_key_and_undo_restores_it() {
    at_random_positions(1, |referee, random| {
        let Some(steps) = referee.legal_moves().choose(random).cloned() else { return };
        let mut copy = referee.duplicate();
        assert!(copy.play(&steps));
        assert_ne!(copy.key(), referee.key());
        assert!(copy.undo());
        assert_eq!((copy.key(), copy.outcome()), (referee.key(), None));
    });
}

fn damaged(text: &str, random: &mut Xoshiro256PlusPlus) -> String {
    let alphabet: Vec<char> = "abijAFPQqWBxo019 +-/*:;,()@[é\0".chars().collect();
    let mut characters: Vec<char> = text.chars().collect();
    for _ in 0..random.random_range(1..=2) {
        let at = random.random_range(0..=characters.len());
        let end = (at + random.random_range(0..=1)).min(characters.len());
        let count = random.random_range(0..=1);
        characters.splice(at..end, alphabet.sample(random, count).copied());
    }
    characters.into_iter().collect()
}

#[test]
fn damaged_text_is_refused_or_gives_a_sound_game() {
    at_random_positions(1, |referee, random| {
        let legal = referee.legal_moves();
        for (_, dialect) in Dialect::NAMED {
            if let Some(steps) = legal.choose(random)
                && let Ok(read) =
                    referee.parse_move(&damaged(&referee.move_text(steps, dialect), random))
            {
                assert!(legal.contains(&read));
            }
            let mut copy = referee.duplicate();
            if copy.set_position(&damaged(&referee.position_text(dialect), random)).is_err() {
                assert_eq!(copy.key(), referee.key());
                continue;
            }
            assert!(!copy.position_text(dialect).is_empty() && !copy.diagram().is_empty());
            assert_eq!(copy.legal_moves().is_empty(), copy.outcome().is_some());
        }
    });
}
