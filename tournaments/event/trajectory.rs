//! A tuning's estimates after each pair, as a table to plot. Nothing reads it back.

use std::fs::File;
use std::path::Path;

use anyhow::{Context, Result};

use super::ledger::Ledger;
use crate::tuning::Spsa;

const TRAJECTORY_FILE: &str = "trajectory.csv";

pub struct Trajectory {
    table: csv::Writer<File>,
    /// As of the last row.
    spsa: Spsa,
}

impl Trajectory {
    /// If the event is a tuning, writes its table anew, so that no kill can leave a gap in it.
    pub fn begin(folder: &Path, ledger: &Ledger) -> Result<Option<Trajectory>> {
        let Some(spsa) = ledger.definition.spsa() else { return Ok(None) };
        let path = folder.join(TRAJECTORY_FILE);
        let table = csv::Writer::from_path(&path);
        let mut table = table.with_context(|| format!("cannot write {}", path.display()))?;
        table.write_record(["games"].into_iter().chain(spsa.names()))?;
        let mut trajectory = Trajectory { table, spsa };
        trajectory.write_row()?;
        trajectory.catch_up(ledger)?;
        Ok(Some(trajectory))
    }

    pub fn catch_up(&mut self, ledger: &Ledger) -> Result<()> {
        while let Some(half_points) = ledger.match_pair(self.spsa.pairs) {
            self.spsa.add(half_points);
            self.write_row()?;
        }
        self.table.flush().with_context(|| format!("cannot write {TRAJECTORY_FILE}"))
    }

    fn write_row(&mut self) -> Result<()> {
        let estimates = self.spsa.estimates.iter().map(|estimate| format!("{estimate:.3}"));
        let row = [(2 * self.spsa.pairs).to_string()].into_iter().chain(estimates);
        self.table.write_record(row).with_context(|| format!("cannot write {TRAJECTORY_FILE}"))
    }
}
