//! Runs GTP regression scripts, in which `#? [regex]` follows a command with its expected answer.

use std::io::Write;
use std::path::Path;
use std::process::{Command, Stdio};
use std::thread;

use regex_lite::Regex;

/// Everything that an engine prints for `input`, after which it must exit cleanly.
pub fn output(engine: &str, options: &[&str], folder: &Path, input: &[u8]) -> String {
    let mut command = Command::new(engine);
    command.args(options.iter().flat_map(|option| ["-o", option])).current_dir(folder);
    let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    let mut pipe = child.stdin.take().unwrap();
    let output = thread::scope(|scope| {
        scope.spawn(move || pipe.write_all(input));
        child.wait_with_output().unwrap()
    });
    assert!(output.status.success());
    String::from_utf8(output.stdout).unwrap()
}

/// The checks that fail. A failure's text is matched with its `?`, and line ends as `|`. A
/// command without a check must succeed.
pub fn failures(engine: &str, options: &[&str], folder: &Path, script: &str) -> Vec<String> {
    let output = output(engine, options, folder, script.as_bytes());
    let mut responses = output.split_terminator("\n\n");
    let mut checks: Vec<(&str, &str, &str)> = Vec::new();
    for line in script.lines().map(str::trim).filter(|line| !line.is_empty()) {
        if let Some(pattern) = line.strip_prefix("#? [") {
            checks.last_mut().unwrap().2 = pattern.rsplit_once(']').unwrap().0;
        } else if !line.starts_with('#') {
            checks.push((line, responses.next().expect(line), "([^?].*)?"));
        }
    }
    let failure = |(command, response, pattern): (&str, &str, &str)| {
        let text = response.split_once(' ').unwrap().1.replace('\n', "|");
        let text = if response.starts_with('?') { format!("?{text}") } else { text };
        let (is_negated, regex) =
            pattern.strip_prefix('!').map_or((false, pattern), |rest| (true, rest));
        let matches = Regex::new(&format!("^(?:{regex})$")).unwrap().is_match(&text);
        (matches == is_negated).then(|| format!("{command}: expected [{pattern}], got [{text}]"))
    };
    checks.into_iter().filter_map(failure).collect()
}
