//! The harness's own CPU time for each ply, beside that of a loop that only writes and reads.
//!
//! Run it with `cargo build --release --example mock-engine && cargo bench --bench overhead`.

mod scratch;

use std::io::{BufRead, BufReader, Write};
use std::process::{Command, Stdio};
use std::time::Duration;

use nix::sys::wait::{Id, WaitPidFlag, waitid};
use nix::time::{ClockId, clock_getcpuclockid};
use nix::unistd::Pid;
use scratch::{Scratch, mock_path, moves};
use serde_json::Value;

const ROUNDS: usize = 5;
const MATCH: &str = "match wari --games 4000 --max-moves 44 --nodes 1 --concurrency 1 --out out \
    --engine './mock wari' --engine './mock wari --seed 1'";

/// The CPU time of all the harness's threads, without its engines', and the games played.
fn harness() -> (Duration, Vec<Value>) {
    let scratch = Scratch::new();
    let mut child =
        scratch.command(MATCH).stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap();
    let pid = Pid::from_raw(child.id() as i32);
    // The process's clock can be read until it has been reaped.
    waitid(Id::Pid(pid), WaitPidFlag::WEXITED | WaitPidFlag::WNOWAIT).unwrap();
    let time = clock_getcpuclockid(pid).unwrap().now().unwrap();
    assert!(child.wait().unwrap().success());
    (time.into(), scratch.games())
}

/// Each request of these games, with the side that it goes to.
fn requests(games: &[Value]) -> Vec<(usize, String)> {
    let of_game = |game: &Value| {
        let (moves, opening) = (moves(game), game["opening"].as_u64().unwrap() as usize);
        let request =
            |ply| format!("position startpos moves {}\ngo nodes 1\n", moves[..ply].join(" "));
        (opening..moves.len()).map(|ply| (ply % 2, request(ply))).collect::<Vec<_>>()
    };
    games.iter().flat_map(of_game).collect()
}

/// The CPU time of one blocking write and one blocking read for each ready-made request.
fn bare_loop(requests: &[(usize, String)]) -> Duration {
    let mut engines = [(); 2].map(|()| {
        let mut command = Command::new(mock_path());
        command.arg("wari").stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap()
    });
    let mut pipes = engines.each_mut().map(|engine| {
        let mut input = engine.stdin.take().unwrap();
        input.write_all(b"ugi\n").unwrap();
        (input, BufReader::new(engine.stdout.take().unwrap()))
    });
    let now = || Duration::from(ClockId::CLOCK_PROCESS_CPUTIME_ID.now().unwrap());
    let (start, mut line) = (now(), String::new());
    for (side, request) in requests {
        let (input, output) = &mut pipes[*side];
        input.write_all(request.as_bytes()).unwrap();
        line.clear();
        while !line.starts_with("bestmove") {
            line.clear();
            assert!(output.read_line(&mut line).unwrap() > 0);
        }
    }
    let time = now().saturating_sub(start);
    drop(pipes);
    for mut engine in engines {
        engine.wait().unwrap();
    }
    time
}

fn main() {
    let mut ratios = [(); ROUNDS].map(|()| {
        let (own, games) = harness();
        let requests = requests(&games);
        let plies = requests.len() as f64;
        let [own, bare] = [own, bare_loop(&requests)].map(|time| time.as_secs_f64() * 1e6 / plies);
        println!("{plies} plies: harness {own:.2} µs a ply, bare loop {bare:.2} µs");
        own / bare
    });
    ratios.sort_by(f64::total_cmp);
    println!("median ratio {:.2}", ratios[ROUNDS / 2]);
}
