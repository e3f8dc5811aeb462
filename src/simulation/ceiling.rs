//! Works out what fits on a GPU, before anything is allocated.

use crate::error::{Error, Result};
use crate::gpu::{Buffer, Footprint, Gpu};
use crate::scenario::Scenario;
use crate::units::{byte_size, grouped};
use crate::worlds::{Blueprint, Room, Scale};

/// No binding holds a 16-byte column for more agents than this.
pub const MAX_AGENTS: u64 = 1 << 27;

/// The buffers of the scenario's blueprint, or an error that names the largest population.
pub fn fitting_buffers(
    gpu: &Gpu,
    scenario: &Scenario,
    blueprint: &Blueprint,
) -> Result<Vec<Buffer>> {
    let buffers = blueprint.buffers()?;
    let (needed, room) = (Footprint::of(&buffers), gpu.room);
    if needed.fits(room) {
        return Ok(buffers);
    }
    let unlinked = Scenario { room: Room { links: 0, ..scenario.room }, ..scenario.clone() };
    if scenario.room.links > 0 && Footprint::of(&unlinked.blueprint()?.buffers()?).fits(room) {
        let (links, limit) = (grouped(scenario.room.links), binding_limit(needed, needed, room));
        let adapter = &gpu.adapter().name;
        return Err(Error::input(format!("{links} links do not fit on {adapter}: {limit}.")));
    }
    let largest = largest_population(scenario, room)?;
    let first_over = scenario.with_population(largest.map_or(0, |largest| largest + 1));
    let limit = binding_limit(needed, Footprint::of(&first_over.blueprint()?.buffers()?), room);
    let asked = scenario.scale.start_rows.map(u64::from).or(scenario.scale.population);
    let subject =
        asked.map_or("this world".to_owned(), |n| format!("a population of {}", grouped(n)));
    let advice = match largest {
        Some(largest) => format!("The largest population that fits is {largest}"),
        None => "Not even the base world fits".to_owned(),
    };
    Err(Error::input(format!(
        "{subject} does not fit on {}: {limit}. {advice}.",
        gpu.adapter().name
    )))
}

/// Why `needed` does not fit. It may pass both limits, and the one that binds is then the one that
/// stops `first_over`, the smallest population that is too large.
pub fn binding_limit(needed: Footprint, first_over: Footprint, room: Footprint) -> String {
    if needed.largest > room.largest && needed.total.min(first_over.total) <= room.total {
        return format!("the adapter binds at most {} in one buffer", byte_size(room.largest));
    }
    format!(
        "it needs {} more GPU memory than the budget of {} (--gpu-memory sets it)",
        byte_size(needed.total.saturating_sub(room.total)),
        byte_size(room.total)
    )
}

/// The largest `population` at which the scenario fits in `room`, if any does.
pub fn largest_population(scenario: &Scenario, room: Footprint) -> Result<Option<u64>> {
    largest_that(|population| {
        let scale = Scale { population: Some(population), start_rows: None };
        Ok(Footprint::of(&scenario.blueprint_at(scale)?.buffers()?).fits(room))
    })
}

/// The largest population for which `fits` holds, as it must for all below.
pub fn largest_that(fits: impl Fn(u64) -> Result<bool>) -> Result<Option<u64>> {
    if !fits(0)? {
        return Ok(None);
    }
    let (mut fitting, mut too_many) = (0, MAX_AGENTS + 1);
    while too_many - fitting > 1 {
        let middle = fitting.midpoint(too_many);
        // A world may refuse a size by itself, as with too many cells.
        *(if fits(middle).unwrap_or(false) { &mut fitting } else { &mut too_many }) = middle;
    }
    Ok(Some(fitting))
}
