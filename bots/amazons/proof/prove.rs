//! `prove`: divides the start's proof into parts that fit a limit, and writes each as it comes.

use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::Mutex;

use anyhow::{Context, Result, ensure};
use clap::value_parser;
use ludus::engine::ToolContext;
use ludus::game::{Game, Notation};
use ludus::games::amazons::{Amazons, whole_move};
use ludus::parallel::cluster::{Machines, Worker};
use ludus::parallel::locked;
use ludus::solve::Effort;

use super::check::{Move, Position};
use super::file::{Record, Writer, game_of};
use super::jobs::Crew;
use super::ledger::Ledger;
use super::remote::{Cluster, WORKER};

/// Prove who wins from the start, and write a proof that `verify` can check
#[derive(clap::Args)]
pub struct ProveArgs {
    /// Where to write it. An unfinished proof there is continued
    file: PathBuf,
    /// Decide this first move before trying any other
    #[arg(long, value_name = "MOVE")]
    first: Option<String>,
    /// Divide a position by its moves if it takes more nodes than this
    #[arg(long, value_name = "N", default_value_t = 20_000_000)]
    #[arg(value_parser = value_parser!(u64).range(1000..=100_000_000))]
    part_nodes: u64,
    #[command(flatten)]
    machines: Machines,
    /// This engine's path on the other machines [default: its path here]
    #[arg(long, value_name = "PATH", requires = "cluster")]
    remote_engine: Option<String>,
}

/// What the records so far say.
struct Knowledge {
    ledger: Ledger,
    /// For each position that was too large: its moves, the best first, and whether it seems lost.
    notes: HashMap<Position, (Vec<Move>, bool)>,
}

impl Knowledge {
    fn add(&mut self, record: Record) -> Result<()> {
        ensure!(self.ledger.is_on_board(record.position()), "it is not on the board");
        match record {
            Record::Part { position, .. } | Record::Split { position } => {
                self.ledger.add_loss(position);
            }
            Record::Note { position, ranking, seems_lost } => {
                let legal = position.moves();
                ensure!(ranking.iter().all(|it| legal.contains(it)), "it has an illegal move");
                self.notes.insert(position, (ranking, seems_lost));
            }
        }
        Ok(())
    }

    fn is_decided(&self, position: &Position) -> bool {
        self.ledger.is_lost(position) || self.ledger.winning_move(position).is_some()
    }

    fn seems_lost(&self, position: &Position) -> bool {
        self.notes.get(position).is_some_and(|&(_, seems_lost)| seems_lost)
    }

    /// How far a line of moves from the start has got.
    fn progress(&self, line: &[Move]) -> String {
        let (mut position, mut words) = (self.ledger.start(), Vec::new());
        for next in line.iter().map(Some).chain([None]) {
            if let (answered @ 1.., moves) = self.ledger.answered(&position) {
                words.push(format!("({answered} of {moves} refuted)"));
            }
            if let Some(&chosen) = next {
                words.push(self.ledger.text(chosen));
                position = position.after(chosen);
            }
        }
        if words.is_empty() { "the start".to_owned() } else { words.join(" ") }
    }
}

enum Workers<'a> {
    Here(Crew),
    Elsewhere(Cluster<'a>),
}

struct Prover<'a> {
    state: Mutex<(Knowledge, Writer)>,
    workers: Workers<'a>,
    effort: &'a Effort<'a>,
    /// The moves from the start to the position that is being divided.
    line: Vec<Move>,
}

impl Prover<'_> {
    fn knows<T>(&self, question: impl FnOnce(&Knowledge) -> T) -> T {
        question(&locked(&self.state).0)
    }

    /// Gets a record for each position that has none, but stops if one turns out to be lost.
    fn attempt(&mut self, positions: &[Position]) -> Result<()> {
        let Prover { state, workers, effort, line } = self;
        let is_wanted = |known: &Knowledge| !positions.iter().any(|it| known.ledger.is_lost(it));
        let missing = || {
            let known = &locked(state).0;
            let is_missing =
                |it: &&Position| !known.notes.contains_key(it) && !known.is_decided(it);
            let wanted = if is_wanted(known) { positions } else { &[] };
            wanted.iter().filter(is_missing).copied().collect::<Vec<_>>()
        };
        let receive = |record| {
            let (known, writer) = &mut *locked(state);
            writer.append(&record)?;
            known.add(record)?;
            effort.show(|| known.progress(line));
            Ok(is_wanted(known))
        };
        match workers {
            Workers::Here(crew) => crew.work(&missing(), &receive),
            Workers::Elsewhere(cluster) => cluster.work(&missing, &receive),
        }
    }

    fn decide_move(&mut self, position: &Position, chosen: Move) -> Result<()> {
        self.line.push(chosen);
        self.decide(&position.after(chosen))?;
        self.line.pop();
        Ok(())
    }

    /// Decides some moves of a position, until one wins.
    fn decide_moves(&mut self, position: &Position, moves: &[Move]) -> Result<()> {
        if !self.knows(|it| it.is_decided(position)) {
            self.attempt(&moves.iter().map(|&it| position.after(it)).collect::<Vec<_>>())?;
        }
        // A move that seems to lose is not proven to until none is left that seems to win.
        let mut moves = moves.to_vec();
        moves.sort_by_key(|&chosen| !self.knows(|it| it.seems_lost(&position.after(chosen))));
        for chosen in moves {
            if self.knows(|it| it.is_decided(position)) {
                break;
            }
            self.decide_move(position, chosen)?;
        }
        Ok(())
    }

    /// Goes on until the ledger has the value of a position.
    fn decide(&mut self, position: &Position) -> Result<()> {
        self.attempt(&[*position])?;
        if self.knows(|it| it.is_decided(position)) {
            return Ok(());
        }
        let (ranking, seems_lost) = self.knows(|it| it.notes[position].clone());
        // Batches that double in length keep many workers busy, and waste little if a move wins.
        let (mut rest, mut length) = (&ranking[..], if seems_lost { ranking.len() } else { 1 });
        while !rest.is_empty() {
            let batch;
            (batch, rest) = rest.split_at(length.min(rest.len()));
            self.decide_moves(position, batch)?;
            length *= 2;
        }
        // The ranking leaves out mirror images, which the ledger knows by now.
        self.decide_moves(position, &position.moves())?;
        let (known, writer) = &mut *locked(&self.state);
        if known.is_decided(position) {
            return Ok(());
        }
        let split = Record::Split { position: *position };
        writer.append(&split).and_then(|()| known.add(split))
    }
}

fn first_move(ledger: &Ledger, text: &str) -> Result<Move> {
    let steps = ledger.game.parse_move(&ledger.game.start(), text).ok();
    let is_named = |chosen: &Move| steps == Some(whole_move(chosen.map(u32::from)));
    let found = ledger.start().moves().into_iter().find(is_named);
    found.with_context(|| format!("--first {text} is not a legal first move, such as b1-b3/c3"))
}

pub fn prove(args: &ProveArgs, context: &ToolContext<Amazons>) -> Result<()> {
    let (settings, nodes) = (&context.settings, args.part_nodes);
    let game = game_of([context.game.columns(), context.game.rows()])?;
    let mut known = Knowledge { ledger: Ledger::new(game), notes: HashMap::new() };
    let first = args.first.as_deref().map(|text| first_move(&known.ledger, text)).transpose()?;
    let (start, writer) =
        (known.ledger.start(), Writer::resume(&args.file, game, |it| known.add(it))?);
    let arguments = [
        WORKER.to_owned(),
        format!("-oThreads={}", settings.threads),
        format!("-oHash={}", settings.hash_megabytes),
    ];
    let workers = if args.machines.is_used() {
        let worker = Worker {
            program: args.remote_engine.as_deref(),
            arguments: &arguments,
            cpus: settings.threads,
        };
        Workers::Elsewhere(Cluster { machines: &args.machines, worker, game, nodes })
    } else {
        Workers::Here(Crew::new(game, settings, context.threads(), nodes)?)
    };
    let mut prover = Prover {
        state: Mutex::new((known, writer)),
        workers,
        effort: context.effort,
        line: Vec::new(),
    };
    if let Some(first) = first.filter(|_| !prover.knows(|it| it.is_decided(&start))) {
        prover.decide_move(&start, first)?;
    }
    prover.decide(&start)?;
    context.say(prover.knows(|it| it.ledger.verdict()).expect("the start is decided"))
}
