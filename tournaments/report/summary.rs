//! All that is reported about an event, in the shape of `ludus report --json`.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use serde::Serialize;

use super::duel::Duel;
use crate::event::{Contest, Format, Ledger, Plan, Tally, say};
use crate::player::Limit;
use crate::statistics::{Rating, joint_ratings};
use crate::tuning::{Spsa, Values};

#[derive(Serialize)]
pub struct Summary {
    pub name: String,
    pub format: Format,
    pub finished: bool,
    pub played: u64,
    pub scheduled: u64,
    pub contests: Vec<ContestSummary>,
    /// For an olympiad, from the contests that have finished.
    pub medals: Vec<Medals>,
    /// For a tuning, the values so far.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub tuned: Option<Values>,
    pub warnings: Vec<String>,
}

#[derive(Serialize)]
pub struct ContestSummary {
    pub game: String,
    pub title: String,
    pub options: BTreeMap<String, String>,
    pub limit: String,
    pub finished: bool,
    pub played: u64,
    pub scheduled: u64,
    pub standings: Vec<Standing>,
    /// Rows and columns are in the order of the standings.
    pub crosstable: Vec<Vec<Option<Score>>>,
    /// Empty if the contest is a single round.
    pub rounds: Vec<RoundSummary>,
    pub notes: Vec<String>,
    pub reasons: BTreeMap<&'static str, u64>,
    pub repeats: u64,
    /// If there are just two engines.
    pub duel: Option<Duel>,
}

/// Play-offs count only in `rank`, `playoff` and `forfeits`.
#[derive(Serialize)]
pub struct Standing {
    pub rank: usize,
    pub name: String,
    /// Who gets its medal.
    pub team: String,
    pub points: f64,
    pub games: u64,
    #[serde(flatten)]
    pub score: Score,
    pub forfeits: u64,
    pub buchholz: Option<f64>,
    pub territory: Option<f64>,
    /// Its points in all its play-offs for places.
    pub playoff: Option<f64>,
    pub rating: Option<Rating>,
}

#[derive(Clone, Copy, Serialize)]
pub struct Score {
    pub wins: u64,
    pub draws: u64,
    pub losses: u64,
}

#[derive(Serialize)]
pub struct RoundSummary {
    pub title: String,
    pub pairings: Vec<Pairing>,
    pub byes: Vec<String>,
}

#[derive(Serialize)]
pub struct Pairing {
    pub engines: [String; 2],
    pub points: [f64; 2],
}

#[derive(Serialize)]
pub struct Medals {
    pub team: String,
    pub gold: u32,
    pub silver: u32,
    pub bronze: u32,
}

impl Summary {
    pub fn of(ledger: &Ledger) -> Summary {
        let definition = &ledger.definition;
        let contests: Vec<_> =
            (0..definition.contests.len()).map(|index| ContestSummary::of(ledger, index)).collect();
        let has_medals = definition.format == Format::Olympiad || contests.len() > 1;
        let mut warnings: Vec<_> = contests.iter().flat_map(ContestSummary::warnings).collect();
        if ledger.conflicts > 0 {
            let count = ledger.conflicts;
            warnings
                .push(format!("{count} games were played twice, differently; the first counts"));
        }
        Summary {
            name: definition.name.clone(),
            format: definition.format,
            finished: contests.iter().all(|contest| contest.finished),
            played: ledger.played(),
            scheduled: contests.iter().map(|contest| contest.scheduled).sum(),
            medals: if has_medals { medal_table(&contests) } else { Vec::new() },
            tuned: ledger.spsa.as_ref().map(Spsa::values),
            contests,
            warnings,
        }
    }

    pub fn warn(&self) {
        for warning in &self.warnings {
            say(&format!("warning: {warning}"));
        }
    }
}

impl ContestSummary {
    fn of(ledger: &Ledger, index: usize) -> ContestSummary {
        let (contest, tally) = (&ledger.definition.contests[index], &ledger.tallies[index]);
        let plan = Plan::of(ledger, index);
        let (order, results) = (plan.order(), results(&plan, tally));
        let ratings = joint_ratings(&results);
        let standing = |&engine: &usize| {
            let (entrant, entry) = (&contest.engines[engine], &plan.entries[engine]);
            let totals = [0, 1, 2].map(|kind| results[engine].iter().map(|met| met[kind]).sum());
            let playoffs = entry.playoffs.iter().flatten().copied();
            Standing {
                rank: plan.rank(engine),
                name: entrant.name.clone(),
                team: entrant.team.as_ref().unwrap_or(&entrant.name).clone(),
                points: points(entry.half_points),
                games: totals.iter().sum(),
                score: Score::from(totals),
                forfeits: tally.forfeits.get(&engine).copied().unwrap_or(0),
                buchholz: (ledger.definition.format == Format::Swiss)
                    .then(|| points(entry.buchholz)),
                territory: contest.territory_tiebreak.then_some(entry.territory),
                playoff: playoffs.reduce(|a, b| a + b).map(points),
                rating: ratings[engine],
            }
        };
        let cell = |a: usize, b: usize| (results[a][b] != [0; 3]).then(|| results[a][b].into());
        let ours = ludus::games::find(&contest.game).ok().filter(|_| contest.referee.is_none());
        ContestSummary {
            game: contest.game.clone(),
            title: ours.map_or(contest.game.clone(), |referee| referee.info().title.to_owned()),
            options: contest.options.clone(),
            limit: limits_text(contest),
            finished: plan.is_finished,
            played: tally.played,
            scheduled: plan.scheduled,
            standings: order.iter().map(standing).collect(),
            crosstable: order
                .iter()
                .map(|&a| order.iter().map(|&b| cell(a, b)).collect())
                .collect(),
            rounds: rounds(&plan, contest, tally, ledger.definition.format),
            reasons: tally.reasons.clone(),
            repeats: tally.repeats,
            duel: (contest.engines.len() == 2).then(|| Duel::of(ledger, index)),
            notes: plan.notes,
        }
    }

    fn warnings(&self) -> Vec<String> {
        let ContestSummary { game, repeats, played, .. } = self;
        let mut warnings = Vec::new();
        if *repeats > 0 {
            warnings.push(format!(
                "{repeats} of {played} games of {game} repeat an earlier one move for move, so \
                 the errors shown are too small; use more openings"
            ));
        }
        for Standing { name, forfeits, .. } in self.standings.iter().filter(|it| it.forfeits > 0) {
            warnings.push(format!("{name} forfeited {forfeits} of its games of {game}"));
        }
        warnings
    }
}

impl From<[u64; 3]> for Score {
    fn from([losses, draws, wins]: [u64; 3]) -> Score {
        Score { wins, draws, losses }
    }
}

fn points(half_points: u64) -> f64 {
    half_points as f64 / 2.0
}

/// Each engine's losses, draws and wins against each other, outside play-offs.
fn results(plan: &Plan, tally: &Tally) -> Vec<Vec<[u64; 3]>> {
    let mut results = vec![vec![[0; 3]; plan.entries.len()]; plan.entries.len()];
    let rounds = plan.rounds.iter().filter(|round| !round.is_playoff);
    for (engine, opponent, meeting) in rounds.flat_map(|round| tally.meetings(round.index)) {
        for (total, count) in results[engine][opponent].iter_mut().zip(meeting.games) {
            *total += count;
        }
    }
    results
}

fn rounds(plan: &Plan, contest: &Contest, tally: &Tally, format: Format) -> Vec<RoundSummary> {
    let name = |engine: usize| contest.engines[engine].name.clone();
    // The crosstable shows the one round of the other formats better than a list would.
    let unlisted = usize::from(!matches!(format, Format::Swiss | Format::Knockout));
    let listed = plan.rounds.iter().skip(unlisted).map(|round| {
        let scored = |(a, b)| points(tally.meeting(round.index, a, b).half_points());
        let pairing = |&[a, b]: &[usize; 2]| Pairing {
            engines: [a, b].map(name),
            points: [(a, b), (b, a)].map(scored),
        };
        RoundSummary {
            title: round.title.clone(),
            pairings: round.pairings.iter().map(pairing).collect(),
            byes: round.byes.iter().copied().map(name).collect(),
        }
    });
    listed.collect()
}

/// Each limit that an engine has, once.
fn limits_text(contest: &Contest) -> String {
    let mut texts = Vec::new();
    for entrant in &contest.engines {
        let Limit { tc, movetime, nodes, depth } = entrant.config.limit_or(contest.limit);
        let parts = [
            tc.map(|tc| format!("{tc} s")),
            movetime.map(|time| format!("{time} ms a move")),
            nodes.map(|nodes| format!("{nodes} nodes")),
            depth.map(|depth| format!("depth {depth}")),
        ];
        let text = parts.into_iter().flatten().collect::<Vec<_>>().join(" and ");
        if !texts.contains(&text) {
            texts.push(text);
        }
    }
    texts.join(" / ")
}

/// Engines that share a rank each get its medal.
fn medal_table(contests: &[ContestSummary]) -> Vec<Medals> {
    let mut teams: BTreeMap<&str, [u32; 3]> = BTreeMap::new();
    for contest in contests {
        for standing in &contest.standings {
            let medal = teams.entry(&standing.team).or_default().get_mut(standing.rank - 1);
            if let Some(count) = medal.filter(|_| contest.finished) {
                *count += 1;
            }
        }
    }
    let mut teams = Vec::from_iter(teams);
    teams.sort_by_key(|&(_, medals)| Reverse(medals));
    let row = |(team, [gold, silver, bronze]): (&str, [u32; 3])| Medals {
        team: team.to_owned(),
        gold,
        silver,
        bronze,
    };
    teams.into_iter().map(row).collect()
}
