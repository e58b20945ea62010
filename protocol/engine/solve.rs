//! `solve`, and the subcommands that build and check what solvers store.

use std::io::{self, Write};
use std::time::{Duration, Instant};

use anyhow::{Result, ensure};
use clap::value_parser;

use super::input::Line;
use super::output::say;
use super::{Engine, input};
use crate::error::Quoted;
use crate::limits::Limits;
use crate::notation::Dialect;
use crate::protocol::split_at_word;
use crate::referee::Referee;
use crate::search::{Budget, Control, STACK_BYTES};
use crate::solve::{Effort, Request, Tool};

#[derive(clap::Args)]
pub struct SolveArgs {
    /// Find only who wins, and not the exact score
    #[arg(long)]
    weak: bool,
    /// Give up on a position after this many milliseconds
    #[arg(long, value_name = "MS", value_parser = value_parser!(u32).range(1..))]
    movetime: Option<u32>,
    /// Give up on a position after this many nodes
    #[arg(long, value_name = "N", value_parser = value_parser!(u64).range(1..))]
    nodes: Option<u64>,
}

/// Does `work` on a thread with the stack that searches need.
fn with_deep_stack<T: Send>(work: impl FnOnce() -> Result<T> + Send) -> Result<T> {
    std::thread::scope(|scope| {
        let thread =
            std::thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, work)?;
        thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
    })
}

pub fn warn(message: impl std::fmt::Display) {
    let _ = writeln!(io::stderr(), "{message}");
}

pub fn run(engine: &mut Engine, args: &SolveArgs) -> Result<()> {
    if let Err(error) = engine.prepare() {
        warn(format_args!("warning: {error}"));
    }
    with_deep_stack(|| {
        let (mut bad_lines, mut totals) = (0, Totals::default());
        for line in input::lines().flat_map(split_at_returns) {
            let answered =
                line.map_err(Into::into).and_then(|line| answer(engine, &line, args, &mut totals));
            if let Err(error) = answered {
                bad_lines += 1;
                warn(format_args!("error: {error:#}"));
            }
        }
        let Totals { positions, nodes, time } = totals;
        log::info!("{positions} positions, {nodes} nodes, {:.6} s of search", time.as_secs_f64());
        ensure!(bad_lines == 0, "{bad_lines} of the lines could not be read");
        Ok(())
    })
}

/// Some spreadsheets end lines with a carriage return alone.
fn split_at_returns(line: Line) -> Vec<Line> {
    let Ok(text) = &line else { return vec![line] };
    text.split('\r')
        .map(str::trim)
        .filter(|part| !part.is_empty())
        .map(|part| Ok(part.into()))
        .collect()
}

#[derive(Default)]
struct Totals {
    positions: u64,
    nodes: u64,
    time: Duration,
}

fn answer(engine: &mut Engine, line: &str, args: &SolveArgs, totals: &mut Totals) -> Result<()> {
    set_up(engine.referee.as_mut(), line)
        .map_err(|error| error.context(format!("in {}", Quoted::from(line))))?;
    // A tab in the line would shift the columns of its answer.
    let line = line.replace('\t', " ");
    let move_time = args.movetime.map(|time| Duration::from_millis(time.into()));
    let control = Control::new(Limits { nodes: args.nodes, ..Limits::default() });
    let effort = Effort::new(&control, Budget { soft: None, hard: move_time }, Some(&line));
    let started = Instant::now();
    let solution = engine.solve(Request { wants_score: !args.weak, ..Request::verdict(&effort) });
    totals.time += started.elapsed();
    totals.positions += 1;
    totals.nodes += effort.nodes();
    let Some(solution) = solution else {
        let cause = if effort.is_spent() {
            "the limit came first"
        } else {
            "it depends on a cycle, or is out of reach"
        };
        warn(format_args!("{line}: no value is proven: {cause}"));
        say(format_args!("{line}\tunknown\t-\t-"));
        return Ok(());
    };
    if solution.score.is_none() && !args.weak && effort.is_spent() {
        warn(format_args!("{line}: the limit came before any exact score"));
    }
    let score = solution.score.filter(|_| !args.weak).map_or("-".into(), |score| score.to_string());
    let best = Some(&solution.best).filter(|best| !best.is_empty());
    let best = best.map_or("-".into(), |best| engine.referee.move_text(best, Dialect::Standard));
    say(format_args!("{line}\t{}\t{score}\t{best}", solution.verdict.name()));
    Ok(())
}

/// Reads moves from the start, or what would follow `position`.
fn set_up(referee: &mut dyn Referee, line: &str) -> Result<()> {
    let line = line.trim_matches('"');
    let (start, moves) = split_at_word(line, "moves").unwrap_or((line, ""));
    referee.reset();
    let moves = match (split_at_word(start, "fen"), split_at_word(start, "startpos")) {
        (Some(("", text)), _) => referee.set_position(text).map(|()| moves)?,
        (_, Some(("", ""))) => moves,
        (_, Some(("", rest))) if moves.is_empty() => rest,
        _ => line,
    };
    Ok(referee.play_typed_list(moves)?)
}

pub fn run_tool(engine: &mut Engine, name: &str, tool: Tool) -> Result<()> {
    let control = Control::new(Limits::default());
    let effort = Effort::new(&control, Budget { soft: None, hard: None }, Some(name));
    say(with_deep_stack(|| engine.run_tool(tool, &effort))?);
    Ok(())
}
