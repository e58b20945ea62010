//! The solver's parts against plain minimax, on random boards that are crowded with arrows.

use std::collections::{HashMap, HashSet};

use ludus::search::{Control, Limits};
use ludus::simd::Portable;
use rand::rngs::Xoshiro256PlusPlus;
use rand::seq::SliceRandom;
use rand::{RngExt, SeedableRng};

use super::counting::{is_outnumbered, simplified};
use super::filling::Filler;
use super::*;
use crate::proof::check::{self, Checker, Witness};

fn wins(position: Position<u128>, known: &mut HashMap<([u128; 3], i32), bool>) -> bool {
    let key = ([position.own, position.other, position.empty], position.spare);
    if !known.contains_key(&key) {
        let result = position.shots().into_iter().any(|shot| !wins(position.after(shot), known));
        known.insert(key, result);
    }
    known[&key]
}

/// Some amazons and empty squares within five files and four ranks, often in two regions.
fn random_position(random: &mut Xoshiro256PlusPlus) -> Position<u128> {
    let mut squares: Vec<u128> = (0..20).map(|it| 1 << (it / 5 * u128::STRIDE + it % 5)).collect();
    let is_divided = random.random_bool(0.5);
    squares.retain(|square| !is_divided || square.first() % u128::STRIDE != 2);
    squares.shuffle(random);
    let mut squares = squares.into_iter();
    let sets =
        [1..=3, 1..=3, 3..=8].map(|count| squares.by_ref().take(random.random_range(count)).sum());
    Position::new(sets, random.random_range(-3..=2))
}

#[test]
fn counts_searches_and_the_checker_agree_with_minimax() {
    let control = Control::new(Limits::default());
    let (effort, mut memory) = (Effort::new(&control, None), Memory::new(1).unwrap());
    let (mut random, mut counted) = (Xoshiro256PlusPlus::seed_from_u64(1), 0);
    let (mut rooms, mut narrow_rooms) = (Rooms::default(), [Rooms::default()]);
    let mut checker = Checker::new(Portable);
    for _ in 0..1500 {
        let (position, mut known) = (random_position(&mut random), HashMap::new());
        let Position { own, other, empty, spare } = position;
        let is_won = wins(position, &mut known);
        let mut filler = Filler::new(&mut rooms, &effort);
        assert_eq!(wins(simplified(&position, &mut filler), &mut known), is_won, "{position:?}");
        let is_counted = is_outnumbered(&position, &mut filler);
        assert!(!(is_counted && is_won), "{position:?}");
        counted += u32::from(is_counted);

        let claim = check::Position { mover: own, rival: other, empty, spare };
        assert_eq!(checker.is_outnumbered(&claim), is_counted, "{position:?}");

        let narrow = Position::<u64>::new([own, other, empty], spare);
        let table = Table::new(&mut memory);
        match solve_together(Portable, table, &mut narrow_rooms, &narrow, &effort, true) {
            Finding::Win(Shot::SPARE) => assert!(!wins(position.after(Shot::SPARE), &mut known)),
            Finding::Win(Shot(squares)) => {
                let shot = Shot(squares.map(|square| u64::to_rules(square) as u8));
                assert!(
                    position.shots().contains(&shot) && !wins(position.after(shot), &mut known)
                );
            }
            Finding::Loss => assert!(!is_won, "{position:?}"),
            Finding::Open { .. } => panic!("there is no limit"),
        }
    }
    assert!(counted > 150, "only {counted} positions test the counts");
}

#[test]
fn patterns_are_the_same_in_either_word_and_on_a_turned_board() {
    fn sorted<W: Word>(sets: [u128; 3]) -> Vec<u16> {
        let mut found = patterns::patterns(&Position::<W>::new(sets, 0)).to_vec();
        found.sort_unstable();
        found
    }
    let turned = |at: u32| 1 << ((6 - at % u128::STRIDE) * u128::STRIDE + at / u128::STRIDE + 1);
    let (mut random, mut seen) = (Xoshiro256PlusPlus::seed_from_u64(3), HashSet::new());
    for _ in 0..500 {
        let Position { own, other, empty, .. } = random_position(&mut random);
        let sets = [own, other, empty];
        let found = sorted::<u128>(sets);
        assert_eq!(found, sorted::<u64>(sets), "{sets:?}");
        assert_eq!(found, sorted::<u64>(sets.map(|it| it.cells().map(turned).sum())), "{sets:?}");
        seen.extend(found);
    }
    assert!(seen.len() > 200 && seen.iter().all(|&it| usize::from(it) < patterns::PATTERNS));
}

#[test]
fn the_built_in_file_holds_both_networks_exactly() {
    assert_eq!(BUILT_IN.large.weights.len(), network::Large::WEIGHTS);
    assert!(BUILT_IN.to_bytes() == include_bytes!("networks.bin"));
}

/// Gives perfect answers where there are any, and otherwise legal ones.
struct Minimax(HashMap<([u128; 3], i32), bool>);

impl Witness for Minimax {
    fn answer(&mut self, asked: &check::Position) -> anyhow::Result<check::Move> {
        let asked = Position::new([asked.mover, asked.rival, asked.empty], asked.spare);
        let shots = asked.shots();
        let best = shots.iter().find(|&&shot| !wins(asked.after(shot), &mut self.0));
        Ok(best.or(shots.first()).filter(|&&it| it != Shot::SPARE).map_or(check::SPARE, |it| it.0))
    }

    fn cites(&mut self, _: &check::Position) -> anyhow::Result<bool> {
        Ok(false)
    }
}

#[test]
fn the_checker_accepts_no_answers_for_a_position_that_is_won() {
    let (mut random, mut refused) = (Xoshiro256PlusPlus::seed_from_u64(2), 0);
    for _ in 0..300 {
        let (position, mut known) = (random_position(&mut random), HashMap::new());
        let Position { own, other, empty, spare } = position;
        let is_won = wins(position, &mut known);
        let claim = check::Position { mover: own, rival: other, empty, spare };
        let checked = Checker::new(Portable).check_loss(&claim, 0, &mut Minimax(known));
        assert_eq!(checked.is_err(), is_won, "{position:?}");
        refused += u32::from(is_won);
    }
    assert!((50..250).contains(&refused), "{refused}");
}
