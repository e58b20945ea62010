//! `ludus web`.

#[derive(clap::Args)]
pub struct Args {}

pub fn run(_: Args) -> anyhow::Result<std::process::ExitCode> {
    anyhow::bail!("this command is not built yet")
}

/// The event in `folders`, as one page that needs no other file.
pub fn report_page(_folders: &[std::path::PathBuf]) -> anyhow::Result<String> {
    anyhow::bail!("this report is not built yet")
}
