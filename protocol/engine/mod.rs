//! The program around a searcher: its command line, and the choice of protocol.

mod bench;
mod codingame;
mod gtp;
mod input;
mod output;
mod solve;
mod state;
mod ugi;

use std::io;
use std::path::PathBuf;
use std::process::ExitCode;
use std::time::{Duration, Instant};

use anyhow::Context;
use clap::{CommandFactory, FromArgMatches, Parser, Subcommand, value_parser};

use super::ugi::{Command, CommandError};
use crate::learn::{self, Course, Plan, Workshop};
use crate::notation::Notation;
use crate::options::parse_assignment;
use crate::perft::MAX_PERFT_DEPTH;
use crate::search::Searcher;
use crate::search::alphabeta::Strategy;
use crate::solve::Tool;
use output::say;
pub use state::SHOW_OWNERSHIP;
use state::{Engine, Purpose, SetOptionError};

/// With no command, speaks UGI, UCI or GTP on standard input and output: the first line decides.
#[derive(Parser)]
#[command(version)]
struct Cli {
    #[command(flatten)]
    options: Assignments,
    /// Play one game by the protocol and rules of CodinGame
    #[arg(long)]
    #[allow(clippy::doc_markdown, reason = "the comment is help text")]
    codingame: bool,
    /// Offer the numbers that shape the search as options, for `ludus tune`
    #[arg(long)]
    tunable: bool,
    #[command(subcommand)]
    task: Option<Task>,
}

/// Each level of the command line has its own, as clap would keep only the last of a global one.
#[derive(clap::Args)]
struct Assignments {
    /// Set an option of the engine or of the rules
    #[arg(short = 'o', long = "option", value_name = "Name=Value", value_parser = parse_assignment)]
    list: Vec<(String, String)>,
}

#[derive(Subcommand)]
enum Task {
    /// Run a fixed search, and print its nodes and speed
    Bench(Assignments),
    /// Count the move sequences of one length
    Perft {
        /// The length, in plies
        #[arg(value_parser = value_parser!(u32).range(..=i64::from(MAX_PERFT_DEPTH)))]
        depth: u32,
        /// Moves to play first
        #[arg(long, default_value = "")]
        moves: String,
        #[command(flatten)]
        options: Assignments,
    },
    /// Print evaluation weights fitted to games against itself
    Fit {
        #[command(flatten)]
        plan: Plan,
        #[command(flatten)]
        options: Assignments,
    },
    /// Train a network on games against itself
    Learn {
        #[command(flatten)]
        course: Course,
        #[command(flatten)]
        options: Assignments,
    },
    /// Prove the value of each position on standard input: moves from the start, or startpos
    Solve {
        #[command(flatten)]
        args: solve::SolveArgs,
        #[command(flatten)]
        options: Assignments,
    },
    /// Build the endgame table for these rules, in the cache folder or the option's
    Tables {
        /// The most seeds or pieces [default: 18 seeds, or 5 pieces]
        #[arg(long, visible_aliases = ["seeds", "pieces"], value_name = "N")]
        size: Option<u32>,
        #[command(flatten)]
        options: Assignments,
    },
    /// Prove the built-in book afresh
    Book {
        /// Where to write it
        file: PathBuf,
        #[command(flatten)]
        options: Assignments,
    },
    /// Check the built-in book against every reply
    Verify(Assignments),
    /// Write the network's answers in games of its own policy, for another network to learn from
    Label {
        /// Where to write them: a new file
        file: PathBuf,
        /// The number of games
        #[arg(long, value_name = "N", default_value_t = 100)]
        games: u32,
        /// The percentage of games that are close fights throughout
        #[arg(long, value_name = "PERCENT", default_value_t = 0)]
        #[arg(value_parser = clap::value_parser!(u8).range(..=100))]
        brawling: u8,
        #[command(flatten)]
        options: Assignments,
    },
}

impl Task {
    fn options(&self) -> &Assignments {
        match self {
            Task::Bench(options)
            | Task::Verify(options)
            | Task::Perft { options, .. }
            | Task::Fit { options, .. }
            | Task::Learn { options, .. }
            | Task::Solve { options, .. }
            | Task::Tables { options, .. }
            | Task::Label { options, .. }
            | Task::Book { options, .. } => options,
        }
    }
}

/// The commands that need to know an engine's strategy.
#[derive(Clone, Copy, Default)]
struct Teachers {
    fit: Option<Fitter>,
    learn: Option<Climber>,
}

type Fitter = fn(&Engine, Plan) -> io::Result<Vec<i32>>;
type Climber = fn(&Course, &Workshop, &mut dyn FnMut(String)) -> anyhow::Result<()>;

/// The whole of an engine's `main`.
pub fn main<S: Searcher>(searcher: S) -> ExitCode {
    start(searcher, Teachers::default())
}

/// The same for an engine that judges as the strategy `T` does, and can learn to do so better.
pub fn main_with_strategy<T: Strategy<Game: Notation>, S: Searcher<Game = T::Game> + Default>()
-> ExitCode {
    let fit: Fitter = |engine, plan| {
        let record = engine.referee.record().expect("an engine referees its searcher's game");
        learn::fit::<T>(record.game(), &engine.settings(), plan)
    };
    let learn = if S::HAS_NETWORK { Some(learn::climb::<T, S> as Climber) } else { None };
    start(S::default(), Teachers { fit: Some(fit), learn })
}

fn start<S: Searcher>(searcher: S, teachers: Teachers) -> ExitCode {
    env_logger::init();
    let info = S::Game::INFO;
    let has_codingame = info.id == "ultimate";
    let is_offered = |task: &str| match task {
        "bench" | "perft" => true,
        "fit" => teachers.fit.is_some(),
        "learn" => teachers.learn.is_some(),
        "solve" => S::SOLVES,
        tool => S::TOOLS.contains(&tool),
    };
    let matches = Cli::command()
        .display_name(format!("ludus-{}", info.id))
        .mut_arg("codingame", |flag| flag.hide(!has_codingame))
        .mut_subcommands(|task| {
            let is_hidden = !is_offered(task.get_name());
            task.hide(is_hidden)
        })
        .get_matches();
    let cli = Cli::from_arg_matches(&matches).unwrap_or_else(|error| error.exit());
    let mut assignments = Vec::new();
    if cli.codingame && has_codingame {
        assignments.push(("Rules".to_owned(), "codingame".to_owned()));
    }
    assignments.extend_from_slice(&cli.options.list);
    assignments.extend(cli.task.iter().flat_map(|task| task.options().list.clone()));
    let purpose = match cli.task {
        Some(Task::Solve { .. } | Task::Book { .. }) => Purpose::Solving,
        Some(Task::Learn { .. }) => Purpose::Learning,
        _ if cli.tunable => Purpose::Tuning,
        _ => Purpose::Play,
    };
    let engine = Engine::new(searcher, &assignments, purpose);
    let ran = engine.map_err(Into::into).and_then(|mut engine| {
        if let Some(task) = matches.subcommand_name() {
            anyhow::ensure!(is_offered(task), "ludus-{} has no {task} command", info.id);
        }
        anyhow::ensure!(has_codingame || !cli.codingame, "only ludus-ultimate has --codingame");
        run(&mut engine, &cli, teachers)
    });
    ran.map_or_else(
        |error: anyhow::Error| {
            eprintln!("error: {error:#}");
            ExitCode::FAILURE
        },
        |()| ExitCode::SUCCESS,
    )
}

fn run(engine: &mut Engine, cli: &Cli, teachers: Teachers) -> anyhow::Result<()> {
    log::info!("{} uses the {} path", engine.name(), engine.settings().cpu.name());
    match &cli.task {
        Some(Task::Bench(_)) => bench::run(engine)?,
        Some(Task::Perft { depth, moves, .. }) => {
            engine.referee.play_list(moves)?;
            let started = Instant::now();
            let leaves = engine.referee.perft(*depth);
            log::info!("{} leaves a second", per_second(leaves, started.elapsed()));
            say(leaves);
        }
        Some(Task::Fit { plan, .. }) => {
            let weights =
                teachers.fit.context("this engine has no weights to fit")?(engine, *plan)?;
            say("[");
            for line in weights.chunks(12) {
                say(format_args!(
                    "    {},",
                    line.iter().map(i32::to_string).collect::<Vec<_>>().join(", ")
                ));
            }
            say("]");
        }
        Some(Task::Learn { course, .. }) => {
            let (settings, tables) = (engine.settings(), &engine.table_folder());
            let workshop = Workshop { settings, rules: engine.referee.options(), tables };
            teachers.learn.context("this engine has no network")?(course, &workshop, &mut say)?;
        }
        Some(Task::Solve { args, .. }) => solve::run(engine, args)?,
        Some(Task::Tables { size, .. }) => {
            solve::run_tool(engine, "tables", Tool::Tables(&engine.table_folder(), *size))?;
        }
        Some(Task::Book { file, .. }) => solve::run_tool(engine, "book", Tool::Book(file))?,
        Some(Task::Verify(_)) => solve::run_tool(engine, "verify", Tool::Verify)?,
        &Some(Task::Label { ref file, games, brawling: brawling_percent, .. }) => {
            solve::run_tool(engine, "label", Tool::Label { file, games, brawling_percent })?;
        }
        None if cli.codingame => codingame::serve(engine, input::lines())?,
        None => converse(engine),
    }
    Ok(())
}

/// Speaks the protocol of the first line that belongs to one.
fn converse(engine: &mut Engine) {
    let input = input::open();
    while let Some(line) = input::next(&input) {
        let text = line.as_deref().unwrap_or_else(|error| &error.beginning);
        match Command::parse(text) {
            Ok(Command::Quit) | Err(CommandError::Unknown(_)) if gtp::claims(engine, text) => {
                return gtp::serve(engine, line, &input);
            }
            Err(unknown @ CommandError::Unknown(_)) => {
                ugi::complain(line.err().map_or(unknown.to_string(), |error| error.to_string()));
            }
            _ => return ugi::serve(engine, line, &input),
        }
    }
}

fn per_second(count: u64, elapsed: Duration) -> u64 {
    (count as f64 / elapsed.as_secs_f64().max(1e-6)) as u64
}
