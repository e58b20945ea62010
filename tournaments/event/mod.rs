//! Matches and tournaments.

#[derive(clap::Args)]
pub struct MatchArgs {}

pub fn run_match(_: MatchArgs) -> anyhow::Result<std::process::ExitCode> {
    anyhow::bail!("this command is not built yet")
}

#[derive(clap::Args)]
pub struct TournamentArgs {}

pub fn run_tournament(_: TournamentArgs) -> anyhow::Result<std::process::ExitCode> {
    anyhow::bail!("this command is not built yet")
}
