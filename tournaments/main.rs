//! The `ludus` harness: matches, tournaments, statistics, and boards to play on.

mod check;
mod event;
mod openings;
mod play;
mod player;
mod report;
mod statistics;
mod tuning;
mod web;

use std::io::{self, Write};
use std::process::ExitCode;

use clap::{CommandFactory, Parser, Subcommand};

/// Matches and tournaments between engines for abstract games.
#[derive(Parser)]
#[command(name = "ludus", version)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Play two engines against each other
    Match(Box<event::MatchArgs>),
    /// Run the event that a TOML file describes
    Tournament(event::TournamentArgs),
    /// Tune an engine's options by SPSA
    Tune(Box<event::TuneArgs>),
    /// Show the standings and ratings of an event
    Report(report::Args),
    /// Join the shards of an event in one folder
    Merge(event::MergeArgs),
    /// Compute Elo and an SPRT from counts of results
    Stats(statistics::Args),
    /// Generate distinct openings
    Openings(openings::Args),
    /// Test an engine's protocol, rules and clock
    Check(check::Args),
    /// Play against an engine in the terminal
    Play(play::Args),
    /// Play, analyse and watch in a browser
    Serve(web::Args),
    /// Print a shell's completion script
    Completions {
        /// The shell
        shell: clap_complete::Shell,
    },
    /// Play one batch of an event's games, for --slurm and --ssh
    #[command(hide = true)]
    Worker,
}

fn run(command: Command) -> anyhow::Result<ExitCode> {
    match command {
        Command::Match(args) => event::run_match(&args),
        Command::Tournament(args) => event::run_tournament(&args),
        Command::Tune(args) => event::run_tune(&args),
        Command::Merge(args) => event::run_merge(&args),
        Command::Worker => event::run_worker(),
        Command::Report(args) => report::run(&args),
        Command::Stats(args) => statistics::run(&args),
        Command::Openings(args) => openings::run(args),
        Command::Check(args) => check::run(args),
        Command::Play(args) => play::run(args),
        Command::Serve(args) => web::run(args),
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Cli::command(), "ludus", &mut script);
            io::stdout().write_all(&script)?;
            Ok(ExitCode::SUCCESS)
        }
    }
}

fn main() -> ExitCode {
    if let Some(code) = player::run_keeper_if_asked() {
        return code;
    }
    env_logger::Builder::from_env(env_logger::Env::default().default_filter_or("warn")).init();
    run(Cli::parse().command).unwrap_or_else(|error| {
        // A reader that has seen enough, such as `head`, is no cause for a message.
        let kind = error.downcast_ref::<io::Error>().map(io::Error::kind);
        if kind != Some(io::ErrorKind::BrokenPipe) {
            let _ = writeln!(io::stderr(), "error: {error:#}");
        }
        ExitCode::FAILURE
    })
}
