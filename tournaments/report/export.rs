//! Results for other programs: CSV, and records of the games.

use std::fs::{self, File};
use std::io::{BufWriter, Write};
use std::path::Path;

use anyhow::{Context, Result};
use ludus::records::{self, GameRecord, Tags};

use super::summary::{Standing, Summary};
use crate::event::{EventReader, StoredGame, say};
use crate::player::Reason;

/// Keeps a spreadsheet from running a user's text as a formula.
fn text(cell: &str) -> String {
    let is_formula = cell.trim_start().starts_with(['=', '+', '-', '@']);
    format!("{}{cell}", if is_formula { "'" } else { "" })
}

fn write_csv<const N: usize>(
    out: &mut dyn Write,
    header: &str,
    mut rows: impl Iterator<Item = Result<[String; N]>>,
) -> Result<()> {
    // Taking the cause out of the CSV error lets a closed pipe be recognised as one.
    let cause = |error: csv::Error| match error.into_kind() {
        csv::ErrorKind::Io(error) => anyhow::Error::from(error),
        kind => anyhow::anyhow!("{kind:?}"),
    };
    let mut csv = csv::Writer::from_writer(out);
    csv.write_record(header.split(',')).map_err(cause)?;
    rows.try_for_each(|row| csv.write_record(row?).map_err(cause))?;
    Ok(csv.flush()?)
}

pub fn write_standings(summary: &Summary, out: &mut dyn Write) -> Result<()> {
    const HEADER: &str = "game,rank,name,team,points,games,wins,draws,losses,forfeits,\
                          buchholz,territory,playoff,elo,elo_err,group";
    let number = |number: Option<f64>| number.map(|it| it.to_string()).unwrap_or_default();
    let tenths = |number: Option<f64>| number.map(|it| format!("{it:.1}")).unwrap_or_default();
    let row = |game: &str, row: &Standing| {
        [
            text(game),
            row.rank.to_string(),
            text(&row.name),
            text(&row.team),
            row.points.to_string(),
            row.games.to_string(),
            row.score.wins.to_string(),
            row.score.draws.to_string(),
            row.score.losses.to_string(),
            row.forfeits.to_string(),
            number(row.buchholz),
            number(row.territory),
            number(row.playoff),
            tenths(row.rating.map(|rating| rating.elo)),
            tenths(row.rating.map(|rating| rating.elo_err)),
            number(row.rating.map(|rating| rating.group as f64)),
        ]
    };
    let rows = summary.contests.iter().flat_map(|contest| {
        contest.standings.iter().map(|standing| Ok(row(&contest.game, standing)))
    });
    write_csv(out, HEADER, rows)
}

pub fn write_games(event: &EventReader, out: &mut dyn Write) -> Result<()> {
    let row = |game: StoredGame| {
        [
            game.id.to_string(),
            text(&game.game),
            (game.round + 1).to_string(),
            text(&game.p1),
            text(&game.p2),
            game.result.name().to_owned(),
            game.reason.name().to_owned(),
            text(&game.start.unwrap_or_default()),
            text(&game.moves.join(" ")),
        ]
    };
    let rows = event.games().map(|game| game.map(row));
    write_csv(out, "id,game,round,p1,p2,result,reason,start,moves", rows)
}

/// Writes one file for each contest that our own rules refereed.
pub fn write_records(event: &EventReader, folder: &Path) -> Result<()> {
    fs::create_dir_all(folder).with_context(|| format!("cannot create {}", folder.display()))?;
    let contests = &event.ledger.definition.contests;
    let mut files = Vec::new();
    for (index, contest) in contests.iter().enumerate() {
        let game = &contest.game;
        if contest.referee.is_some() {
            say(&format!("warning: {game} has no record format here; --games-csv has its moves"));
            files.push(None);
            continue;
        }
        let is_only = contests.iter().filter(|other| other.game == *game).count() == 1;
        let stem = if is_only { game.clone() } else { format!("{game}-{}", index + 1) };
        let extension = records::extension(ludus::games::find(game)?.info());
        let path = folder.join(stem).with_extension(extension);
        let file =
            File::create(&path).with_context(|| format!("cannot write {}", path.display()))?;
        files.push(Some(BufWriter::new(file)));
    }
    let failure = || format!("cannot write in {}", folder.display());
    for game in event.games() {
        let game = game?;
        if let (Some(file), Some(record)) = (&mut files[game.contest], event.record(&game)?) {
            file.write_all(record.text().as_bytes()).with_context(failure)?;
        }
    }
    files.iter_mut().flatten().try_for_each(Write::flush).with_context(failure)
}

impl EventReader {
    /// The game with its players and result, unless a referee engine knew its rules.
    pub fn record(&self, game: &StoredGame) -> Result<Option<GameRecord>> {
        let Some(referee) = self.replay(game)? else { return Ok(None) };
        let mut record = GameRecord::new(referee);
        let counted = game.tally.filter(|_| game.reason == Reason::Rules);
        record.tags = Tags {
            players: [game.p1.clone(), game.p2.clone()],
            event: self.ledger.definition.name.clone(),
            round: format!("{}.{}", game.round + 1, game.number()),
            outcome: Some(game.result),
            reason: game.reason.name().to_owned(),
            margin: counted.map(|[p1, p2]| (p1 - p2).abs()),
            ..Tags::default()
        };
        if !game.detail.is_empty() {
            record.comments.insert(game.moves.len(), game.detail.clone());
        }
        Ok(Some(record))
    }
}
