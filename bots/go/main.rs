//! The Go engine: the shared tree search, guided by a convolutional network.

mod cache;
mod evaluator;
mod guide;
mod inputs;
mod labels;
mod ladders;
mod life;
mod network;

use std::fs::File;
use std::io;
use std::path::Path;
use std::process::ExitCode;

use anyhow::Context;
use ludus::cpu::CpuPath;
use ludus::games::go::Go;
use ludus::limits::Limits;
use ludus::network::NetworkError;
use ludus::options::OptionSpec;
use ludus::protocol::engine::SHOW_OWNERSHIP;
use ludus::record::Record;
use ludus::search::mcts::{Mcts, Trail};
use ludus::search::{Choice, Control, Opinion, Report, Searcher, Settings};
use ludus::solve::{Effort, Tool};

use cache::Cache;
use evaluator::Evaluator;
use guide::NetworkGuide;
use inputs::{Situation, Symmetry};
use network::{Instructions, Network, Workspace};

const BUILT_IN_NETWORK: &[u8] = include_bytes!("network.bin.gz");

fn built_in_network() -> Network {
    Network::read(BUILT_IN_NETWORK).expect("the built-in network is sound")
}

struct GoBot {
    search: Mcts<NetworkGuide>,
    settings: Option<Settings>,
    is_built_in: bool,
    /// The rules under which the tree grew. GTP may change the komi in the middle of a game.
    rules: Option<Go>,
}

impl Searcher for GoBot {
    type Game = Go;

    const OPTIONS: &[OptionSpec] = &[SHOW_OWNERSHIP];
    const HASH: &str = "128";
    const HAS_NETWORK: bool = true;
    const TOOLS: &[&str] = &["label"];

    fn bench_limits(&self) -> Limits {
        self.search.bench_limits()
    }

    fn configure(&mut self, settings: &Settings) -> io::Result<()> {
        let (total, for_cache) = (settings.hash_megabytes, settings.hash_megabytes / 4);
        let is_resized = self.settings.is_none_or(|earlier| earlier.hash_megabytes != total);
        let cache = is_resized.then(|| Cache::new(for_cache << 20)).transpose()?;
        self.search.configure(&Settings { hash_megabytes: total - for_cache, ..*settings })?;
        let guide = &mut self.search.guide;
        if let Some(cache) = cache {
            guide.cache = cache;
        }
        let is_portable = matches!(settings.cpu, CpuPath::Portable);
        guide.evaluator.instructions =
            if is_portable { Instructions::Portable } else { Instructions::detect() };
        self.settings = Some(*settings);
        Ok(())
    }

    fn load_network(&mut self, file: Option<&Path>) -> Result<(), NetworkError> {
        let read = |path| {
            Network::read(File::open(path)?).map_err(|cause| io::Error::other(format!("{cause:#}")))
        };
        self.search.guide.evaluator.network = match file {
            Some(path) => read(path).map_err(|fault| NetworkError::new(path, fault))?,
            None if self.is_built_in => return Ok(()),
            None => built_in_network(),
        };
        self.is_built_in = file.is_none();
        self.new_game();
        Ok(())
    }

    fn new_game(&mut self) {
        self.search.new_game();
        self.search.guide.cache.forget_all();
    }

    fn search(
        &mut self,
        record: &Record<Go>,
        control: &Control,
        report: &mut dyn FnMut(&Report),
    ) -> Choice {
        if self.rules.replace(*record.game()) != Some(*record.game()) {
            self.new_game();
        }
        self.search.search(record, control, report)
    }

    fn opinion(&mut self, record: &Record<Go>, symmetry: u8, optimism: f32) -> Option<Opinion> {
        let (go, trail, evaluator) =
            (record.game(), Trail::new(record), &self.search.guide.evaluator);
        let query = evaluator.query(go, &trail, &Situation::of(go, &trail), Symmetry(symmetry));
        let answers = evaluator.answers(go, &mut Workspace::default(), &[&query]);
        Some(evaluator.opinion(go, &query, &answers[0], optimism))
    }

    fn run_tool(&mut self, go: &Go, tool: Tool, _: &Effort) -> anyhow::Result<String> {
        let Tool::Label { file, games, brawling_percent } = tool else {
            unreachable!("labels are the only tool")
        };
        let seed = self.settings.unwrap_or_default().seed;
        let plan = labels::Plan { size: go.size(), games, brawling_percent, seed };
        let count = labels::write(&self.search.guide.evaluator, plan, file)
            .with_context(|| format!("cannot write {}", file.display()))?;
        Ok(format!("wrote {count} positions"))
    }
}

fn main() -> ExitCode {
    let evaluator = Evaluator { network: built_in_network(), instructions: Instructions::Portable };
    let search = Mcts::new(NetworkGuide { evaluator, cache: Cache::default() });
    ludus::protocol::engine::main(GoBot { search, settings: None, is_built_in: true, rules: None })
}
