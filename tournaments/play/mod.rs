//! `ludus play`: a game against an engine in the terminal.

mod table;

use std::io::{self, BufRead, ErrorKind, Read, Write};
use std::path::PathBuf;
use std::process::ExitCode;
use std::time::Duration;

use anyhow::{Context, Result, anyhow, ensure};
use ludus::error::Quoted;
use ludus::game::Side;
use ludus::limits::Limits;
use ludus::notation::GameInfo;
use ludus::options::parse_assignment;
use ludus::protocol::MAX_LINE_BYTES;
use ludus::records;
use table::Table;

use crate::player::{EngineConfig, Notation, OptionValue, Rules, Spec};

#[derive(clap::Args)]
pub struct Args {
    /// The game
    game: String,
    /// The opponent: `[ugi:|uci:|gtp:|codingame:]COMMAND` [default: ours]
    #[arg(long, value_name = "SPEC")]
    engine: Option<Spec>,
    /// Your side: p1, p2, or its name in the game
    #[arg(long, default_value = "p1")]
    side: String,
    /// The engine's level, from 1 to 10 for ours [default: full strength]
    #[arg(long, value_name = "N")]
    level: Option<u32>,
    /// The engine's time for each move
    #[arg(long, value_name = "MS", default_value_t = 1000)]
    movetime: u32,
    /// A rule option
    #[arg(short = 'o', value_name = "NAME=VALUE", value_parser = parse_assignment)]
    options: Vec<(String, String)>,
    /// An option of the engine's own
    #[arg(long = "set", value_name = "NAME=VALUE", value_parser = parse_assignment)]
    settings: Vec<(String, String)>,
    /// How the engine reads moves: standard, cutechess, cell, quarry or joined
    #[arg(long, value_name = "NAME")]
    notation: Option<Notation>,
    /// Go on with a saved game
    #[arg(long, value_name = "FILE")]
    load: Option<PathBuf>,
    /// Start from a position
    #[arg(long, value_name = "TEXT", conflicts_with = "load")]
    position: Option<String>,
}

fn parse_side(game: &GameInfo, text: &str) -> Result<Side> {
    let names = [["p1", "1", "first", game.sides[0]], ["p2", "2", "second", game.sides[1]]];
    let is_named =
        |side: &Side| names[*side as usize].iter().any(|name| name.eq_ignore_ascii_case(text));
    Side::BOTH.into_iter().find(is_named).ok_or_else(|| {
        anyhow!("unknown side {}: expected p1, p2, {}", Quoted::from(text), game.sides.join(" or "))
    })
}

fn set_up(args: Args) -> Result<Table> {
    let mut config = EngineConfig::new(args.engine.unwrap_or_else(|| Spec::ours(&args.game)));
    config.options =
        args.settings.into_iter().map(|(name, value)| (name, OptionValue(value))).collect();
    config.notation = args.notation;
    let mut game = Rules { game: args.game, options: args.options, referee: None }.builtin()?;
    if let Some(path) = &args.load {
        let saved = records::read_file(path, Some(&*game));
        game = saved.with_context(|| format!("cannot load {}", path.display()))?.remove(0).referee;
    }
    if let Some(text) = &args.position {
        game.set_position(text)?;
    }
    let side = parse_side(game.info(), &args.side)?;
    let move_time = Some(Duration::from_millis(args.movetime.into()));
    let mut table = Table::new(game, side, &config, Limits { move_time, ..Limits::default() })?;
    if let Some(level) = args.level {
        table.set_level(&level.to_string())?;
    }
    Ok(table)
}

fn converse(table: &mut Table, mut input: impl BufRead, mut out: impl Write) -> Result<()> {
    writeln!(out, "{}", table.welcome())?;
    loop {
        while let Some(news) = table.advance() {
            writeln!(out, "{news}")?;
        }
        write!(out, "{}> ", table.prompt())?;
        out.flush()?;
        let mut line = Vec::new();
        input.by_ref().take(MAX_LINE_BYTES as u64).read_until(b'\n', &mut line)?;
        ensure!(line.len() < MAX_LINE_BYTES, "a line is over the limit of {MAX_LINE_BYTES} bytes");
        let text = String::from_utf8_lossy(&line);
        if line.is_empty()
            || ["quit", "exit"].iter().any(|word| word.eq_ignore_ascii_case(text.trim()))
        {
            return Ok(writeln!(out)?);
        }
        match table.obey(text.trim()) {
            Ok(answer) if answer.is_empty() => {}
            Ok(answer) => writeln!(out, "{answer}")?,
            Err(error) => writeln!(out, "{error:#}")?,
        }
    }
}

pub fn run(args: Args) -> Result<ExitCode> {
    match converse(&mut set_up(args)?, io::stdin().lock(), io::stdout()) {
        Err(error) if error.downcast_ref().map(io::Error::kind) != Some(ErrorKind::BrokenPipe) => {
            Err(error)
        }
        _ => Ok(ExitCode::SUCCESS),
    }
}
