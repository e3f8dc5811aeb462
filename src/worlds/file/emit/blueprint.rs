//! A world file's blueprint: its populations and the stages of its step.

use std::collections::BTreeMap;
use std::sync::Arc;

use encase::ShaderType;
use serde_json::Value;

use super::Emitted;
use super::columns::{MOVING, SENSES, member_for};
use crate::engine::cell_census::CellCensus;
use crate::engine::lattice::{LatticeOptions, Stocks};
use crate::engine::lattice_spans::Spans;
use crate::engine::links::{LINKS, Links};
use crate::engine::measures::GLOBALS;
use crate::engine::neighbours::{Search, SearchKernel, Walk};
use crate::engine::occupancy::Occupancy;
use crate::engine::paths::Paths;
use crate::engine::roster::Roster;
use crate::engine::{Compaction, Grid, Overflow, Population, Redraw, Spawner, cause_number, clock};
use crate::error::{Error, Result};
use crate::gpu::{Bindings, Buffer, DispatchSize, Kernel, ShaderVariant, Uniform};
use crate::render::Colouring;
use crate::worlds::file::language::{HOOKS, Site};
use crate::worlds::file::origin::FileOrigin;
use crate::worlds::file::plan::{Plan, Sizes};
use crate::worlds::{Blueprint, Room, Scale, Stage, Warning};

/// The twin of that in `world_file/base.wgsl`.
#[derive(Debug, ShaderType)]
struct Setting {
    scale: f32,
    reach: f32,
    spacing: f32,
}

/// The engine's parts for one world, and what all its shaders are offered.
pub struct Parts<'a> {
    pub plan: &'a Plan,
    shaders: &'a BTreeMap<Site, Arc<str>>,
    pub sizes: Sizes,
    pub grid: Grid,
    pub stocks: Option<Stocks>,
    pub occupancy: Option<Occupancy>,
    pub roster: Option<Roster>,
    pub links: Option<Links>,
    pub compaction: Compaction,
    shader_variant: ShaderVariant,
    /// Gives the children's wide arrays their `@mutate`.
    pub mutation: Option<Kernel>,
    bindings: Bindings,
}

impl Emitted {
    pub fn blueprint(
        &self,
        origin: &FileOrigin,
        values: &Value,
        scale: Scale,
        room: Room,
        spans: Spans,
    ) -> Result<Blueprint> {
        let blame = |problem| origin.blame(problem, &self.plan.parsed.tree.text);
        self.plan.unmet(values).map_err(blame)?.map_or(Ok(()), |why| Err(Error::input(why)))?;
        let sizes = self.plan.sizes(values, scale, room).map_err(blame)?;
        let stocks = self.plan.stocks(values, sizes.factor).map_err(blame)?;
        let edges = self.plan.cell_edges(values).map_err(blame)?;
        let is_rule_short = self.plan.is_cell_rule_short();
        let options = LatticeOptions { edges, spans, is_rule_short, agents: sizes.own_founders };
        let stocks = (!stocks.is_empty()).then(|| {
            Stocks::new(&self.plan.cell_fields(), sizes.lattice, sizes.space, &stocks, options)
        });
        let agents = self.population(origin, &sizes).binding_at_most(room.device.storage_buffers);
        let own = Bindings::for_world_file(&origin.name, !origin.is_built_in);
        let globals = self.plan.global_population();
        let own = own.and(globals.as_ref().map(Population::column_bindings).unwrap_or_default());
        let own = own.and(self.plan.parameter_bindings(values)?);
        let deviations = self.plan.deviations(values, sizes.factor).map_err(blame)?;
        let mut parts = self.parts(&agents, sizes, stocks, own, room.device.shader_variant);
        parts.mutation = parts.mutating(&deviations);

        let cell_founding = (parts.stocks.iter())
            .map(|it| it.rewrite("world_file/found_cells", &parts.with(Site::FoundCells), false));
        let trial = (parts.has_loops(Site::Picture)).then(|| match agents.is_absent {
            false => parts.with(Site::Picture).kernel("world_file/try_picture", agents.each_live()),
            true => {
                parts.with(Site::Picture).kernel("world_file/try_ground", DispatchSize::ONE_GROUP)
            }
        });
        let founders = (parts.runs(Site::Found))
            .then(|| agents.founding("world_file/newcomer", &parts.with(Site::Found)));
        let unused = self.plan.warnings.iter().map(|text| Warning {
            if_changed: None,
            text: format!("{}: {text}", origin.shown_path),
            raises_limit: false,
        });
        Ok(Blueprint {
            populations: [parts.agents()]
                .into_iter()
                .chain(parts.cells())
                .cloned()
                .chain(globals)
                .chain(parts.links.iter().map(|links| links.population.clone()))
                .collect(),
            causes: self.plan.causes(),
            founding: parts
                .global_founding()
                .into_iter()
                .chain(cell_founding)
                .chain(founders.into_iter().flatten())
                .chain(trial)
                .collect(),
            images: Vec::new(),
            redraw: parts.redraw(),
            grounding: None,
            deriving: None,
            still: Vec::new(),
            paths: parts
                .stocks
                .iter()
                .flat_map(|it| Paths::all(it, &self.plan.distances))
                .collect(),
            housing: parts.housing(),
            linking: parts.linking(),
            stages: parts.stages(values),
            measures: parts.measuring(),
            cell_census: parts.cell_census(),
            faults: self.faults(origin),
            view: parts.view().into(),
            interaction: parts.interaction().into(),
            warnings: parts.sizes.warnings.into_iter().chain(unused).collect(),
        })
    }

    fn population(&self, origin: &FileOrigin, sizes: &Sizes) -> Population {
        let Plan { state, step, .. } = &self.plan;
        let is_taken = (origin.name == GLOBALS && !state.globals.is_empty())
            || (origin.name == LINKS && self.plan.parsed.tree.has_links());
        let name = if is_taken || ["lattice", ""].contains(&&*origin.name) {
            "agents"
        } else {
            &origin.name
        };
        let population = if step.sorts { Population::sorted } else { Population::unsorted };
        let mut agents =
            population(name, sizes.founders, sizes.capacity, self.plan.agent_columns(sizes));
        (agents.grows, agents.crowd) = (sizes.grows, step.sorts.then_some(sizes.crowd));
        agents.is_absent = !self.plan.parsed.has_agents;
        let fields = state.fields.iter().flat_map(|field| &field.leaves).map(|leaf| &*leaf.name);
        agents.listing_last(
            &fields.chain(["parent", "second_parent", "founder", "generation"]).collect::<Vec<_>>(),
        )
    }

    fn parts(
        &self,
        agents: &Population,
        sizes: Sizes,
        stocks: Option<Stocks>,
        own: Bindings,
        shader_variant: ShaderVariant,
    ) -> Parts<'_> {
        let Plan { step, layout, .. } = &self.plan;
        let grid = Grid::new(agents, sizes.space, sizes.grid_cell);
        let grid = if step.claims { grid.clearing_claims() } else { grid };
        let copy_words = self.plan.copied_leaves().count() as u32;
        let occupancy = step.occupying.map(|_| Occupancy::new(agents, sizes.tiling(), copy_words));
        // Every child that has a cell then has room.
        let fills_cells = occupancy.is_some() && sizes.capacity == sizes.tiling().count();
        let overflow = match sizes.cap {
            Some(cap) => Overflow::Cull { cap, cause: cause_number(&self.plan.causes(), "culled") },
            None if !(sizes.grows || fills_cells) && step.breeds && step.dies => {
                Overflow::RefuseAlsoHeirs
            }
            None => Overflow::Refuse { litter: 1 },
        };
        let roster = step.relating.map(|relating| Roster::new(agents, relating.row));
        let links = roster.as_ref().and_then(|roster| self.plan.links(roster, &sizes));
        let compaction =
            links.iter().fold(Compaction::new(agents, overflow), |it, links| links.attend(it));
        let setting =
            Setting { scale: sizes.factor as f32, reach: sizes.reach, spacing: sizes.spacing };
        let counted = stocks.as_ref().filter(|_| agents.is_absent).map_or(agents, |it| &it.cells);
        let mut bindings = (own.and(stocks.as_ref().map(Stocks::bindings).unwrap_or_default()))
            .and(agents.bindings_for_rules())
            .and(occupancy.as_ref().map(Occupancy::bindings).unwrap_or_default())
            .and(roster.as_ref().map(Roster::bindings).unwrap_or_default())
            .and(links.as_ref().map(Links::bindings).unwrap_or_default())
            .and(grid.bindings())
            .and(compaction.bindings())
            .and(Colouring::palette())
            .with("setting", &Uniform::new("setting", &setting))
            .with("agent_counts", &counted.counts)
            .with("claims", &agents.scratch.cells_or_claims)
            .with("intents", &Buffer::scratch("intents", agents.capacity))
            .constant("ONE_PER_CELL", occupancy.is_some())
            .constant("IS_OPEN", sizes.is_open)
            .constant("IS_SORTED", step.sorts);
        for (index, name) in SENSES.into_iter().enumerate().take(layout.sense_buffers) {
            let buffer = match step.sorts && index < layout.moving_columns {
                true => agents.scratch_in_spare(MOVING[index].0),
                false => Buffer::scratch(name, agents.capacity),
            };
            bindings = bindings.with(name, &buffer);
        }
        Parts {
            plan: &self.plan,
            shaders: &self.shaders,
            sizes,
            grid,
            stocks,
            occupancy,
            roster,
            links,
            compaction,
            shader_variant,
            mutation: None,
            bindings,
        }
    }

    /// For each function, all that it can do wrong, and what the number that comes with that is of.
    fn faults(&self, origin: &FileOrigin) -> Arc<[(String, &'static str)]> {
        let hooks = HOOKS.iter().map(|hook| {
            let culprit = match hook.sites[0] {
                Site::FoundCells | Site::UpdateCells => "cell",
                Site::FoundLinks => "link",
                Site::UpdateLinks => "a link of agent",
                _ => "agent",
            };
            (format!("`{}`", hook.name()), culprit)
        });
        let reasons = self.plan.reasons();
        let of_function = |(subject, culprit): (String, &'static str)| {
            reasons
                .iter()
                .map(move |it| (format!("{}: {subject} {it}", origin.shown_path), culprit))
        };
        hooks.chain([("a measure".to_owned(), "agent")]).flat_map(of_function).collect()
    }
}

impl Parts<'_> {
    pub fn agents(&self) -> &Population {
        &self.grid.population
    }

    pub fn cells(&self) -> Option<&Population> {
        self.stocks.as_ref().map(|stocks| &stocks.cells)
    }

    pub fn runs(&self, site: Site) -> bool {
        self.shaders.contains_key(&site)
    }

    fn has_loops(&self, site: Site) -> bool {
        self.plan.shaders.get(&site).is_some_and(|shader| shader.has_loops)
    }

    /// With the generated part of the site's shader.
    pub fn with(&self, site: Site) -> Bindings {
        self.bindings.clone().define(self.shaders.get(&site).cloned().unwrap_or_default())
    }

    /// Numbers have a mean there only where the cells are all that there is to count.
    fn cell_census(&self) -> CellCensus {
        let is_free = |name: &str| self.plan.measures.iter().all(|column| column.name != name);
        let has_mean = |name: &str| self.agents().is_absent && is_free(name);
        self.stocks.as_ref().map(|stocks| CellCensus::of(stocks, has_mean)).unwrap_or_default()
    }

    fn redraw(&self) -> Option<Redraw> {
        let (_, leaf, column) = self.plan.moving(self.plan.state.bit_of("species")).next()?;
        let species = format!("{}[slot].{}", MOVING[column].0, member_for(leaf));
        let has_loops = self.has_loops(Site::Found) || self.plan.layout.wide_columns > 0;
        let (bindings, founders) = (self.with(Site::Found), self.sizes.own_founders);
        Some(self.agents().redraw("world_file/newcomer", &bindings, &species, founders, has_loops))
    }

    fn stages(&self, values: &Value) -> Vec<Stage> {
        let (Self { grid, compaction, .. }, agents, step) = (self, self.agents(), &self.plan.step);
        let mut stages = vec![if self.plan.doc().has("arrivals") {
            let site = if self.runs(Site::Arrive) { Site::Arrive } else { Site::Found };
            let arrivals = Spawner { population: agents, per_second: self.sizes.arrivals };
            let kernels = arrivals.kernels("world_file/newcomer", &self.with(site));
            Stage::new("spawn", kernels.into_iter().chain(self.housing_arrivals()))
        } else {
            Stage::new("spawn", [clock::tick(agents)])
        }];
        if step.sorts {
            stages.push(Stage::new("grid", grid.sort()));
        }
        stages.extend(self.relating_stage());
        if step.meets {
            let budget = values["neighbours"]["budget"].as_u64().unwrap_or(0) as u32;
            let (path, batch, walk) = match self.shader_variant {
                ShaderVariant::Cpu if step.can_share_walks => {
                    ("world_file/shared_forces", 1, Walk::Shared)
                }
                _ => ("world_file/forces", step.batch, Walk::Plain),
            };
            let search = SearchKernel { path, seekers: agents, grid, batch, walk };
            let is_for_cpu = self.shader_variant == ShaderVariant::Cpu && step.is_meet_plain;
            let bindings = self.with(Site::Meet).constant("FOR_CPU", is_for_cpu);
            let forces = Search { budget }.kernel(&bindings, search);
            stages.push(Stage::new("forces", [forces.then_swap(agents.rewritten_sets())]));
        }
        if !agents.is_absent {
            stages.extend(self.acting());
        }
        if step.has_turnover {
            let kernels = self.listing_and_births().into_iter().chain(self.mutation.clone());
            stages.push(Stage::new("reproduce", kernels.chain(compaction.close())));
        }
        stages.extend(self.relinking_stage());
        if let Some(stocks) = &self.stocks {
            let bindings = self.runs(Site::UpdateCells).then(|| self.with(Site::UpdateCells));
            let update = bindings.map(|it| stocks.rewrite("world_file/update_cells", &it, true));
            stages.push(Stage::new("lattice", update));
        }
        stages.extend(self.global_stage());
        stages
    }
}
