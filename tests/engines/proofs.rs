//! `prove` and `verify` in Amazons.

use std::fs;
use std::io::{Read, Write};
use std::path::Path;

use flate2::Compression;
use flate2::read::DeflateDecoder;
use flate2::write::DeflateEncoder;
use serde::{Deserialize, Serialize};

use crate::process::{command, failure, run};

const HEADER_BYTES: usize = 20;
/// Small parts, so that even this board's proof is divided.
const DIVIDED: &str = "-o Size=4x6 --part-nodes 2000 -o Threads=1";

/// The mover's amazons, its rival's, the empty squares and the spare moves.
type Position = (u128, u128, u128, i32);

/// The format, as `bots/amazons/proof/file.rs` gives it.
#[derive(Clone, Serialize, Deserialize)]
enum Record {
    Part(Position, Vec<u8>),
    Split(Position),
    Note(Position, Vec<[u8; 3]>, bool),
}

fn records(bytes: &[u8]) -> Vec<Record> {
    let mut rest = &bytes[HEADER_BYTES..];
    let next = || {
        let length = u32::from_le_bytes(*rest.first_chunk()?) as usize;
        Some(postcard::from_bytes(&rest.split_off(..12 + length)?[12..]).unwrap())
    };
    std::iter::from_fn(next).collect()
}

/// A file with right checksums, whatever its records claim.
fn forged(bytes: &[u8], records: &[Record]) -> Vec<u8> {
    let mut file = bytes[..HEADER_BYTES].to_vec();
    for body in records.iter().map(|record| postcard::to_stdvec(record).unwrap()) {
        let length = body.len() as u32;
        file.extend([length, !length, crc32fast::hash(&body)].map(u32::to_le_bytes).concat());
        file.extend(body);
    }
    file
}

fn words<'a>(tool: &'a str, file: &'a Path, flags: &'a str) -> Vec<&'a str> {
    [tool, file.to_str().unwrap()].into_iter().chain(flags.split_whitespace()).collect()
}

fn last_line(tool: &str, file: &Path, flags: &str) -> String {
    let output = run("amazons", &words(tool, file, flags), b"");
    assert!(output.status.success(), "{output:?}");
    String::from_utf8(output.stdout).unwrap().lines().last().unwrap().to_owned()
}

fn prove_and_verify(file: &Path, flags: &str) -> String {
    let verdict = last_line("prove", file, flags);
    assert_eq!(last_line("verify", file, "-o Threads=2"), verdict);
    verdict
}

fn assert_values(values: &[(&str, &str)]) {
    let folder = tempfile::tempdir().unwrap();
    for (size, value) in values {
        let flags = format!("-o Size={size} -o Hash=64 -o Threads=2");
        let verdict = prove_and_verify(&folder.path().join(size), &flags);
        assert!(verdict.starts_with(&format!("{size} is a {value} for White")), "{verdict}");
    }
}

#[test]
fn small_boards_have_their_published_values() {
    assert_values(&[("4x4", "loss"), ("5x4", "win"), ("4x6", "win"), ("5x5", "win")]);
}

#[test]
#[ignore = "needs a release build; .ci/run has one"]
fn white_loses_on_4x5() {
    assert_values(&[("4x5", "loss")]);
}

#[test]
#[ignore = "needs a release build; .ci/run has one"]
fn the_solvers_networks_do_not_depend_on_the_threads() {
    let folder = tempfile::tempdir().unwrap();
    let [alone, together] = [1, 2].map(|threads| {
        let file = folder.path().join(threads.to_string());
        let flags = format!("--rounds 1 --games 3 -o Threads={threads}");
        assert!(run("amazons", &words("fit-solver", &file, &flags), b"").status.success());
        fs::read(file).unwrap()
    });
    assert!(alone == together);
    assert_eq!(alone.len(), include_bytes!("../../bots/amazons/solver/networks.bin").len());
}

#[test]
fn a_named_first_move_is_the_one_that_is_proven() {
    let folder = tempfile::tempdir().unwrap();
    let verdict = prove_and_verify(&folder.path().join("p"), "-o Size=5x5 --first b1-b3/d3");
    assert_eq!(verdict, "5x5 is a win for White, by b1-b3/d3");
}

#[test]
fn a_damaged_or_wrong_proof_is_refused() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("proof");
    assert!(prove_and_verify(&file, DIVIDED).contains("win"));
    let good = fs::read(&file).unwrap();
    let refusal = |bytes: &[u8]| {
        fs::write(&file, bytes).unwrap();
        failure("amazons", &words("verify", &file, ""), "")
    };
    for at in (0..HEADER_BYTES + 12).chain((0..good.len()).step_by(good.len() / 8)) {
        let mut bytes = good.clone();
        bytes[at] ^= 4;
        refusal(&bytes);
    }
    assert!(refusal(&good[..good.len() - 1]).contains("cut short"));
    assert!(refusal(b"4x6 is a win").contains("not a proof"));

    let all = records(&good);
    assert!(refusal(&forged(&good, &all[..all.len() - 1])).contains("unfinished"));
    let Record::Note(start, ..) = all[0] else { panic!("the start is too large for a part") };
    let added = |record| refusal(&forged(&good, &[&all[..], &[record]].concat()));
    assert!(added(Record::Split(start)).contains("moves have an answer"));
    assert!(added(Record::Split((start.0, start.0, 0, 0))).contains("not on the board"));

    let parts = all.iter().filter_map(|record| match record {
        Record::Part(position, answers) => Some((*position, answers)),
        _ => None,
    });
    let mut parts: Vec<_> = parts.collect();
    parts.sort_by_key(|(_, answers)| std::cmp::Reverse(answers.len()));
    // Some part rests on another, and so fails by itself.
    assert!(parts.iter().any(|&(position, answers)| {
        refusal(&forged(&good, &[Record::Part(position, answers.clone())])).contains("cites")
    }));

    let (position, deflated) = parts[0];
    let mut answers = Vec::new();
    DeflateDecoder::new(&deflated[..]).read_to_end(&mut answers).unwrap();
    let part = |position, answers: &[u8]| {
        let mut encoder = DeflateEncoder::new(Vec::new(), Compression::fast());
        encoder.write_all(answers).unwrap();
        Record::Part(position, encoder.finish().unwrap())
    };
    assert!(added(part(start, &answers)).contains("illegal"));
    assert!(added(part(position, &answers[..answers.len() - 1])).contains("no answer"));
    assert!(added(part(position, &[&answers[..], &[0]].concat())).contains("answers to no move"));
}

#[test]
fn a_proof_goes_on_after_a_kill_or_a_torn_write() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("proof");
    let mut child = command("amazons", &words("prove", &file, DIVIDED)).spawn().unwrap();
    while file.metadata().map_or(0, |it| it.len()) < 3000 && child.try_wait().unwrap().is_none() {
        std::thread::sleep(std::time::Duration::from_millis(1));
    }
    child.kill().and_then(|()| child.wait()).unwrap();
    assert!(prove_and_verify(&file, DIVIDED).contains("win"));

    let whole = fs::read(&file).unwrap();
    let kept = forged(&whole, &records(&whole)[..20]).len();
    fs::write(&file, &whole[..kept + 13]).unwrap();
    let output = run("amazons", &words("prove", &file, DIVIDED), b"");
    assert!(String::from_utf8(output.stderr).unwrap().contains("cut short, and is done again"));
    assert!(fs::read(&file).unwrap().starts_with(&whole[..kept]));
    assert!(last_line("verify", &file, "").contains("win"));
}

#[test]
fn prove_names_what_it_cannot_do_and_overwrites_nothing() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("proof");
    let refusal = |flags| failure("amazons", &words("prove", &file, flags), "");
    assert!(refusal("").contains("up to 49 squares"));
    assert!(refusal("-o Size=4 --first a1-a2/a3").contains("not a legal first move"));
    assert!(!file.exists());
    last_line("prove", &file, "-o Size=4");
    assert!(refusal("-o Size=5").contains("it needs -o Size=4x4"));
    fs::write(&file, "my notes").unwrap();
    assert!(refusal("-o Size=4").contains("not a proof"));
    assert_eq!(fs::read_to_string(&file).unwrap(), "my notes");
}

#[test]
#[cfg(unix)]
fn parts_come_from_other_machines_even_if_some_are_lost() {
    use std::os::unix::fs::PermissionsExt;

    let folder = tempfile::tempdir().unwrap();
    let [file, srun] = ["proof", "srun"].map(|name| folder.path().join(name));
    let with_slurm = |script: &str| {
        let text = format!("#!/bin/sh\nwhile [ $# -gt 4 ]; do shift; done\n{script}");
        fs::write(&srun, text).unwrap();
        fs::set_permissions(&srun, PermissionsExt::from_mode(0o755)).unwrap();
        let path = format!("{}:{}", folder.path().display(), std::env::var("PATH").unwrap());
        let flags = "-o Size=4x6 --part-nodes 10000 --slurm=--mem=1G --jobs 2";
        let output = command("amazons", &words("prove", &file, flags)).env("PATH", path).output();
        String::from_utf8(output.unwrap().stderr).unwrap()
    };
    assert!(with_slurm("exit 1").contains("error: no worker returned a part"));
    assert!(with_slurm("printf Welcome; \"$@\" | head -n 9").contains("sent out again"));
    assert!(last_line("verify", &file, "").contains("win"));
}
