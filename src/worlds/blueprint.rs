//! Everything that a world asks of the GPU, as plain data.

use std::sync::Arc;

use glam::UVec3;

use super::probe::SIGHTINGS;
use super::{Interaction, LatticeImage, Warning};
use crate::engine::ancestry::{Ancestry, Journal};
use crate::engine::cell_census::CellCensus;
use crate::engine::census::CensusPass;
use crate::engine::links::Linking;
use crate::engine::measures::Measures;
use crate::engine::neighbours::SLICE;
use crate::engine::occupancy::Housing;
use crate::engine::paths::Paths;
use crate::engine::tracks::Tracks;
use crate::engine::{
    Counts, Population, Redraw, Scalar, StillGrid, cause_number, clock, state_hash, tool,
};
use crate::error::{Error, Result};
use crate::gpu::{Buffer, DispatchSize, Kernel, KernelConfig, Memory, Moment, Program, Shader};
use crate::render::View;

#[derive(Clone, Debug)]
pub struct Blueprint {
    /// All simulated state. The first is the agents, whom the census and the files describe.
    pub populations: Vec<Population>,
    /// The causes of death, which fates number from 1.
    pub causes: Vec<String>,
    /// Pictures that fill lattices, before the founding of a new world. A snapshot needs none.
    pub images: Vec<LatticeImage>,
    /// Runs once, at step 0, when the founders are counted as newcomers.
    pub founding: Vec<Kernel>,
    /// Where founders may differ by species: makes newcomers of a chosen one.
    pub redraw: Option<Redraw>,
    /// Where a table may leave out `y`: sets it, for each newcomer, from `x` and `z`.
    pub grounding: Option<Kernel>,
    /// Sets the agents' [derived](crate::engine::Scalar::is_derived) fields.
    pub deriving: Option<Kernel>,
    /// The grids of those populations that never move.
    pub still: Vec<StillGrid>,
    /// The lattices of distances, which are [found](Self::find_paths) between steps.
    pub paths: Vec<Paths>,
    /// Where a cell holds one agent at most.
    pub housing: Option<Housing>,
    /// Where the last of the populations is links.
    pub linking: Option<Linking>,
    /// One step. A stage may come in several parts, which share its name.
    pub stages: Vec<Stage>,
    pub measures: Measures,
    pub cell_census: CellCensus,
    /// What its rules can do wrong, each with the word for what it happens to.
    pub faults: Arc<[(String, &'static str)]>,
    // These two take kilobytes, which every future that holds a blueprint would copy on the stack.
    pub view: Box<View>,
    pub interaction: Box<Interaction>,
    pub warnings: Vec<Warning>,
}

/// A named and timed part of a step.
#[derive(Clone, Debug)]
pub struct Stage {
    pub name: &'static str,
    pub kernels: Vec<Kernel>,
}

impl Stage {
    pub fn new(name: &'static str, kernels: impl IntoIterator<Item = Kernel>) -> Self {
        Self { name, kernels: kernels.into_iter().collect() }
    }
}

impl Blueprint {
    pub fn agents(&self) -> &Population {
        &self.populations[0]
    }

    pub fn links(&self) -> Result<&Population> {
        let links = self.populations.last().filter(|last| last.is_links);
        links.ok_or_else(|| Error::input("this world has no links"))
    }

    /// Makes the links of step 0, after [`Self::indexing`].
    pub fn link_founding(&self) -> &[Kernel] {
        self.linking.as_ref().map_or(&[], |linking| &linking.founding)
    }

    /// For buffers that have grown from those for so many agents, and kept their contents.
    pub async fn take_up_room(&self, memory: &Memory, old_capacity: u32) -> Result<()> {
        self.agents().take_up_room(memory, old_capacity).await?;
        let (Some(linking), Ok(links)) = (&self.linking, self.links()) else { return Ok(()) };
        let zeros = vec![0; self.agents().capacity.saturating_sub(old_capacity) as usize];
        memory.upload(&linking.starts, u64::from(old_capacity) + 1, &zeros).await?;
        links.take_up_room(memory, links.capacity).await
    }

    /// Each field of a lattice, with its cells and its column.
    pub fn lattices(&self) -> impl Iterator<Item = (&Population, usize, &Scalar)> {
        let all = self.populations.iter().filter(|cells| cells.lattice_size.is_some());
        all.flat_map(|cells| cells.scalars().map(move |(column, field)| (cells, column, field)))
    }

    pub fn lattice(&self, name: &str) -> Result<(&Population, usize, &Scalar)> {
        let names: Vec<_> = self.lattices().map(|(_, _, field)| &*field.name).collect();
        let alike = || names.iter().position(|known| known.eq_ignore_ascii_case(name.trim()));
        let place = names.iter().position(|known| *known == name).or_else(alike);
        place.and_then(|place| self.lattices().nth(place)).ok_or_else(|| match names.is_empty() {
            true => Error::input("this world has no lattice"),
            false => Error::unknown("lattice", name, names),
        })
    }

    /// The cells with all their fields, or with only that of this name.
    pub fn lattice_cells(&self, name: Option<&str>) -> Result<Population> {
        let first = self.lattices().next().map_or("", |(_, _, field)| &*field.name);
        let (cells, _, field) = self.lattice(name.unwrap_or(first))?;
        let mut cells = cells.clone();
        for column in cells.columns.iter_mut().filter(|_| name.is_some()) {
            column.scalars.retain(|own| own.name == field.name);
        }
        Ok(cells)
    }

    /// The kernels that found the cells, and those from the first that makes founders. Maps come
    /// in between.
    pub fn founding_in_two(&self) -> (&[Kernel], &[Kernel]) {
        let of_cells = self.founding.iter().take_while(|it| it.moment != Some(Moment::Arrived));
        self.founding.split_at(of_cells.count())
    }

    /// The place of those that `population` counts: the agents, or in a world without any, the cells.
    pub fn counted(&self) -> usize {
        self.agents().is_absent.into()
    }

    /// After the cells have been founded, painted or loaded.
    pub async fn find_paths(&self, memory: &Memory) -> Result<()> {
        for paths in &self.paths {
            paths.find(memory).await?;
        }
        Ok(())
    }

    pub fn step_kernels(&self) -> impl Iterator<Item = &Kernel> {
        self.stages.iter().flat_map(|stage| &stage.kernels)
    }

    /// Packs every population and derives its fields, before the state is read. It changes nothing
    /// that a step can see.
    pub fn packing(&self) -> Vec<Kernel> {
        self.still
            .iter()
            .flat_map(|still| still.packing.clone())
            .chain(self.deriving.clone())
            .collect()
    }

    /// Prepares a packed state for stepping, after it has been founded or loaded.
    pub fn indexing(&self) -> Vec<Kernel> {
        let still = self.still.iter().flat_map(|still| still.indexing.clone());
        let links = self.linking.iter().flat_map(|linking| linking.indexing.clone());
        still.chain(self.rehousing()).chain(links).collect()
    }

    /// Gives each agent a cell of its own again, in a world with one to a cell.
    pub fn rehousing(&self) -> Vec<Kernel> {
        self.housing.iter().flat_map(|housing| housing.everyone.clone()).collect()
    }

    /// Those that prepare a state to be read or stepped, count it and hash it.
    pub fn reading_kernels(&self) -> Vec<Kernel> {
        let lists = [
            self.packing(),
            self.indexing(),
            self.paths.iter().flat_map(|paths| paths.kernels.clone()).collect(),
            CensusPass(self.agents()).kernels(),
            self.measures.kernels.clone(),
            self.cell_census.kernels.clone(),
            state_hash::kernels(&self.populations),
        ];
        lists.into_iter().flatten().collect()
    }

    /// The counts of each population at step 0.
    pub fn founding_counts(&self) -> Vec<Counts> {
        self.populations.iter().map(|it| it.limited(it.founding_counts())).collect()
    }

    /// When these change, the still populations must be [indexed](Self::indexing) anew.
    pub fn still_cells(&self) -> Vec<UVec3> {
        self.still.iter().map(|still| still.grid.cells).collect()
    }

    /// Makes its dispatches cover those of `other`, which has the same shaders, for a batch of both.
    pub fn widen(&mut self, other: &Self) {
        fn widen<'a>(
            ours: impl IntoIterator<Item = &'a mut Kernel>,
            theirs: impl IntoIterator<Item = &'a Kernel>,
        ) {
            ours.into_iter().zip(theirs).for_each(|(ours, theirs)| ours.size.widen(&theirs.size));
        }
        widen(self.stages.iter_mut().flat_map(|stage| &mut stage.kernels), other.step_kernels());
        widen(&mut self.founding, &other.founding);
        widen(&mut self.deriving, &other.deriving);
        widen(&mut self.measures.kernels, &other.measures.kernels);
        widen(&mut self.cell_census.kernels, &other.cell_census.kernels);
        for (ours, theirs) in self.paths.iter_mut().zip(&other.paths) {
            widen(&mut ours.kernels, &theirs.kernels);
        }
        for (ours, theirs) in self.still.iter_mut().zip(&other.still) {
            widen(&mut ours.packing, &theirs.packing);
            widen(&mut ours.indexing, &theirs.indexing);
        }
        for (ours, theirs) in self.linking.iter_mut().zip(&other.linking) {
            widen(&mut ours.founding, &theirs.founding);
            widen(&mut ours.indexing, &theirs.indexing);
        }
        for (ours, theirs) in self.housing.iter_mut().zip(&other.housing) {
            widen(&mut ours.everyone, &theirs.everyone);
        }
        for (ours, theirs) in self.interaction.tools.iter_mut().zip(&other.interaction.tools) {
            widen(&mut ours.kernels, &theirs.kernels);
        }
        for (ours, theirs) in self.populations.iter_mut().zip(&other.populations) {
            ours.widen(theirs);
        }
    }

    /// Everything that the world runs, with a step's kernels first.
    pub fn programs(&self) -> Vec<Program> {
        let seldom = [
            self.reading_kernels(),
            self.redraw.iter().map(|redraw| redraw.kernel(1, 1)).collect(),
            self.removal(),
            self.housing.iter().flat_map(|housing| housing.newcomers.clone()).collect(),
            self.interaction.kernels(),
        ];
        let kernels = self
            .step_kernels()
            .chain(&self.founding)
            .chain(self.link_founding())
            .chain(&self.grounding)
            .chain(seldom.iter().flatten());
        let compute = kernels.flat_map(Kernel::programs).cloned();
        compute.chain([self.interaction.markers().program]).chain(self.view.programs()).collect()
    }

    /// Adds up to `count` of the world's own founders between two steps.
    pub fn admitting_founders(&self, count: u32) -> Vec<Kernel> {
        let founders = self.founding.iter().filter(|kernel| kernel.moment == Some(Moment::Arrived));
        let founders = founders.map(|k| Kernel { size: DispatchSize::Items(count), ..k.clone() });
        [self.agents().admitting(count)].into_iter().chain(founders).collect()
    }

    /// Removes the agents that [`tool::removal_flags`] has marked.
    pub fn removal(&self) -> Vec<Kernel> {
        let erased = cause_number(&self.causes, "erased");
        [tool::remove(&self.interaction.compaction, erased), self.rehousing()].concat()
    }

    pub fn ancestry(&self) -> Ancestry {
        Ancestry::new(self.agents(), &self.interaction.compaction)
    }

    /// All that runs for the family tree, which is no part of the world.
    pub fn ancestry_kernels(&self) -> Vec<Kernel> {
        let ancestry = self.ancestry();
        ancestry.kernels().into_iter().chain([ancestry.pedigree(&SIGHTINGS)]).collect()
    }

    /// For following so many agents.
    pub fn tracks(&self, count: u32) -> Tracks<'_> {
        Tracks { agents: self.agents(), space: self.interaction.grid.space, count }
    }

    pub fn journal(&self) -> Journal {
        let has_arrivals = self.step_kernels().any(|kernel| kernel.moment == Some(Moment::Arrived));
        Journal::new(self.agents(), &self.interaction.compaction, &self.causes, has_arrivals)
    }

    /// The buffers that a packed state lies in.
    pub fn state_buffers(&self) -> impl Iterator<Item = Buffer> {
        let populations = self.populations.iter().flat_map(Population::lasting_buffers);
        populations.chain([(**clock::CLOCK).clone()])
    }

    /// The buffers that outlast a step.
    pub fn lasting_buffers(&self) -> impl Iterator<Item = Buffer> {
        self.state_buffers().chain([(**SLICE).clone()])
    }

    /// Every buffer that the world needs.
    pub fn buffers(&self) -> Result<Vec<Buffer>> {
        let mut buffers: Vec<_> = self.lasting_buffers().collect();
        for program in self.programs() {
            buffers.extend(Shader::assemble(&program, KernelConfig::default())?.buffers());
        }
        Ok(Buffer::merged(buffers))
    }
}

/// The name of each stage once, in order.
pub fn stage_names(stages: &[Stage]) -> Vec<&'static str> {
    let is_first =
        |(index, stage): &(usize, &Stage)| stages[..*index].iter().all(|s| s.name != stage.name);
    stages.iter().enumerate().filter(is_first).map(|(_, stage)| stage.name).collect()
}
