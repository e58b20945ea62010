//! The commands that only Go has: komi, rules, handicap, records and scoring.

use std::path::Path;

use super::common::generate;
use super::judge::{self, Duty, go_record};
use super::{Answer, Arguments, Command, Failure, Session};
use crate::game::Side;
use crate::games::go::{Go, Judgement, Points, RuleSet, STRIDE, margin_text, vertex_list};
use crate::grid::Cell;
use crate::notation::{Dialect, Notation};
use crate::protocol::gtp::colour_name;
use crate::records::{self, GameRecord};

const BAD_COUNT: &str = "invalid number of stones";

pub const COMMANDS: &[Command] = &[
    ("komi", |session, arguments| {
        let komi =
            arguments.take("a number", |word| word.parse().ok().filter(|n: &f64| !n.is_nan()))?;
        amend(session, "Komi", &Go::nearest_komi(komi).to_string())
    }),
    ("kgs-rules", set_rules),
    ("kata-set-rules", set_rules),
    // It ends pondering, as any command does.
    ("kgs-game_over", |_, _| Ok(String::new())),
    ("kgs-chat", |session, _| {
        Ok(format!("I am {} {}, a program.", session.engine.name(), env!("CARGO_PKG_VERSION")))
    }),
    ("genmove", |session, arguments| genmove(session, arguments, Duty::Play)),
    ("reg_genmove", |session, arguments| genmove(session, arguments, Duty::Suggest)),
    ("kgs-genmove_cleanup", |session, arguments| genmove(session, arguments, Duty::CleanUp)),
    ("fixed_handicap", |session, arguments| {
        let count = arguments.number()?;
        set_handicap(session, |go| go.fixed_handicap(count), BAD_COUNT)
    }),
    ("place_free_handicap", |session, arguments| {
        let count = arguments.number()?;
        set_handicap(session, |go| spread_handicap(go, count), BAD_COUNT)
    }),
    ("set_free_handicap", |session, arguments| {
        let listed = |go: &Go| {
            let points = arguments.rest().iter().map(|word| go.parse_vertex(word));
            let stones: Points = points.collect::<Option<_>>()?;
            (stones.count() as usize == arguments.rest().len()).then_some(stones)
        };
        set_handicap(session, listed, "bad vertex list").map(|_| String::new())
    }),
    ("loadsgf", loadsgf),
    ("printsgf", |session, _| {
        Ok(GameRecord::new(session.engine.referee.clone()).text().trim_end().to_owned())
    }),
    ("captures", |session, arguments| {
        Ok(go_record(session.engine).position().prisoners(arguments.colour()?).to_string())
    }),
    ("list_stones", |session, arguments| {
        Ok(vertex_list(go_record(session.engine).position().stones(arguments.colour()?)))
    }),
    ("final_score", |session, _| Ok(margin_text(final_count(session).lead(Side::P1)))),
    ("final_status_list", final_status_list),
];

fn amend(session: &mut Session, name: &str, value: &str) -> Answer {
    session.engine.referee.amend_option::<Go>(name, value).map_err(|error| error.to_string())?;
    Ok(String::new())
}

fn set_rules(session: &mut Session, arguments: &mut Arguments) -> Answer {
    let rules = arguments.take(&RuleSet::NAMES.join(", "), RuleSet::parse)?;
    amend(session, "Rules", rules.name())
}

fn final_count(session: &mut Session) -> Judgement {
    *session.final_count.get_or_insert_with(|| session.engine.at_full_strength(judge::count))
}

fn genmove(session: &mut Session, arguments: &mut Arguments, duty: Duty) -> Answer {
    let (side, is_played) = (arguments.colour()?, duty != Duty::Suggest);
    generate(session, side, is_played, |engine, control| judge::choose(engine, control, duty))
}

fn set_handicap(
    session: &mut Session,
    place: impl FnOnce(&Go) -> Option<Points>,
    refusal: &'static str,
) -> Answer {
    let record = go_record(session.engine);
    if !record.position().occupied().is_empty() {
        return Err("board not empty".into());
    }
    let go = record.game();
    let start = place(go).and_then(|stones| go.handicap_start(stones)).ok_or(refusal)?;
    let text = go.position_text(&start, Dialect::Standard);
    session.engine.referee.set_position(&text).map_err(|error| error.to_string())?;
    Ok(vertex_list(start.occupied()))
}

/// The fixed points first, and then each stone as far as it can be from the others and the edge.
fn spread_handicap(go: &Go, count: u32) -> Option<Points> {
    if count >= go.points().count() {
        return None;
    }
    let mut stones = go.fixed_handicap(count.min(go.max_fixed_handicap())).unwrap_or_default();
    while stones.count() < count {
        let room = |&point: &u32| {
            let here = Cell::at(point, STRIDE);
            let line = [here.file, here.rank].map(|at| at.min(go.size() - 1 - at));
            let to_edge = 2 * line[0].min(line[1]).pow(2);
            let others = stones.iter().map(|stone| Cell::at(stone, STRIDE));
            let to_stones = others
                .map(|at| at.file.abs_diff(here.file).pow(2) + at.rank.abs_diff(here.rank).pow(2));
            to_stones.fold(to_edge, u32::min)
        };
        stones = stones | Points::single((go.points() - stones).iter().max_by_key(room)?);
    }
    Some(stones)
}

/// Like GNU Go, answers with the colour to move. A path may have spaces in it.
fn loadsgf(session: &mut Session, arguments: &mut Arguments) -> Answer {
    let (path, moves) = match arguments.rest() {
        [] => return Err("syntax error: expected a file".into()),
        [path @ .., last] if !path.is_empty() && last.parse::<usize>().is_ok() => {
            (path, last.parse().map_or(0, |number: usize| number.saturating_sub(1)))
        }
        path => (path, usize::MAX),
    };
    let loaded = records::load_sgf(Path::new(&path.join(" ")), &*session.engine.referee, moves);
    // The specification fixes the text, so the cause has a line of its own.
    let referee = loaded.map_err(|cause| Failure::from(format!("cannot load file\n{cause}")))?;
    session.engine.referee = referee;
    Ok(colour_name(Go::INFO, session.engine.referee.mover()).to_owned())
}

/// Each chain has a line.
fn final_status_list(session: &mut Session, arguments: &mut Arguments) -> Answer {
    let statuses = ["alive", "seki", "dead"];
    let wanted = arguments.take("alive, seki or dead", |word| {
        statuses.iter().position(|status| status.eq_ignore_ascii_case(word))
    })?;
    let Judgement { go, board, dead, .. } = final_count(session);
    let seki = go.seki(&board, dead);
    let stones = [board.occupied() - seki - dead, seki, dead][wanted];
    let chains = Side::BOTH.into_iter().flat_map(|side| (board.stones(side) & stones).parts());
    Ok(chains.map(vertex_list).collect::<Vec<_>>().join("\n"))
}
