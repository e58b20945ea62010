//! Learning from an engine's own games: networks, and the weights of hand evaluations.

mod adam;
mod chart;
mod dataset;
mod export;
mod fit;
mod folder;
mod games_file;
mod head;
mod jobs;
mod labels;
mod policy;
mod progress;
mod regression;
mod remote;
mod run;
mod selfplay;
mod stored;
mod summary;
mod trainer;
mod value;

pub use fit::{FitArgs, fit};
pub use progress::{Progress, Timer};
pub use remote::{WorkerArgs, run_worker};
pub use run::{Environment, TrainingRun, learn};
