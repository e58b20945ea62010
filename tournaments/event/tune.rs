//! `ludus tune`: a match of an engine against itself, with other option values in each pair.

use std::process::ExitCode;

use anyhow::{Context, Result, ensure};
use clap::value_parser;
use ludus::error::Quoted;
use ludus::options::parse_assignment;
use ludus::shard::Shard;

use super::cluster::ClusterArgs;
use super::commands::SessionArgs;
use super::definition::Definition;
use super::draft::start_engine;
use super::flags::{ContestArgs, SETTINGS};
use super::round::MAX_GAMES_IN_ROUND;
use super::run::{Manner, interruptible, run};
use crate::player::{Player, Spec};
use crate::tuning::{Parameter, Request, Tuning, parse_positive};

/// In the order of [`crate::tuning::Spsa::sides`].
const SIDES: [&str; 2] = ["plus", "minus"];

#[derive(clap::Args)]
#[command(after_help = format!("The keys of --both are those of `ludus match`: {SETTINGS}"))]
pub struct TuneArgs {
    /// [ugi:|uci:]COMMAND [default: our engine for the game]
    #[arg(long, value_name = "SPEC")]
    engine: Option<Spec>,
    /// A spin option to tune [default: the engine's start and range, and a twentieth of that]
    #[arg(long = "param", value_name = "Name[=START,MIN,MAX[,STEP]]", required = true)]
    parameters: Vec<Request>,
    /// How many games to play, two in each iteration
    #[arg(long, value_name = "N", default_value_t = 2000, value_parser = value_parser!(u64).range(1..=MAX_GAMES_IN_ROUND))]
    games: u64,
    /// How many steps a lead of one game moves the values at the end
    #[arg(long, value_name = "R", default_value_t = 0.02, value_parser = parse_positive)]
    rate: f64,
    /// A setting of the engine, such as option.Hash=64
    #[arg(long, value_name = "KEY=VALUE", value_parser = parse_assignment)]
    both: Vec<(String, String)>,
    #[command(flatten)]
    contest: ContestArgs,
    #[command(flatten)]
    session: SessionArgs,
}

pub fn run_tune(args: &TuneArgs) -> Result<ExitCode> {
    interruptible(|cancel| {
        let games = args.games.next_multiple_of(2);
        let sides = SIDES.map(|name| {
            let name = ("name".to_owned(), name.to_owned());
            (args.engine.as_ref(), [&args.both[..], &[name]].concat())
        });
        let mut draft = args.contest.draft(sides, games)?;
        let contest = &draft.definition.contests[0];
        let name = format!("{}-tune", contest.game);
        let parameters = args.parameters(&start_engine(contest, 0, &draft.base, cancel)?)?;
        draft.definition = Definition {
            name: format!("{} tuning", contest.game),
            tuning: Some(Tuning { games, rate: args.rate, parameters }),
            ..draft.definition
        };
        let event = draft.prepare(cancel)?;
        let folder = args.session.folder(&name, &event.definition)?;
        // Each pair needs the results before it, which shards and batches would lack.
        let (shard, cluster) = (Shard::WHOLE, &ClusterArgs::default());
        let manner = Manner { concurrency: args.session.concurrency_or(1), shard, cluster };
        run(&event, folder, &manner, cancel)
    })
}

impl TuneArgs {
    fn parameters(&self, engine: &Player) -> Result<Vec<Parameter>> {
        let mut parameters: Vec<Parameter> = Vec::new();
        for request in &self.parameters {
            let completed = engine.declared_option(&request.name).and_then(|(name, definition)| {
                ensure!(parameters.iter().all(|other| other.name != name), "it is named twice");
                request.complete(name, definition)
            });
            let name = Quoted::from(&*request.name);
            parameters.push(completed.with_context(|| format!("cannot tune {name}"))?);
        }
        Ok(parameters)
    }
}
