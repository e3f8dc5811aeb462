//! Births and deaths. The work follows their number, and not the population's.
//!
//! A world calls `set_fate` for each agent that dies or breeds, which sets a bit. A scan of those
//! bits lists the dead and the litters in slot order. Children then fill the holes that the dead
//! leave, or else go at the end, and the last agents move into any holes that are left. So the live
//! stay packed, and nobody else moves. A parent that dies gives its own slot to one of its children.

use encase::ShaderType;

use super::{Column, Population, Storage, TILE_ITEMS, Totals};
use crate::gpu::{Bindings, Buffer, DispatchSize, Kernel, Moment, Uniform};

/// For `engine/events.wgsl`: where the events begin in the buffer of the totals, and how many tiles
/// have their counts together.
const FIRST_EVENT_WORD: u32 = (size_of::<Totals>() as u32 / 4).next_multiple_of(32);
const BUNDLE_TILES: u32 = 16;
/// With no more tiles, each adds up the counts of all, which saves a dispatch.
const FEW_TILES: u32 = 1024;

/// What happens to births that would take a population past its limit.
#[derive(Clone, Copy, Debug)]
pub enum Overflow {
    /// The limit is the capacity, unless that [grows](Population::grows). Children are refused at
    /// random, `litter` at a time, and every parent asks for that many. No parent may die then.
    Refuse { litter: u32 },
    /// As `Refuse` with single children, where parents may die as they breed. It costs a dispatch.
    RefuseAlsoHeirs,
    /// All are born, and the excess over `cap` then dies of `cause`, newborn or not.
    Cull { cap: u32, cause: u32 },
}

#[derive(Debug, ShaderType)]
struct Limit {
    population: u32,
    litter: u32,
    cause: u32,
}

#[derive(Clone, Debug)]
pub struct Compaction {
    pub population: Population,
    bindings: Bindings,
    overflow: Overflow,
    /// The dispatch arguments for the litters, the dead, the last kernel, and a workgroup to each litter.
    dispatch_args: Buffer,
    tile_ranks: Buffer,
    /// Only the checks lower it, to reach the scan without millions of agents.
    pub(super) few_tiles: u32,
    /// Whether watchers hear of its dead.
    is_watched: bool,
    /// See [`Self::followed_by`].
    after_listing: Option<Box<Kernel>>,
    pub(super) after_removal: Vec<Kernel>,
}

impl Compaction {
    /// For things that never breed, and whose deaths nobody watches.
    pub fn of_deaths(population: &Population) -> Self {
        let litters = Buffer::scratch(&format!("{} litters", population.name), 1);
        Self {
            is_watched: false,
            ..Self::with_litters(population, Overflow::Refuse { litter: 1 }, &litters)
        }
    }

    /// From the end of the world's metabolism, it takes the spare twin of the first column.
    pub fn new(population: &Population, overflow: Overflow) -> Self {
        Self::with_litters(
            population,
            overflow,
            &population.scratch_in_spare(population.columns[0].name),
        )
    }

    fn with_litters(population: &Population, overflow: Overflow, litters: &Buffer) -> Self {
        let (label, capacity) = (|part| format!("{} {part}", population.name), population.capacity);
        let limit = match overflow {
            Overflow::Refuse { litter } => Limit { population: capacity, litter, cause: 0 },
            Overflow::RefuseAlsoHeirs => Limit { population: capacity, litter: 1, cause: 0 },
            Overflow::Cull { cap, cause } => Limit { population: cap, litter: 1, cause },
        };
        let tiles = capacity.div_ceil(TILE_ITEMS).max(1);
        let words = FIRST_EVENT_WORD + 4 * tiles.next_multiple_of(BUNDLE_TILES) + 256 * tiles;
        let dispatch_args = Buffer::dispatch_args(&label("compaction args"), 4);
        let tile_ranks = Buffer::scratch(&label("tile ranks"), tiles + 1);
        let (fates, dead) =
            (&population.scratch.members_or_fates, &population.scratch.ranks_or_dead);
        let bindings = Bindings::about(&population.name)
            .with("fates", &fates.rarely_touched())
            .with("totals", &population.totals.lent(words).rarely_touched())
            .with("dead", &dead.rarely_touched())
            .with("litters", &litters.rarely_touched())
            .with("compaction", &Buffer::zeroed(&label("compaction"), 1))
            .with("limit", &Uniform::new(&label("limit"), &limit))
            .constant("FIRST_EVENT_WORD", FIRST_EVENT_WORD)
            .constant("BUNDLE_TILES", BUNDLE_TILES);
        let population = population.clone();
        let (after_listing, after_removal) = Default::default();
        Self {
            population,
            bindings,
            overflow,
            dispatch_args,
            tile_ranks,
            few_tiles: FEW_TILES,
            is_watched: true,
            after_listing,
            after_removal,
        }
    }

    /// With a kernel for whenever the dead have been listed, and some for the end of a removal
    /// between steps.
    pub(super) fn followed_by(self, listing: Kernel, after_removal: Vec<Kernel>) -> Self {
        Self { after_listing: Some(listing.into()), after_removal, ..self }
    }

    /// What `engine/fates.wgsl` and `engine/each_dead.wgsl` need.
    pub fn bindings(&self) -> Bindings {
        self.bindings.clone()
    }

    pub fn culls(&self) -> bool {
        matches!(self.overflow, Overflow::Cull { .. })
    }

    /// Lists the dead and the litters. It moves nobody.
    pub fn list(&self) -> Vec<Kernel> {
        let bindings = self.population.books().and(self.bindings());
        let most_tiles = self.population.capacity.div_ceil(TILE_ITEMS);
        let bindings = (bindings.with("sizes", &self.dispatch_args))
            .with("tile_ranks", &self.tile_ranks.rarely_touched())
            .constant("FEW_TILES", self.few_tiles);
        let groups = u32::from(most_tiles > self.few_tiles);
        let ranked = |path, moment, is_revised, bindings: Bindings| {
            let bindings = bindings.constant("IS_REVISED", is_revised);
            let scan = DispatchSize::Groups { groups, items: most_tiles };
            let kernel = Kernel { moment, ..bindings.kernel(path, self.population.each_tile()) };
            [bindings.kernel("engine/compaction_scan", scan), kernel]
        };
        let is_revised = !matches!(self.overflow, Overflow::Refuse { .. });
        let cull = is_revised.then(|| {
            let bindings = bindings.clone().constant("CULLS", self.culls());
            ranked(
                "engine/compaction_cull",
                self.culls().then_some(Moment::Culled),
                false,
                bindings,
            )
        });
        let moment = self.is_watched.then_some(Moment::Listed);
        let list = ranked("engine/compaction_list", moment, is_revised, bindings);
        let kernels = cull.into_iter().flatten().chain(list);
        kernels.chain(self.after_listing.as_deref().cloned()).collect()
    }

    /// Between [`Self::list`] and what follows it, a thread for each agent that died.
    pub fn each_dead(&self) -> DispatchSize {
        DispatchSize::Indirect(self.dispatch_args.clone(), 1)
    }

    /// The same for each parent.
    pub fn each_litter(&self) -> DispatchSize {
        DispatchSize::Indirect(self.dispatch_args.clone(), 0)
    }

    /// A workgroup for each.
    pub fn group_per_litter(&self) -> DispatchSize {
        DispatchSize::Indirect(self.dispatch_args.clone(), 3)
    }

    /// Makes the children, with the world's file at `path` as `engine/births.wgsl` describes.
    pub fn births(&self, path: &'static str, bindings: &Bindings) -> Kernel {
        let agents = &self.population;
        let mut bindings = bindings.clone().and(agents.making_agents()).and(self.bindings());
        if agents.scalar("second_parent").is_none() {
            bindings = bindings.define("fn second_parent(parent: u32) -> u32 { return parent; }");
        }
        let births = bindings.import("engine/births").kernel(path, self.each_litter());
        Kernel { moment: Some(Moment::Born), ..births }
    }

    /// Closes the holes that are left, and sets the new counts.
    pub fn close(&self) -> Vec<Kernel> {
        let agents = &self.population;
        let swap = match agents.handles {
            Some(_) => "let free = handles[b]; handles[b] = handles[a]; handles[a] = free;",
            None => "",
        };
        let bindings = (agents.freeing_entries().and(self.bindings()))
            .define(format!("fn swap_handles(a: u32, b: u32) {{ {swap} }}"));
        let kernel = |path, columns: &[&Column]| {
            let moves: String =
                columns.iter().map(|column| column.copy("source", "slot")).collect();
            (bindings.clone())
                .define(format!("fn move_columns(source: u32, slot: u32) {{\n{moves}}}"))
                .kernel(path, DispatchSize::Indirect(self.dispatch_args.clone(), 2))
        };
        let moving: Vec<_> =
            agents.columns.iter().filter(|c| c.storage != Storage::Pooled).collect();
        // Besides its columns, the last kernel binds six buffers at most, and the others one.
        let (last, rest) = moving.split_at(moving.len().min(agents.storage_buffers - 6));
        let moves = rest.chunks(agents.storage_buffers - 1);
        let moves = moves.map(|columns| kernel("engine/compaction_move", columns));
        moves.chain([kernel("engine/compaction_close", last)]).collect()
    }
}

/// The number that fates give one of a world's `causes` of death.
pub fn cause_number(causes: &[impl AsRef<str>], name: &str) -> u32 {
    let before = causes.iter().take_while(|cause| cause.as_ref() != name).count();
    debug_assert!(before < causes.len(), "{name} is no cause of death");
    1 + before as u32
}
