use crate::{Desk, MATCH};

#[test]
fn shards_hold_whole_pairs_and_merge_to_one_machines_games() {
    let desk = Desk::new();
    desk.write_event("games = 6\n[[game]]\nid = 'connect4'\n[[game]]\nid = 'wari'", &[""; 4]);
    desk.run("tournament event.toml --out whole");
    for shard in 1..=3 {
        desk.run(&format!("tournament event.toml --shard {shard}/3 --out s{shard}"));
        let games = desk.games(&format!("s{shard}"));
        assert_eq!(games.len(), 24);
        assert!(games.keys().all(|id| id % 2 == 0 || games.contains_key(&(id + 1))));
    }
    assert_eq!(desk.report("s1 s2")["finished"], false);
    assert_eq!(desk.report("s3 s1 s2 s1"), desk.report("whole"));
    desk.run("merge s1 s2 --out all");
    assert!(desk.run("merge s3 s2 s3 --out all").0.contains("gained 24 games, and has 72"));
    assert!(desk.run("merge s1 all --out all").0.contains("gained 0 games"));
    assert_eq!(desk.games("all"), desk.games("whole"));
}

#[test]
fn shards_of_a_swiss_wait_for_each_other_between_rounds() {
    let desk = Desk::new();
    desk.write_event("format = 'swiss'\nrounds = 2\n[[game]]\nid = 'connect4'", &[""; 4]);
    desk.run("tournament event.toml --out whole");
    for _round in 0..2 {
        desk.run("tournament event.toml --shard 1/2 --out a");
        desk.run("tournament event.toml --shard 2/2 --out b");
        desk.run("merge a --out b");
        desk.run("merge b --out a");
    }
    assert_eq!(desk.games("a"), desk.games("whole"));
}

#[test]
fn folders_of_different_events_do_not_mix() {
    let desk = Desk::new();
    desk.run(&format!("{MATCH} --out a"));
    desk.run(&format!("{MATCH} --seed 2 --out b"));
    desk.refuses("report a b", "different events: seed was 1");
    desk.refuses("merge a --out b", "different events");
    desk.run(&format!("{MATCH} --out c"));
    desk.write("c/games.jsonl", &desk.read("c/games.jsonl").replacen("[\"", "[\"1\",\"", 1));
    assert!(desk.run("report a c").1.contains("played twice"));
}

/// `.ci/cluster` runs the real programs. This `srun` loses part of what its workers say.
#[cfg(unix)]
#[test]
fn games_that_a_worker_loses_are_sent_out_again() {
    use std::os::unix::fs::PermissionsExt;

    let desk = Desk::new();
    let run = |srun: &str, out: &str| {
        desk.write("srun", &format!("#!/bin/sh\nwhile [ $# -gt 2 ]; do shift; done\n{srun}"));
        std::fs::set_permissions(desk.path("srun"), PermissionsExt::from_mode(0o755)).unwrap();
        let mut command = desk.command(&format!("{MATCH} --games 30 --slurm --jobs 2 --out {out}"));
        let path = format!("{}:{}", desk.path("").display(), std::env::var("PATH").unwrap());
        String::from_utf8(command.env("PATH", path).output().unwrap().stderr).unwrap()
    };
    assert!(run("echo Welcome; \"$@\" | head -c 2500", "lossy").contains("sent out again"));
    desk.run(&format!("{MATCH} --games 30 --out whole"));
    assert_eq!(desk.games("lossy"), desk.games("whole"));
    assert!(run("exit 1", "dead").contains("error: no worker returned a game"));
    let errors = run("sed s/mock-engine/absent/ | \"$@\"", "absent");
    assert!(errors.contains("error: on a worker: engine 1"), "{errors}");
    assert!(desk.games("absent").is_empty());
}
