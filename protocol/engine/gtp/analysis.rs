//! Go's analysis commands, as Leela Zero and KataGo define them.

use std::fmt::Write;
use std::sync::Arc;
use std::time::Duration;

use super::common::{generate, supposing, with_turn};
use super::judge::{self, Duty, by_agreement, go_record};
use super::{Answer, Arguments, Command, Failure, Session};
use crate::error::Quoted;
use crate::game::{Game, Side, Step};
use crate::games::go::{Go, PASS};
use crate::notation::{Dialect, Notation};
use crate::protocol::engine::Engine;
use crate::protocol::engine::output::say;
use crate::referee::Referee;
use crate::search::{Ban, Candidate, Control, Opinion, Survey, Watch};

/// KataGo's switches for what is not reported here. Hosts send them unasked, and do without.
const UNREPORTED: [&str; 6] = [
    "ownershipstdev",
    "movesownership",
    "movesownershipstdev",
    "pvvisits",
    "pvedgevisits",
    "noresultvalue",
];
const MAX_BANS: usize = 64;

pub const COMMANDS: &[Command] = &[
    ("lz-analyze", |session, arguments| analyze(session, arguments, Style::Leela)),
    ("kata-analyze", |session, arguments| analyze(session, arguments, Style::Kata)),
    ("analyze", |session, arguments| analyze(session, arguments, Style::Kata)),
    ("lz-genmove_analyze", |session, arguments| genmove(session, arguments, Style::Leela)),
    ("kata-genmove_analyze", |session, arguments| genmove(session, arguments, Style::Kata)),
    ("genmove_analyze", |session, arguments| genmove(session, arguments, Style::Kata)),
    ("kata-raw-nn", raw_network),
];

#[derive(Clone, Copy, PartialEq, Eq)]
enum Style {
    /// Chances are whole numbers, out of 10,000.
    Leela,
    Kata,
}

/// What the host wants to see of each survey.
#[derive(Clone, Copy)]
struct View {
    style: Style,
    go: Go,
    side: Side,
    min_moves: usize,
    max_moves: usize,
    shows_ownership: bool,
    shows_root: bool,
}

impl View {
    fn line(&self, survey: &Survey) -> String {
        let is_shown =
            |(order, it): &(usize, &Candidate)| it.visits > 0 || *order < self.min_moves.max(1);
        let shown = survey.candidates.iter().enumerate().filter(is_shown);
        let mut parts: Vec<_> =
            shown.take(self.max_moves.max(1)).map(|(order, it)| self.info(order, it)).collect();
        if self.shows_root {
            let (visits, chance, lead) = (survey.visits, survey.value.chance, survey.value.lead);
            parts.push(format!(
                "rootInfo visits {visits} winrate {chance:.6} scoreMean {lead:.3} scoreLead {lead:.3}"
            ));
        }
        if self.shows_ownership {
            parts.push(format!(
                "ownership {}",
                self.go.ownership_text(&survey.ownership, self.side)
            ));
        }
        parts.join(" ")
    }

    fn info(&self, order: usize, candidate: &Candidate) -> String {
        let Candidate { visits, prior, value, utility, doubt, .. } = *candidate;
        let text = |&step: &Step| self.go.move_text(&self.go.start(), &[step], Dialect::Standard);
        let line: Vec<_> = candidate.line.iter().map(text).collect();
        let (chance, bound, lead) = (value.chance, (value.chance - doubt).max(0.0), value.lead);
        let numbers = if self.style == Style::Leela {
            let [chance, prior, bound] = [chance, prior, bound].map(|it| (it * 1e4).round() as u32);
            format!("winrate {chance} prior {prior} lcb {bound}")
        } else {
            let [utility, utility_bound] = [utility, utility - doubt].map(|it| 2.0 * it - 1.0);
            format!(
                "utility {utility:.6} winrate {chance:.6} scoreMean {lead:.3} scoreLead {lead:.3} \
                 prior {prior:.6} lcb {bound:.6} utilityLcb {utility_bound:.6}"
            )
        };
        format!(
            "info move {} visits {visits} {numbers} order {order} pv {}",
            line[0],
            line.join(" ")
        )
    }
}

/// Reads `[COLOUR] [INTERVAL] [KEY VALUE]...`.
fn request(
    engine: &Engine,
    arguments: &mut Arguments,
    style: Style,
) -> Result<(Side, Watch), Failure> {
    let go = *go_record(engine).game();
    let side = arguments.optional(Arguments::colour).unwrap_or(engine.referee.mover());
    let mut centiseconds = arguments.optional(Arguments::number::<u32>).unwrap_or(100);
    let (min_moves, max_moves, shows_ownership, shows_root) = (0, usize::MAX, false, false);
    let mut view = View { style, go, side, min_moves, max_moves, shows_ownership, shows_root };
    let (mut bans, is_kata) = (Vec::new(), style == Style::Kata);
    while let Ok(key) = arguments.word("a key") {
        match &*key.to_ascii_lowercase() {
            "interval" => centiseconds = arguments.number()?,
            "minmoves" => view.min_moves = arguments.number()?,
            "maxmoves" => view.max_moves = arguments.number()?,
            "avoid" | "allow" if bans.len() == MAX_BANS => {
                return Err(format!("at most {MAX_BANS} lists of moves are taken").into());
            }
            kind @ ("avoid" | "allow") => bans.push(ban(&go, arguments, kind == "allow")?),
            "ownership" if is_kata => view.shows_ownership = arguments.switch()?,
            "rootinfo" if is_kata => view.shows_root = arguments.switch()?,
            known if is_kata && UNREPORTED.contains(&known) => drop(arguments.switch()?),
            _ => return Err(format!("syntax error: unknown key {}", Quoted::from(key)).into()),
        }
    }
    let interval = Duration::from_millis(10) * centiseconds.max(1);
    Ok((side, Watch { interval, observer: Arc::new(move |it| say(view.line(&it))), bans }))
}

/// Reads `COLOUR VERTEX,VERTEX,... DEPTH`.
fn ban(go: &Go, arguments: &mut Arguments, bans_others: bool) -> Result<Ban, Failure> {
    let side = arguments.colour()?;
    let listed: Vec<_> = arguments.take("moves with commas between them", |list| {
        let moves = list.split(',').filter(|text| !text.is_empty());
        moves.map(|text| go.parse_move(&go.start(), text).ok().map(|steps| steps[0])).collect()
    })?;
    let steps = (0..=PASS.0).map(Step).filter(|step| listed.contains(step) != bans_others);
    Ok(Ban { side, steps: steps.collect(), depth: arguments.number()? })
}

/// The game to analyse.
fn for_side(engine: &Engine, side: Side) -> Box<dyn Referee> {
    by_agreement(with_turn(engine, side).expect("in Go, either side may move"))
}

fn analyze(session: &mut Session, arguments: &mut Arguments, style: Style) -> Answer {
    let (side, watch) = request(session.engine, arguments, style)?;
    session.begin_response();
    let game = for_side(session.engine, side);
    session.next_line = session.think_until_line(game, Some(watch), |input| input.recv().ok());
    Ok(String::new())
}

fn genmove(session: &mut Session, arguments: &mut Arguments, style: Style) -> Answer {
    let (side, watch) = request(session.engine, arguments, style)?;
    session.begin_response();
    let choose = |engine: &mut Engine, control: &Control| {
        judge::choose(engine, &control.watched(watch), Duty::Play)
    };
    Ok(format!("play {}\n", generate(session, side, true, choose)?))
}

/// Reads `[COLOUR] SYMMETRY [OPTIMISM]`.
fn raw_network(session: &mut Session, arguments: &mut Arguments) -> Answer {
    let side = arguments.optional(Arguments::colour).unwrap_or(session.engine.referee.mover());
    let symmetries =
        arguments.take("a symmetry from 0 to 7, or all", |word| match word.parse() {
            Ok(symmetry @ 0..8_u8) => Some(symmetry..=symmetry),
            _ => word.eq_ignore_ascii_case("all").then_some(0..=7),
        })?;
    let share = |word: &str| word.parse().ok().filter(|it| (0.0..=1.0).contains(it));
    let is_stated = !arguments.rest().is_empty();
    let optimism = if is_stated { arguments.take("an optimism from 0 to 1", share)? } else { 0.2 };
    let go = *go_record(session.engine).game();
    let texts = supposing(session.engine, for_side(session.engine, side), |engine| {
        let text = |symmetry| {
            let opinion = engine.opinion(symmetry, optimism).expect("Go has a network");
            format!("symmetry {symmetry}\n{}", opinion_text(&go, side, &opinion))
        };
        symmetries.map(text).collect::<Vec<_>>()
    });
    Ok(texts.join("\n"))
}

fn opinion_text(go: &Go, side: Side, opinion: &Opinion) -> String {
    let ([win, loss, none], [mean, square]) = (opinion.outcomes, opinion.margin);
    let ([loss, win], sign) = (side.orient([win, loss]), -side.sign());
    let mut policy = vec![f32::NAN; usize::from(PASS.0) + 1];
    opinion.policy.iter().for_each(|&(step, share)| policy[usize::from(step.0)] = share);
    let mut text = String::new();
    for (name, number) in [
        ("whiteWin", win),
        ("whiteLoss", loss),
        ("noResult", none),
        ("whiteLead", sign * opinion.lead),
        ("whiteScoreSelfplay", sign * mean),
        ("whiteScoreSelfplaySq", square),
        ("varTimeLeft", opinion.uncertainties[0]),
        ("shorttermWinlossError", opinion.uncertainties[1]),
        ("shorttermScoreError", opinion.uncertainties[2]),
    ] {
        let _ = writeln!(text, "{name} {number:.6}");
    }
    let shares = go.rows_text(|point| format!("{:.6}", policy[point]).to_uppercase(), "\n");
    let owners = go.rows_text(|point| format!("{:.6}", -opinion.ownership[point]), "\n");
    let pass = policy[usize::from(PASS.0)];
    format!("{text}policy\n{shares}\npolicyPass {pass:.6}\nwhiteOwnership\n{owners}")
}
