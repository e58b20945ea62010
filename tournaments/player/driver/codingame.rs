//! Hosting a bot written for `CodinGame`'s Ultimate Tic-Tac-Toe.

use ludus::referee::Referee;

use super::{Thought, Turn};
use crate::player::EngineConfig;
use crate::player::fault::Fault;
use crate::player::process::Process;

pub enum CodinGameDriver {}

impl CodinGameDriver {
    pub fn new(_: &EngineConfig, _: &dyn Referee) -> Result<CodinGameDriver, Fault> {
        Err(Fault::Unsupported("be hosted by CodinGame's protocol yet"))
    }

    pub fn try_out(&self, _: &mut Process, _: &dyn Referee) -> Result<(), Fault> {
        match *self {}
    }

    pub fn search(&mut self, _: &mut Process, _: &Turn) -> Result<Thought, Fault> {
        match *self {}
    }
}
