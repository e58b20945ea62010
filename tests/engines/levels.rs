//! The lowest level is one that a beginner can beat.

use ludus::game::{Dialect, Move, Outcome, Referee, Side};
use ludus::games;
use rand::SeedableRng;
use rand::rngs::Xoshiro256PlusPlus;
use rand::seq::SliceRandom;

use crate::process::Conversation;

/// In Ultimate the beginner sees so little that its lead takes a hundred games or more to show.
const MOST_GAMES: u64 = 400;

/// Whether the wins exceed the losses by three standard errors.
fn leads_clearly([wins, _, losses]: [u32; 3]) -> bool {
    f64::from(wins) - f64::from(losses) > 3.0 * f64::from(wins + losses).sqrt()
}

/// The result if there is one, and then what the game counts: seeds, pieces or squares.
fn standing(referee: &dyn Referee, side: Side) -> (i32, i32) {
    let result = match referee.outcome() {
        Some(Outcome::Win(winner)) => i32::from(winner == side) * 2 - 1,
        _ => 0,
    };
    let [own, other] = side.orient(referee.tally().unwrap_or_default());
    (result, (own - other) as i32)
}

/// All the moves, unless they are too many to look at.
fn some_moves(referee: &dyn Referee, random: &mut Xoshiro256PlusPlus) -> Vec<Move> {
    let mut moves = referee.legal_moves();
    let count = if moves.len() > 81 { 12 } else { moves.len() };
    moves.partial_shuffle(random, count).0.to_vec()
}

/// Any move that the next one punishes least.
fn beginners_move(referee: &mut dyn Referee, random: &mut Xoshiro256PlusPlus) -> Move {
    let side = referee.mover();
    let moves = some_moves(referee, random).into_iter();
    let worst_case = |steps: &Move| {
        referee.play(steps);
        let replies =
            if referee.mover() == side { Vec::new() } else { some_moves(referee, random) };
        let after = |reply: &Move| {
            referee.play(reply);
            (standing(referee, side), referee.undo()).0
        };
        let worst = replies.iter().map(after).min().unwrap_or_else(|| standing(referee, side));
        referee.undo();
        worst
    };
    moves.max_by_key(worst_case).unwrap()
}

#[test]
fn level_one_loses_to_a_beginner_who_avoids_blunders() {
    let mut unbeaten = Vec::new();
    for mut referee in games::all().filter(|it| !it.has_dead_stones()) {
        let (id, mut random) = (referee.info().id, Xoshiro256PlusPlus::seed_from_u64(1));
        let (mut engine, mut results) = (Conversation::start(id, &["-o", "Level=1"]), [0; 3]);
        for game in 0..MOST_GAMES {
            let (beginner, mut moves) = ([Side::P1, Side::P2][game as usize % 2], String::new());
            referee.reset();
            engine
                .ask(&format!("setoption name Seed value {game}\nuginewgame\nisready"), "readyok");
            while referee.outcome().is_none() {
                let text = if referee.mover() == beginner {
                    let steps = beginners_move(&mut *referee, &mut random);
                    referee.move_text(&steps, Dialect::Standard)
                } else {
                    let replies = engine.ask(
                        &format!("position startpos moves{moves}\ngo nodes 20000"),
                        "bestmove",
                    );
                    replies.last().unwrap()["bestmove ".len()..].to_owned()
                };
                referee.play_text(&text).unwrap();
                moves = format!("{moves} {text}");
            }
            results[(1 - standing(&*referee, beginner).0) as usize] += 1;
            if game % 40 == 39 && leads_clearly(results) {
                break;
            }
        }
        println!("{id}: the beginner won, drew and lost {results:?}");
        // In Ultimate, about two wins for each loss is all that this beginner gets.
        let wins_often = id == "ultimate" || results[0] > 2 * results[2];
        unbeaten.extend((!(wins_often && leads_clearly(results))).then_some(id));
    }
    assert_eq!(unbeaten, [""; 0]);
}
