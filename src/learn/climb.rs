//! Rounds of self-play and training, kept in a folder.
//!
//! Round `R` plays the files `R-1.games`, `R-2.games` and so on with the network of the round
//! before, and trains `R.net`. Each file follows from the course, the seed and the files before it,
//! so work can stop, go on and be divided without changing the result.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::thread;

use anyhow::{Context, Result, ensure};
use clap::value_parser;
use rand::SeedableRng;
use rand::rngs::Xoshiro256PlusPlus;
use serde::{Deserialize, Serialize};

use super::selfplay::{self, Labelling, Pace, Playing};
use super::training::{Lessons, Sample};
use crate::cpu::Cpu;
use crate::game::Game;
use crate::hashing::mix_pair;
use crate::notation::Notation;
use crate::on_cpu;
use crate::options::{Options, parse_assignment};
use crate::search::alphabeta::{PositionOf, Strategy};
use crate::search::{STACK_BYTES, Searcher, Settings};
use crate::shard::Shard;
use crate::whole_file;

const FORMAT: u32 = 1;

/// What `learn` is asked to do.
#[derive(Clone, Debug, clap::Args)]
pub struct Course {
    /// The folder for games and networks; the work goes on from what it holds
    folder: PathBuf,
    /// The last round; each plays one file of games more than the one before
    #[arg(long, default_value_t = 20, value_parser = value_parser!(u32).range(1..=1000))]
    rounds: u32,
    /// Play only this share of each round's files
    #[arg(long, value_name = "I/N")]
    shard: Option<Shard>,
    #[command(flatten)]
    recipe: Recipe,
}

/// The part of a course that may not change once it has begun.
#[derive(Clone, Debug, PartialEq, clap::Args, Serialize, Deserialize)]
struct Recipe {
    /// The files of games in the first round
    #[arg(long, default_value_t = 1, value_parser = value_parser!(u32).range(1..=10_000))]
    files: u32,
    /// The games in each file
    #[arg(long, default_value_t = 500, value_parser = value_parser!(u32).range(1..=100_000))]
    games: u32,
    /// A search ends with the depth in which it passes this many nodes
    #[arg(long, default_value_t = 500)]
    nodes: u64,
    /// The most random moves that begin a game
    #[arg(long, default_value_t = 10)]
    opening: u8,
    /// The positions drawn for training, for each one that a round adds
    #[arg(long, default_value_t = 12, value_parser = value_parser!(u32).range(1..=1000))]
    passes: u32,
    #[command(flatten)]
    #[serde(flatten)]
    labelling: Labelling,
    /// Rule options for a share of the files; repeat it to mix several sets
    #[arg(long, value_name = "Name=Value,...")]
    rules: Vec<String>,
}

/// The contents of `course.json`.
#[derive(PartialEq, Serialize, Deserialize)]
struct Heading {
    format: u32,
    game: String,
    seed: u64,
    rule_sets: Vec<Vec<(String, String)>>,
    recipe: Recipe,
}

/// What the engine's options add to a course.
pub struct Workshop<'a> {
    /// The threads, the seed and the instructions to use.
    pub settings: Settings,
    /// The rules, as far as the course does not change them.
    pub rules: &'a Options,
    /// The folder of the endgame tables.
    pub tables: &'a Path,
}

/// Runs a course for the searcher `S`, which judges as the strategy `T` does.
pub fn climb<T: Strategy<Game: Notation>, S: Searcher<Game = T::Game> + Default>(
    course: &Course,
    workshop: &Workshop,
    say: &mut dyn FnMut(String),
) -> Result<()> {
    let rule_sets = course.rule_sets(workshop.rules)?;
    course.begin(T::Game::INFO.id, workshop.settings.seed, &rule_sets)?;
    let games = rule_sets.iter().map(T::Game::with_options).collect();
    let mut climber =
        Climber::<T> { course, workshop, games, samples: Vec::new(), loaded: Vec::new() };
    for round in (1..=course.rounds).filter(|&round| !course.network(round).exists()) {
        climber.play_round::<S>(round)?;
        let missing = course.files(round).filter(|file| !file.path.exists()).count();
        if missing > 0 {
            say(format!("round {round} awaits {missing} of its files from other shards"));
            return Ok(());
        }
        say(climber.train(round)?);
    }
    say(format!("the last network is {}", course.network(course.rounds).display()));
    Ok(())
}

/// A file of games.
struct Batch {
    path: PathBuf,
    /// Its place among the files of all rounds.
    number: usize,
}

impl Course {
    fn network(&self, round: u32) -> PathBuf {
        self.folder.join(format!("{round}.net"))
    }

    /// The network that plays a round. The first has one only if the user has put it there.
    fn player(&self, round: u32) -> Option<PathBuf> {
        Some(self.network(round - 1)).filter(|path| round > 1 || path.exists())
    }

    fn files(&self, round: u32) -> impl Iterator<Item = Batch> {
        let count = |round: u32| (self.recipe.files + round - 1) as usize;
        let earlier: usize = (1..round).map(count).sum();
        (0..count(round)).map(move |index| Batch {
            path: self.folder.join(format!("{round}-{}.games", index + 1)),
            number: earlier + index,
        })
    }

    fn rule_sets(&self, base: &Options) -> Result<Vec<Options>> {
        let mut sets = vec![base.clone(); self.recipe.rules.len().max(1)];
        for (set, text) in sets.iter_mut().zip(&self.recipe.rules) {
            for assignment in text.split(',') {
                let (name, value) = parse_assignment(assignment).map_err(anyhow::Error::msg)?;
                set.set(&name, &value)?;
            }
        }
        Ok(sets)
    }

    /// Writes the heading of a new folder, or checks that of an old one.
    fn begin(&self, game: &str, seed: u64, rule_sets: &[Options]) -> Result<()> {
        let spelt =
            |set: &Options| set.iter().map(|(it, value)| (it.name.into(), value.into())).collect();
        let heading = Heading {
            format: FORMAT,
            game: game.to_owned(),
            seed,
            rule_sets: rule_sets.iter().map(spelt).collect(),
            recipe: Recipe { rules: Vec::new(), ..self.recipe.clone() },
        };
        let path = self.folder.join("course.json");
        if !path.exists() {
            return whole_file::write(&path, &[&serde_json::to_vec(&heading)?]);
        }
        let stored: Heading = read(&path)?;
        ensure!(
            stored == heading,
            "{} was begun with other settings: {}",
            self.folder.display(),
            serde_json::to_string(&stored)?
        );
        Ok(())
    }
}

fn read<T: serde::de::DeserializeOwned>(path: &Path) -> Result<T> {
    let parse = || anyhow::Ok(serde_json::from_slice(&fs::read(path)?)?);
    parse().with_context(|| format!("cannot read {}", path.display()))
}

struct Climber<'a, T: Strategy> {
    course: &'a Course,
    workshop: &'a Workshop<'a>,
    games: Vec<T::Game>,
    samples: Vec<Sample<PositionOf<T>>>,
    /// The rounds in `samples`, oldest first, each with its number of them.
    loaded: Vec<(u32, usize)>,
}

impl<T: Strategy<Game: Notation>> Climber<'_, T> {
    fn random(&self, stream: u64) -> Xoshiro256PlusPlus {
        Xoshiro256PlusPlus::seed_from_u64(mix_pair(self.workshop.settings.seed, stream))
    }

    fn play_round<S: Searcher<Game = T::Game> + Default>(&self, round: u32) -> Result<()> {
        let shard = self.course.shard.unwrap_or(Shard::WHOLE);
        let is_wanted = |file: &Batch| shard.has(file.number as u64) && !file.path.exists();
        let files: Vec<_> = self.course.files(round).filter(is_wanted).collect();
        let taken = AtomicUsize::new(0);
        let work = || {
            std::iter::from_fn(|| files.get(taken.fetch_add(1, Relaxed)))
                .try_for_each(|file| self.play_file::<S>(round, file))
        };
        thread::scope(|scope| {
            let spawn =
                |_| thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, work);
            let threads: Vec<_> = (0..self.workshop.settings.threads).map(spawn).collect();
            threads.into_iter().try_for_each(|thread| thread?.join().expect("self-play is sound"))
        })
    }

    fn play_file<S: Searcher<Game = T::Game> + Default>(
        &self,
        round: u32,
        file: &Batch,
    ) -> Result<()> {
        let (recipe, game) = (&self.course.recipe, &self.games[file.number % self.games.len()]);
        let mut searcher = S::default();
        let cpu = self.workshop.settings.cpu;
        searcher.configure(&Settings { hash_megabytes: 1, cpu, ..Settings::default() })?;
        for (knob, taught) in searcher.knobs().into_iter().zip({ T::TEACHING }.knobs()) {
            *knob.value = *taught.value;
        }
        searcher.prepare(game, self.workshop.tables)?;
        if let Some(network) = self.course.player(round) {
            searcher.load_network(Some(&network))?;
        }
        let pace = Pace { nodes: recipe.nodes, opening: recipe.opening.into() };
        let mut random = self.random(file.number as u64);
        let play = |_| selfplay::play(game, &mut searcher, pace, &mut random);
        let games: Vec<_> = (0..recipe.games).map(play).collect();
        whole_file::write(&file.path, &[&serde_json::to_vec(&games)?])
    }

    /// Holds the positions of the later half of the rounds: earlier players were too weak.
    fn load(&mut self, last: u32) -> Result<()> {
        let (first, labelling) = (last / 2 + 1, self.course.recipe.labelling);
        let stale = self.loaded.extract_if(.., |&mut (round, _)| round < first);
        self.samples.drain(..stale.map(|(_, count)| count).sum::<usize>());
        for round in self.loaded.last().map_or(first, |(round, _)| round + 1)..=last {
            let before = self.samples.len();
            for file in self.course.files(round) {
                let rules = file.number % self.games.len();
                let game = &self.games[rules];
                let mut add = |&position: &PositionOf<T>, chance: f64| {
                    if T::JUDGES_MID_MOVE || !game.is_mid_move(&position) {
                        let (chance, rules) = (chance as f32, rules as u32);
                        self.samples.push(Sample { position, chance, rules });
                    }
                };
                let games: Vec<Playing> = read(&file.path)?;
                let is_legal =
                    games.iter().all(|playing| playing.label(game, labelling, &mut add).is_some());
                ensure!(is_legal, "{} holds an illegal game", file.path.display());
            }
            self.loaded.push((round, self.samples.len() - before));
        }
        Ok(())
    }

    /// Writes the round's network, and describes it.
    fn train(&mut self, round: u32) -> Result<String> {
        self.load(round)?;
        let (id, added) = (T::Game::INFO.id, self.loaded[self.loaded.len() - 1].1);
        ensure!(added > 0, "every game of round {round} ended within its random opening");
        let start = self.course.player(round).map(|path| T::NETWORK.read(id, &path)).transpose()?;
        let lessons = Lessons::<T> { games: &self.games, samples: &self.samples };
        let draws = added * self.course.recipe.passes as usize;
        let mut random = self.random(!u64::from(round));
        let (weights, error) = on_cpu!(self.workshop.settings.cpu, |cpu| cpu.run(
            #[inline(always)]
            || lessons.train(cpu, start.as_deref(), draws, &mut random)
        ));
        whole_file::write(&self.course.network(round), &[&T::NETWORK.encode(id, &weights)])?;
        let held = self.samples.len();
        Ok(format!("round {round}: {added} new positions of {held}, square error {error:.5}"))
    }
}
