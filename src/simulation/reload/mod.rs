//! Carries a running world over into an edited version of its world file.

mod living;
mod values;

use glam::UVec3;
use living::Living;
use values::{converted, new_place};

use super::snapshot::SavedPopulation;
use super::{Simulation, Snapshot};
use crate::engine::ancestry::{ALIVE, Tree};
use crate::engine::lattice::MAX_STOCKS;
use crate::engine::{Population, Scalar, Totals};
use crate::error::Result;
use crate::gpu::Gpu;
use crate::maps::Map;
use crate::scenario::{Lattices, Scenario};
use crate::worlds::{Blueprint, Room};

/// For a dead ancestor whose species the new rules do not list. Files leave its cell empty.
const UNKNOWN_SPECIES: u8 = u8::MAX;

impl Snapshot {
    /// A world in this state under the rules of `edited`, to which there is no
    /// [obstacle](Scenario::obstacle). Agents and cells keep the fields that remain, and a new field
    /// starts as that of a founder of their species.
    pub(crate) async fn successor(self, gpu: &Gpu, edited: &Scenario) -> Result<Simulation> {
        let had_links = self.scenario.blueprint()?.links().is_ok();
        let carried = self.carried_into(gpu, edited).await?;
        let mut world = Simulation::restore_async(gpu, &carried).await?;
        world.blueprint.find_paths(&world.memory).await?;
        if !had_links {
            world.memory.run(world.blueprint.link_founding())?;
            world.runner.look_for_fault().await?;
        }
        Ok(world)
    }

    async fn carried_into(self, gpu: &Gpu, edited: &Scenario) -> Result<Self> {
        let edited = edited.clone().fitted_to(gpu.config);
        let (old, new) = (self.scenario.blueprint()?, edited.blueprint()?);
        let live = self.populations[0].counts.live;
        let fresh = Scenario { lattices: self.maps_for(&old, &new)?, ..edited.clone() };
        let living = Living::of(old.agents(), &self.populations[0], new.agents());
        let mut populations = living.founded(gpu, fresh, &new).await?;
        let is_wrapped = new.interaction.grid.space.wrapped;
        for (place, (new, fresh)) in new.populations.iter().zip(&mut populations).enumerate() {
            let mut olds = old.populations.iter().zip(&self.populations).skip(place.min(1));
            if let Some((old, saved)) = olds.find(|(old, _)| place == 0 || old.name == new.name) {
                carry(old, saved, new, fresh, is_wrapped && place == 0);
            }
        }
        populations[0].totals = by_new_causes(self.populations[0].totals, &old, &new);
        // It was the old rules that ended the run.
        populations[0].totals.set_stopped(false);
        let tree = self.tree.as_deref().map(|tree| by_new_species(tree, &old, &new).into());
        let links = new.links().ok().and(populations.last()).map_or(0, |links| links.counts.live);
        let room = Room { slots: edited.room.slots.max(live), links, ..edited.room };
        Ok(Self { scenario: Scenario { room, ..edited }, populations, tree, ..self })
    }

    /// The lattices that maps have filled, as they are now, for the founders to see. The maps' own
    /// files may be gone, or no longer fit.
    fn maps_for(&self, old: &Blueprint, new: &Blueprint) -> Result<Lattices> {
        let mut maps = Lattices::default();
        for name in self.scenario.mapped_lattices() {
            let (Ok((before, column, from)), Ok((after, _, to))) =
                (old.lattice(name), new.lattice(name))
            else {
                continue;
            };
            let mut saved = old.populations.iter().zip(&self.populations);
            let Some((_, saved)) = saved.find(|(own, _)| own.name == before.name) else { continue };
            if new.paths.iter().any(|paths| paths.name == to.name) {
                continue;
            }
            let [old_size, size] = [before, after].map(|it| it.lattice_size.unwrap_or_default());
            let stride = before.columns[column].stride() as usize;
            let mut element = [0; MAX_STOCKS];
            let value = |cell| {
                let own = &saved.columns[column][cell_under(cell, size, old_size) * stride..];
                let Some(bits) = converted(from, own, to, false) else { return f64::NAN };
                to.put(&mut element, bits);
                to.number(&element)
            };
            let values: Vec<_> = (0..after.capacity as usize).map(value).collect();
            let shape = [size.z, size.y, size.x].map(|side| side as usize);
            maps.insert(&to.name, Map::from_values(&shape, &values)?);
        }
        Ok(maps)
    }
}

fn carry(
    old: &Population,
    saved: &SavedPopulation,
    new: &Population,
    fresh: &mut SavedPopulation,
    is_wrapped: bool,
) {
    let sizes = old.lattice_size.zip(new.lattice_size).filter(|(old, new)| old != new);
    let source = |item: usize| sizes.map_or(item, |(old, new)| cell_under(item, new, old));
    if new.is_links {
        fresh.columns = vec![new.blank_link().repeat(saved.counts.live as usize)];
    }
    if sizes.is_none() {
        fresh.counts = saved.counts;
    }
    for (column, scalar) in new.scalars() {
        let own_id = || old.scalar("id").filter(|_| scalar.name == "founder");
        let Some((old_column, old_scalar)) = old.scalar(&scalar.name).or_else(own_id) else {
            continue;
        };
        let is_axis = new.lattice_size.is_none() && column == 0 && is_position(scalar);
        let old_stride = old.columns[old_column].stride() as usize;
        let elements =
            fresh.columns[column].chunks_exact_mut(new.columns[column].stride() as usize);
        for (item, element) in elements.enumerate() {
            let old_element = &saved.columns[old_column][source(item) * old_stride..];
            if let Some(bits) = converted(old_scalar, old_element, scalar, is_wrapped && is_axis) {
                scalar.put(element, scalar.rounded_at_random(bits, (item << 8 | column) as u64));
            }
        }
    }
}

fn is_position(scalar: &Scalar) -> bool {
    !scalar.is_shown && ["x", "y", "z"].contains(&scalar.name.as_str())
}

/// The cell of a lattice of the size `other` that holds the middle of `cell`.
fn cell_under(cell: usize, own: UVec3, other: UVec3) -> usize {
    let [own, other] = [own, other].map(|size| size.as_u64vec3());
    let cell = cell as u64;
    let place = glam::u64vec3(cell % own.x, cell / own.x % own.y, cell / own.x / own.y);
    let under = (2 * place + 1) * other / (2 * own);
    (under.x + other.x * (under.y + other.y * under.z)) as usize
}

/// The living have their species among their fields.
fn by_new_species(tree: &Tree, old: &Blueprint, new: &Blueprint) -> Tree {
    let [old, new] = [old, new].map(|blueprint| blueprint.ancestry().traits);
    let mut tree = tree.clone();
    for ancestor in tree.relatives.iter_mut().filter(|relative| relative.death != ALIVE) {
        let place = new_place(ancestor.species.into(), old.species_names(), new.species_names());
        ancestor.species = place.map_or(UNKNOWN_SPECIES, |place| place as u8);
    }
    tree
}

fn by_new_causes(totals: Totals, old: &Blueprint, new: &Blueprint) -> Totals {
    let [old, new] = [&old.causes, &new.causes];
    let mut deaths = [0; 7];
    for (place, total) in totals.deaths.into_iter().enumerate() {
        // `culled` is teem's own, and so is never another's new name.
        let is_alike = |heir: &usize| (old[place] == "culled") == (new[*heir] == "culled");
        new_place(place, old, new)
            .filter(is_alike)
            .into_iter()
            .for_each(|heir| deaths[heir] = total);
    }
    Totals { deaths, ..totals }
}
