//! A run's positions and labels as `NumPy` arrays. Each array takes a pass over the games, so
//! memory does not grow with them.

use std::io::{BufWriter, Write};
use std::path::Path;

use anyhow::{Context, Result, ensure};
use zip::ZipWriter;
use zip::write::SimpleFileOptions;

use super::dataset::{Dataset, inputs_of, is_held_out};
use super::folder::Folder;
use super::games_file::GamesFile;
use super::jobs::game_of;
use super::labels::Labelled;
use crate::eval::{Encoder, Inputs, Position};
use crate::files::write_whole_with;
use crate::game::{Dialect, Move, Notation, Step};

/// A position, and where it comes from.
struct Row<'a, E: Encoder> {
    labelled: Labelled<'a, Position<E::Game>>,
    game: &'a E::Game,
    rules: usize,
    /// The game's place in the export.
    number: u32,
    is_held_out: bool,
}

impl<E: Encoder> Row<'_, E> {
    fn inputs(&self) -> Inputs {
        inputs_of::<E>(self.game, self.labelled.position)
    }

    fn position_text(&self) -> String {
        self.game.position_text(self.labelled.before, Dialect::Standard)
    }

    fn move_text(&self) -> String {
        let steps: Move = self.labelled.steps.iter().copied().map(Step).collect();
        self.game.move_text(self.labelled.before, &steps, Dialect::Standard)
    }
}

fn for_each_row<E: Encoder>(
    dataset: &Dataset<E>,
    visit: &mut dyn FnMut(&Row<E>) -> Result<()>,
) -> Result<()> {
    let mut number = 0;
    for file in dataset.files {
        for (place, played) in file.read()?.iter().enumerate() {
            let (game, rules, is_held_out) =
                (&dataset.games[file.rules], file.rules, is_held_out(place));
            let mut outcome = Ok(());
            let labelled = dataset.label(file, played, |labelled| {
                if outcome.is_ok() {
                    outcome = visit(&Row { labelled, game, rules, number, is_held_out });
                }
            });
            labelled.with_context(|| file.damage()).and(outcome)?;
            number += 1;
        }
    }
    Ok(())
}

/// The start of a file of the `.npy` format, version 1.0, which pads it to a multiple of 64 bytes.
fn npy_header(kind: &str, rows: usize, columns: Option<usize>) -> Vec<u8> {
    let columns = columns.map(|it| it.to_string()).unwrap_or_default();
    let fields =
        format!("{{'descr': '{kind}', 'fortran_order': False, 'shape': ({rows},{columns})}}");
    [b"\x93NUMPY\x01\x00\x76\x00", format!("{fields:117}\n").as_bytes()].concat()
}

/// The self-play files that a folder has, up to the first round that has none.
fn existing_files(folder: &Folder) -> Result<Vec<GamesFile>> {
    let mut files = Vec::new();
    for round in 1.. {
        let before = files.len();
        files.extend(folder.self_play_files(round)?.into_iter().filter(|it| it.path.exists()));
        if files.len() == before && !folder.network(round).exists() {
            break;
        }
    }
    Ok(files)
}

/// Writes the file, and gives the number of positions.
pub fn write<E: Encoder>(folder: &Folder, path: &Path) -> Result<usize> {
    type Column<'a, E> = (&'a str, &'a str, Option<usize>, &'a dyn Fn(&Row<E>) -> Vec<u8>);
    let (heading, shape) = (&folder.heading, E::SHAPE);
    ensure!(
        heading.game == E::Game::INFO.id,
        "{} holds games of {}",
        folder.path.display(),
        heading.game
    );
    let games: Vec<_> = heading.rule_sets.iter().map(game_of).collect::<Result<_>>()?;
    let files = existing_files(folder)?;
    let dataset =
        Dataset::<E> { games: &games, labelling: heading.recipe.labelling, files: &files };
    let (mut rows, mut position_bytes, mut move_bytes) = (0, 1, 1);
    for_each_row(&dataset, &mut |row| {
        rows += 1;
        position_bytes = position_bytes.max(row.position_text().len());
        move_bytes = move_bytes.max(row.move_text().len());
        Ok(())
    })?;
    ensure!(rows > 0, "{} holds no whole file of games yet", folder.path.display());

    let padded = |text: String, length: usize| {
        let mut bytes = text.into_bytes();
        bytes.resize(length, 0);
        bytes
    };
    let columns: [Column<E>; 10] = [
        ("position", &format!("|S{position_bytes}"), None, &|row| {
            padded(row.position_text(), position_bytes)
        }),
        ("move", &format!("|S{move_bytes}"), None, &|row| padded(row.move_text(), move_bytes)),
        ("steps_made", "|u1", None, &|row| vec![row.labelled.made as u8]),
        ("chance", "<f4", None, &|row| (row.labelled.chance as f32).to_le_bytes().into()),
        ("game", "<u4", None, &|row| row.number.to_le_bytes().into()),
        ("rules", "<u4", None, &|row| (row.rules as u32).to_le_bytes().into()),
        ("held_out", "|b1", None, &|row| vec![row.is_held_out.into()]),
        ("flags", "<u8", Some(shape.words), &|row| {
            row.inputs().words[..shape.words].iter().flat_map(|it| it.to_le_bytes()).collect()
        }),
        ("amounts", "<i2", Some(shape.amounts), &|row| {
            row.inputs().amounts[..shape.amounts].iter().flat_map(|it| it.to_le_bytes()).collect()
        }),
        ("head", "<u4", None, &|row| (row.inputs().head as u32).to_le_bytes().into()),
    ];
    write_whole_with(path, |out| {
        let mut archive = ZipWriter::new_stream(out);
        for (name, kind, width, bytes) in columns {
            archive
                .start_file(format!("{name}.npy"), SimpleFileOptions::default().large_file(true))?;
            let mut array = BufWriter::new(&mut archive);
            array.write_all(&npy_header(kind, rows, width))?;
            for_each_row(&dataset, &mut |row| Ok(array.write_all(&bytes(row))?))?;
            array.flush()?;
        }
        Ok(archive.finish().map(drop)?)
    })?;
    Ok(rows)
}
