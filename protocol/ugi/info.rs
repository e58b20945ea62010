//! An engine's report on its search.

use std::fmt::{self, Display};

use crate::protocol::split_word;
use crate::score::StatedScore;

/// The fields of an `info` line. An engine may give any of them.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Info<'a> {
    /// The depth, in plies.
    pub depth: Option<u32>,
    /// The rank of this line among several, from 1.
    pub multipv: Option<u32>,
    /// The score for the side to move.
    pub score: Option<StatedScore>,
    /// The nodes searched.
    pub nodes: Option<u64>,
    /// The nodes searched each second.
    pub nps: Option<u64>,
    /// The milliseconds spent.
    pub time: Option<u64>,
    /// The expected moves, as a list.
    pub pv: Option<&'a str>,
    /// Free text, which takes the rest of the line.
    pub string: Option<&'a str>,
}

impl<'a> Info<'a> {
    /// Reads what follows the word `info`, and passes over whatever it does not know.
    pub fn parse(mut text: &'a str) -> Info<'a> {
        let mut info = Info::default();
        while !text.is_empty() {
            let (word, rest) = split_word(text);
            let value = split_word(rest).0;
            match word {
                "depth" => info.depth = value.parse().ok(),
                "multipv" => info.multipv = value.parse().ok(),
                "cp" => info.score = value.parse().ok().map(StatedScore::Centi),
                "mate" => info.score = value.parse().ok().map(StatedScore::Mate),
                "nodes" => info.nodes = value.parse().ok(),
                "nps" => info.nps = value.parse().ok(),
                "time" => info.time = value.parse().ok(),
                "pv" => return Info { pv: Some(rest), ..info },
                "string" => return Info { string: Some(rest), ..info },
                _ => {}
            }
            text = rest;
        }
        info
    }
}

impl Display for Info<'_> {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        fn field(
            out: &mut fmt::Formatter<'_>,
            name: &str,
            value: Option<impl Display>,
        ) -> fmt::Result {
            value.map_or(Ok(()), |value| write!(out, " {name} {value}"))
        }
        out.write_str("info")?;
        field(out, "depth", self.depth)?;
        field(out, "multipv", self.multipv)?;
        field(out, "score", self.score)?;
        field(out, "nodes", self.nodes)?;
        field(out, "nps", self.nps)?;
        field(out, "time", self.time)?;
        field(out, "pv", self.pv)?;
        field(out, "string", self.string)
    }
}
