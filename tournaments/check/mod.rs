//! `ludus check`: where an engine breaks its protocol, the rules or the clock.

mod common;
mod gtp;
mod probe;
mod ugi;

use std::io::{self, Write};
use std::process::ExitCode;
use std::time::Duration;

use anyhow::Result;
use ludus::error::Quoted;
use ludus::options::parse_assignment;
use probe::{Finding, Subject, Test};

use crate::player::{EngineConfig, Evidence, Notation, OptionValue, Protocol, Rules, Spec};

#[derive(clap::Args)]
pub struct Args {
    /// The game
    game: String,
    /// The engine: `[ugi:|uci:|gtp:|codingame:]COMMAND` [default: ours]
    #[arg(long, value_name = "SPEC")]
    engine: Option<Spec>,
    /// A rule option
    #[arg(short = 'o', value_name = "NAME=VALUE", value_parser = parse_assignment)]
    options: Vec<(String, String)>,
    /// An option of the engine's own
    #[arg(long = "set", value_name = "NAME=VALUE", value_parser = parse_assignment)]
    settings: Vec<(String, String)>,
    /// How the engine reads moves: standard, cutechess, cell, quarry or joined
    #[arg(long, value_name = "NAME")]
    notation: Option<Notation>,
    /// How late a timed answer may be
    #[arg(long, value_name = "MS", default_value_t = 250)]
    margin: u32,
    /// How long to wait for any other answer
    #[arg(long, value_name = "MS", default_value_t = 10_000)]
    patience: u32,
}

/// One test, which gets a process of its own.
struct Check {
    name: &'static str,
    run: Test,
    weight: Weight,
}

/// What it means to fail a check.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Weight {
    /// The checks after it would only fail in the same way.
    Basic,
    Required,
    /// A warning, because most hosts do without.
    Advised,
}

impl Check {
    const fn new(weight: Weight, name: &'static str, run: Test) -> Check {
        Check { name, run, weight }
    }
}

fn checks(protocol: Protocol) -> &'static [Check] {
    match protocol {
        Protocol::Ugi | Protocol::Uci => ugi::CHECKS,
        Protocol::Gtp => gtp::CHECKS,
        Protocol::CodinGame => common::CODINGAME_CHECKS,
    }
}

fn subject(args: Args) -> Result<Subject> {
    let mut config = EngineConfig::new(args.engine.unwrap_or_else(|| Spec::ours(&args.game)));
    config.options =
        args.settings.into_iter().map(|(name, value)| (name, OptionValue(value))).collect();
    config.notation = args.notation;
    config.startup = Some(args.patience.into());
    let rules = Rules { game: args.game, options: args.options, referee: None };
    let margin = Duration::from_millis(args.margin.into());
    Ok(Subject { game: rules.builtin()?, config, rules, margin })
}

pub fn run(args: Args) -> Result<ExitCode> {
    let (subject, mut out) = (subject(args)?, io::stdout());
    let checks = checks(subject.config.command.protocol);
    writeln!(out, "Checking {} at {}", subject.config.command, subject.game.info().title)?;
    let mut failed = Vec::new();
    for check in checks {
        let (result, evidence) = subject.examine(check.run)?;
        match result {
            Ok(()) => writeln!(out, "ok    {}", check.name)?,
            Err(Finding::Skipped(why)) => writeln!(out, "skip  {}: {why}", check.name)?,
            Err(Finding::Broken { expected, problem }) => {
                let label = if check.weight == Weight::Advised { "warn" } else { "FAIL" };
                writeln!(out, "{label}  {}: the engine {problem}", check.name)?;
                explain(&mut out, &expected, &evidence)?;
                failed.extend((check.weight != Weight::Advised).then_some(check.name));
                if check.weight == Weight::Basic {
                    writeln!(out, "The other checks need this one to pass.")?;
                    break;
                }
            }
        }
    }
    anyhow::ensure!(failed.is_empty(), "the engine failed: {}", failed.join(", "));
    writeln!(out, "The engine passed.")?;
    Ok(ExitCode::SUCCESS)
}

fn explain(out: &mut impl Write, expected: &str, evidence: &Evidence) -> io::Result<()> {
    let [sent, mut received] = evidence.last_exchange();
    received.retain(|line| !line.is_empty());
    // What was sent is shown whole, so that the author can paste it into the engine.
    show(out, "sent:", &sent, str::to_owned)?;
    show(out, "expected:", &[expected], str::to_owned)?;
    show(out, "received:", &received, |line| Quoted::from(line).to_string())?;
    let errors: Vec<_> = evidence.stderr.lines().collect();
    if !errors.is_empty() {
        show(out, "stderr:", &errors, |line| Quoted::from(line).to_string())?;
    }
    Ok(())
}

/// Writes the last few lines beside a label.
fn show(
    out: &mut impl Write,
    label: &str,
    lines: &[&str],
    text: fn(&str) -> String,
) -> io::Result<()> {
    const SHOWN_LINES: usize = 6;
    let hidden = lines.len().saturating_sub(SHOWN_LINES);
    let mut shown: Vec<_> = lines[hidden..].iter().map(|line| text(line)).collect();
    if hidden > 0 {
        shown.insert(0, format!("({hidden} earlier lines)"));
    } else if lines.is_empty() {
        shown.push("(nothing)".to_owned());
    }
    let labels = [label].into_iter().chain(std::iter::repeat(""));
    labels.zip(shown).try_for_each(|(label, line)| writeln!(out, "        {label:<9} {line}"))
}
