//! What a reader must know about a run that met one of the engine's limits.

use crate::units::grouped;

pub fn refused_births(count: u64) -> Option<String> {
    let births = grouped(count);
    (count > 0)
        .then(|| format!("{births} births were refused, because the world was at its capacity"))
}

pub fn sampled_agents(count: u64) -> Option<String> {
    (count > 0).then(|| {
        format!(
            "{} times an agent had more candidate neighbours than neighbours.budget, and took an \
             evenly spread sample of them. Its forces were then an estimate; the run still replays \
             exactly.",
            grouped(count)
        )
    })
}
