//! Links between agents, at any distance.
//!
//! The links are a population. Each begins with the pool entries of its two *ends*, first the source
//! and then the target, so end `2 * link + 1` is a target. A pair of agents has one link at most.
//!
//! The *adjacency* lists each agent's ends in the order of the links. That order follows from the
//! agents' slots and never from their entries, so it is the same after a snapshot. The grid's stable
//! sort builds the lists, with ends for agents and entries for cells, but only in a step that has
//! made or broken a link.

mod rows;
mod tools;

use encase::ShaderType;

pub use rows::{BadLink, ENDS};

use super::roster::Roster;
use super::scan::{self, Scan};
use super::{Column, Compaction, Counts, Population, Scalar, ScalarKind};
use crate::gpu::{Array, Bindings, DispatchSize, Kernel, Moment, Uniform};

/// The name of their population.
pub const LINKS: &str = "links";
/// One thread walks all the links of an agent.
pub const MAX_DEGREE: u32 = 16_384;
/// Their ends are then numbered within 28 bits, as the sort needs.
pub const MAX_LINKS: u32 = 1 << 27;

/// The uniform of the founding's `engine/links/admit.wgsl`.
#[derive(Debug, ShaderType)]
struct LinkFounding {
    count: u32,
}

/// What a world does with its links between steps.
#[derive(Clone, Debug)]
pub struct Linking {
    /// Makes those of step 0, once the founders are complete.
    pub founding: Vec<Kernel>,
    /// Builds the adjacency of links that have been loaded.
    pub indexing: Vec<Kernel>,
    /// Where each entry's ends begin in the adjacency.
    pub starts: Array<u32>,
}

#[derive(Clone, Debug)]
pub struct Links {
    pub population: Population,
    roster: Roster,
    compaction: Compaction,
    starts: Array<u32>,
    bindings: Bindings,
    /// What the sort of the ends works in.
    sorting: Bindings,
    /// The ends that are to be sorted, as if they were a population.
    end_counts: Array<Counts>,
    degree_scan: [Kernel; 2],
}

/// A count for each agent, and one for their sum. No adapter holds 2^30 agents.
fn scan_length(agents: &Population) -> u32 {
    agents.capacity.min(1 << 30) + 1
}

impl Links {
    /// Each of the `fields` is one word.
    pub fn new(roster: &Roster, fields: &[Scalar], capacity: u32) -> Self {
        let ends = ENDS.map(|name| Scalar::new(name, ScalarKind::Count));
        let mut column = Column::new("link_rows", "LinkRow").member("ends", "array<u32, 2>", ends);
        for field in fields {
            let member = format!("own_{}", field.name);
            column = column.member(&member, field.kind.wgsl_type(), [field.clone()]);
        }
        let mut population = Population::unsorted(LINKS, 0, capacity, vec![column]);
        (population.grows, population.is_links) = (true, true);

        let (end_count, length) = (capacity.saturating_mul(2), scan_length(&roster.agents));
        let [starts, degrees] = ["link starts", "link degrees"]
            .map(|label| Array::<u32>::zeroed(label, length.next_multiple_of(scan::ALIGNMENT)));
        let [largest, span] = ["largest degree", "link span"].map(|it| Array::<u32>::zeroed(it, 1));
        let scan = Scan {
            name: "degrees",
            length,
            counts: &degrees,
            starts: &starts,
            largest: &largest,
            keeps_counts: false,
        };
        // The GPU sets the span to 0 in a step that changes no link.
        let degree_scan = scan.kernels(Bindings::about(LINKS)).map(|mut kernel| {
            kernel.program.bindings = kernel.program.bindings.with("span", &span);
            kernel
        });
        let blank = population.blank_link().into_iter().map(|word| format!("{word}u"));
        let bindings = (Bindings::default().with("link_words", population.words(0)))
            .with("link_counts", &population.counts)
            .with("link_starts", &starts)
            .with("adjacency", &Array::<[u32; 2]>::scratch("adjacency", end_count))
            .constant("LINK_WORDS", population.columns[0].stride())
            .constant("MAX_DEGREE", MAX_DEGREE)
            .define(format!("const BLANK_LINK = array({});", Vec::from_iter(blank).join(", ")));
        let sorting = (Bindings::default().with("starts", &starts).with("degrees", &degrees))
            .with("max_occupancy", &largest)
            .with("degree_span", &span)
            .with("cell_ranks", &population.scratch.ranks_or_dead.lent(end_count))
            .with("members", &population.scratch.members_or_fates.lent(end_count));
        let (roster, compaction) = (roster.clone(), Compaction::of_deaths(&population));
        let end_counts = Array::zeroed("link end counts", 1);
        Self { population, roster, compaction, starts, bindings, sorting, end_counts, degree_scan }
    }

    /// What `engine/links/adjacency.wgsl` needs.
    pub fn bindings(&self) -> Bindings {
        self.bindings.clone()
    }

    fn of_agents(&self) -> Bindings {
        self.roster.with_agents().and(self.bindings())
    }

    fn of_links(&self) -> Bindings {
        self.population.books().and(self.bindings())
    }

    /// Has `agents` cut the links of those that it lists as dead, and take them out after a tool.
    pub fn attend(&self, agents: Compaction) -> Compaction {
        let bindings = self.of_agents().and(agents.bindings());
        let cut = bindings.kernel("engine/links/cut_dead", agents.each_dead());
        agents.followed_by(cut, self.pruning())
    }

    /// Takes out the links that are marked as cut, and indexes the rest.
    pub fn pruning(&self) -> Vec<Kernel> {
        [self.sweep(), vec![self.admission(Admitted::Nothing, true)], self.sort()].concat()
    }

    fn sweep(&self) -> Vec<Kernel> {
        let bindings = self.of_links().and(self.compaction.bindings());
        let mark = bindings.kernel("engine/links/sweep", self.population.each_live());
        [vec![mark], self.compaction.list(), self.compaction.close()].concat()
    }

    /// Makes room at the end of the links, and sizes the sort. `has_swept` tells if a sweep went before.
    fn admission(&self, admitted: Admitted<'_>, has_swept: bool) -> Kernel {
        let bindings = (self.of_links().and(self.sorting.clone()).and(self.compaction.bindings()))
            .with("agent_counts", &self.roster.agents.counts)
            .with("end_counts", &self.end_counts)
            .define(match has_swept {
                true => "fn has_changed() -> bool { return compaction.holes > 0u; }",
                false => "fn has_changed() -> bool { return ALWAYS_SORTS; }",
            })
            .constant("ALWAYS_SORTS", !matches!(admitted, Admitted::Requests(_)));
        let (bindings, count) = match admitted {
            Admitted::Nothing => (bindings, "0u"),
            Admitted::Founders(uniform) => (bindings.with("founding", uniform), "founding.count"),
            Admitted::Requests(ranks) => {
                (bindings.with("ranks", ranks), "ranks[agent_counts.live]")
            }
        };
        (bindings.define(format!("fn links_due() -> u32 {{ return {count}; }}")))
            .kernel("engine/links/admit", DispatchSize::ONE_GROUP)
    }

    /// Follows an [admission](Self::admission).
    fn sort(&self) -> Vec<Kernel> {
        let bindings = self.of_links().and(self.sorting.clone()).import("engine/links/as_grid");
        let bindings =
            bindings.with("counts", &self.end_counts).with("totals", &self.roster.agents.totals);
        let each_end = |path| bindings.kernel(path, self.population.each_merged());
        let placing = ["engine/grid_scatter", "engine/grid_place"].map(each_end);
        [&[each_end("engine/links/count_ends")], &self.degree_scan[..], &placing].concat()
    }

    /// The end of a step, once the agents are packed again. Links are cut first, and then made.
    pub fn changes(&self, can: LinkChanges) -> Vec<Kernel> {
        let (agents, length) = (&self.roster.agents, scan_length(&self.roster.agents));
        let [accepted, ranks] = ["links accepted", "link ranks"]
            .map(|label| Array::<u32>::zeroed(label, length.next_multiple_of(scan::ALIGNMENT)));
        let bindings = self.of_agents().with("accepted", &accepted).with("ranks", &ranks);
        let each_agent = |path| bindings.kernel(path, agents.each_live());
        let has_sweep = can.cut || can.ask_to_break;
        let mut kernels =
            Vec::from_iter(can.ask_to_break.then(|| each_agent("engine/links/cut_asked")));
        if can.ask_to_make {
            let scan = Scan {
                name: "new links",
                length,
                counts: &accepted,
                starts: &ranks,
                largest: &Array::<u32>::zeroed("most new links", 1),
                keeps_counts: false,
            };
            kernels.push(each_agent("engine/links/accept"));
            kernels.extend(scan.kernels(Bindings::about("new links")));
        }
        kernels.extend(if has_sweep { self.sweep() } else { Vec::new() });
        if can.ask_to_make {
            let admission = self.admission(Admitted::Requests(&ranks), has_sweep);
            kernels.push(Kernel { moment: Some(Moment::Linking), ..admission });
            kernels.push(each_agent("engine/links/make"));
        } else if has_sweep {
            kernels.push(self.admission(Admitted::Nothing, true));
        } else {
            return kernels;
        }
        [kernels, self.sort()].concat()
    }

    /// `make` fills the `count` links of step 0. It marks as cut one that is not to be.
    pub fn linking(&self, count: u32, make: Vec<Kernel>) -> Linking {
        let uniform = Uniform::new("link founding", &LinkFounding { count });
        let indexing = [vec![self.admission(Admitted::Nothing, false)], self.sort()].concat();
        let repeats = self.of_links().with("totals", &self.roster.agents.totals);
        let founding = [
            vec![self.admission(Admitted::Founders(&uniform), false)],
            make,
            self.sweep(),
            indexing.clone(),
            vec![repeats.kernel("engine/links/cut_repeats", self.population.each_live())],
            self.pruning(),
        ];
        Linking { founding: founding.concat(), indexing, starts: self.starts.clone() }
    }
}

/// What the rules of a world can do to its links in a step.
#[derive(Clone, Copy, Debug)]
pub struct LinkChanges {
    /// By a death, or by a mark on the link.
    pub cut: bool,
    pub ask_to_break: bool,
    pub ask_to_make: bool,
}

#[derive(Clone, Copy)]
enum Admitted<'a> {
    Nothing,
    Founders(&'a Uniform<LinkFounding>),
    /// With the scan of how many each agent makes.
    Requests(&'a Array<u32>),
}
