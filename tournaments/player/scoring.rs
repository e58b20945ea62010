//! The end of a game of Go between two GTP engines, which name the dead stones.

use ludus::game::Side;
use ludus::games::go::Go;
use ludus::referee::Referee;

use super::driver::Driver;
use super::engine::Session;
use super::fault::Fault;
use super::script::Script;
use super::{Player, Protocol};

/// Whether dead stones can be taken off by agreement. If not, they must be captured.
pub fn can_agree(referee: &dyn Referee, players: &[&mut Player; 2]) -> bool {
    referee.record::<Go>().is_some_and(|record| record.game().rules.has_dead_stones())
        && players.iter().all(|player| player.config().command.protocol == Protocol::Gtp)
}

/// Both sides' points without the dead stones, if the engines name the same ones.
pub fn agreed_tally(
    referee: &dyn Referee,
    players: &mut [&mut Player; 2],
    scripts: &[Script; 2],
) -> Result<Option<[f64; 2]>, (Side, Fault)> {
    let Some(record) = referee.record::<Go>() else { return Ok(None) };
    let (go, board) = (record.game(), record.position());
    let mut dead_stones = |side: Side| {
        let list = list_dead(players[side as usize], &scripts[side as usize]);
        let list = list.map_err(|fault| (side, fault))?;
        Ok(list.and_then(|list| go.parse_chains(board, &list).ok()))
    };
    let (first, second) = (dead_stones(Side::P1)?, dead_stones(Side::P2)?);
    Ok(first.filter(|_| first == second).map(|dead| go.score(board, dead)))
}

fn list_dead(player: &mut Player, script: &Script) -> Result<Option<String>, Fault> {
    let Session { process, driver: Driver::Gtp(driver) } = player.session()? else {
        return Ok(None);
    };
    driver.catch_up(process, script);
    Ok(driver.call(process, "final_status_list", &[&"dead"])?.ok())
}
