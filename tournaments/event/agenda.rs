//! The games of a round that this run still has to play.

use anyhow::Result;
use ludus::shard::Shard;
use serde::{Deserialize, Serialize};

use super::book::Book;
use super::ledger::Ledger;
use super::round::{Round, Slot, partner};
use crate::openings::Opening;
use crate::player::Limit;
use crate::tuning::Values;

/// A game that is to be played.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Fixture {
    pub id: u64,
    pub contest: usize,
    pub round: usize,
    pub engines: [usize; 2],
    pub opening: Opening,
    pub limit: Limit,
    /// In a tuning, the options of p1 and p2.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub values: Option<[Values; 2]>,
}

pub struct Agenda<'a> {
    round: &'a Round,
    slots: Box<dyn Iterator<Item = Slot> + Send + 'a>,
    book: Book<'a>,
    /// Each round goes on in the book from where the one before stopped.
    first_opening: u64,
    limit: Limit,
    last_id: u64,
    /// In a tuning, each engine's options in the latest pair.
    values: Option<[Values; 2]>,
}

impl<'a> Agenda<'a> {
    /// The agenda of the last of `rounds`.
    pub fn new(rounds: &'a [Round], shard: Shard, book: Book<'a>, ledger: &Ledger) -> Agenda<'a> {
        let (round, earlier) = rounds.split_last().expect("an unfinished plan has a round");
        let usual = ledger.definition.contests[round.contest].limit;
        let playoff = ledger.definition.playoff.filter(|_| round.is_playoff);
        Agenda {
            round,
            slots: Box::new(round.slots().filter(move |slot| shard.has(slot.pair))),
            book,
            first_opening: earlier.iter().map(|round| round.games.div_ceil(2)).sum(),
            limit: playoff.map_or(usual, |playoff| playoff.limit_after(usual)),
            last_id: 0,
            values: None,
        }
    }

    /// After an SPRT's verdict, only games that complete a pair are given out.
    pub fn next(&mut self, ledger: &Ledger) -> Result<Option<Fixture>> {
        let is_open = !ledger.is_decided();
        let is_begun = |id| id == self.last_id || ledger.has(id);
        let is_wanted = |id| !ledger.has(id) && (is_open || is_begun(partner(id)));
        let Some(slot) = self.slots.find(|slot| is_wanted(slot.id)) else { return Ok(None) };
        // Other pairs may move the estimates between the two games of this one.
        if partner(slot.id) != self.last_id {
            self.values = ledger.spsa.as_ref().map(|spsa| spsa.sides(slot.pair));
        }
        self.last_id = slot.id;
        Ok(Some(Fixture {
            id: slot.id,
            contest: self.round.contest,
            round: self.round.index,
            engines: slot.engines,
            opening: self.book.opening(self.first_opening + slot.opening)?,
            limit: self.limit,
            values: self.values.as_ref().map(|sides| slot.engines.map(|side| sides[side].clone())),
        }))
    }
}
