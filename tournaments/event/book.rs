//! The opening of each pair of games.

use std::path::Path;

use anyhow::Result;

use super::definition::Contest;
use crate::openings::{Opening, Varied};
use crate::player::{Arbiter, Cancel};

/// An endless list of openings, which begins again when it has no new one.
pub enum Book<'a> {
    Listed(&'a [Opening]),
    /// Openings are asked for nearly in order, so only the latest is kept.
    Seeded {
        seed: u64,
        arbiter: Box<Arbiter>,
        varied: Box<Varied>,
        drawn: u64,
        latest: Opening,
    },
}

impl<'a> Book<'a> {
    pub fn new(
        listed: &'a [Opening],
        seed: u64,
        contest: &Contest,
        base: &Path,
        cancel: &Cancel,
    ) -> Result<Book<'a>> {
        if !listed.is_empty() {
            return Ok(Book::Listed(listed));
        }
        let arbiter = Box::new(Arbiter::start(&contest.rules(base), cancel)?);
        let varied = Box::new(Varied::new(seed));
        Ok(Book::Seeded { seed, arbiter, varied, drawn: 0, latest: Opening::default() })
    }

    pub fn opening(&mut self, index: u64) -> Result<Opening> {
        match self {
            Book::Listed(listed) => Ok(listed[(index % listed.len() as u64) as usize].clone()),
            Book::Seeded { seed, arbiter, varied, drawn, latest } => {
                if index + 1 < *drawn {
                    (**varied, *drawn) = (Varied::new(*seed), 0);
                }
                while *drawn <= index {
                    *latest = if let Some(opening) = varied.next(arbiter)? {
                        opening
                    } else {
                        **varied = Varied::new(*seed);
                        varied.next(arbiter)?.unwrap_or_default()
                    };
                    *drawn += 1;
                }
                Ok(latest.clone())
            }
        }
    }
}
