//! Learning from an engine's own games: networks, and the weights of hand evaluations.

mod climb;
mod fit;
mod model;
mod regression;
mod selfplay;
mod training;

pub use climb::{Course, Workshop, climb};
pub use fit::{Plan, fit};

fn logistic(logit: f64) -> f64 {
    // Unlike the system's, this exponential is the same on every machine.
    1.0 / (1.0 + libm::exp(-logit))
}
