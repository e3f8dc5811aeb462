//! Which shaders a world has, and what each one holds, loads and stores.

use std::collections::BTreeMap;

use wgsl_parse::syntax::{Expression, TypeExpression};

use super::arrays::{ArrayUse, Arrays};
use super::measures::MeasureColumn;
use super::network::NetworkFunction;
use super::state::State;
use super::step::Step;
use super::unrolling::{self, Unrolled};
use super::usage::{Usage, Usages};
use crate::worlds::file::language::{Ability, HOOKS, Hook, Site};
use crate::worlds::file::problem::Checked;
use crate::worlds::file::read::{HELPER, Item, Node, Number, Parsed, Shape};

/// The structs that the generated code names.
const STRUCTS: [&str; 4] = ["Agent", "Senses", "Cell", "Params"];

/// The sites of the shader that meets and then acts.
pub const JOINT: &[Site] = &[Site::Act, Site::Meet];

/// How a shader gets at the agents' columns.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ColumnAccess {
    Reads,
    Writes,
    /// It writes the next state of the one column into its spare set.
    Rewrites,
    /// It makes agents, so the engine has declared the columns.
    Makes,
}

/// A shader holds only what it needs, so an edit compiles again only the shaders that it touches.
#[derive(Debug)]
pub struct ShaderPlan {
    /// More than one where `act` runs in the kernel of `meet`.
    pub sites: Vec<Site>,
    /// Also those that the file does not have.
    pub hooks: Vec<&'static Hook>,
    /// The names of the user's declarations, and those of the helpers with their prefix.
    pub items: Vec<String>,
    pub helpers: Vec<String>,
    pub needs: Vec<Ability>,
    pub access: ColumnAccess,
    /// The fields of the thread's own agent.
    pub me: Usage,
    /// Those that it reads of a neighbour.
    pub other: u64,
    pub arrays: ArrayUse,
    pub writes_wide: bool,
    pub has_loops: bool,
    /// Whether it binds the world's state.
    pub uses_globals: bool,
    pub unrolled: Unrolled,
}

impl ShaderPlan {
    pub fn calls(&self, helper: &str) -> bool {
        self.helpers.iter().any(|name| name.strip_prefix(HELPER) == Some(helper))
    }

    pub fn is_at(&self, site: Site) -> bool {
        self.sites.contains(&site)
    }
}

/// How agents are drawn in a world with no `look`.
#[derive(Debug)]
pub struct DefaultLook {
    /// The field that shows which way an agent goes.
    pub direction: Option<String>,
    pub has_species: bool,
}

impl DefaultLook {
    pub fn of(state: &State, dimensions: usize) -> Self {
        let vector = Shape::Vector(Number::Float, dimensions);
        let mut vectors = state.fields.iter().filter(|it| it.shape == vector).map(|it| &it.name);
        let direction =
            vectors.find(|name| ["velocity", "heading", "direction"].contains(&&***name));
        Self { direction: direction.cloned(), has_species: state.bit_of("species") != 0 }
    }
}

pub struct Planner<'a> {
    pub parsed: &'a Parsed,
    pub usages: &'a Usages,
    pub state: &'a State,
    pub arrays: &'a Arrays,
    pub measures: &'a [MeasureColumn],
    pub network: Option<&'a NetworkFunction>,
    pub default_look: &'a DefaultLook,
}

fn hooks_at(sites: &[Site]) -> impl Iterator<Item = &'static Hook> {
    HOOKS.iter().filter(|hook| hook.sites.iter().any(|site| sites.contains(site)))
}

/// Whether it is `Agent`, or a pointer to one.
fn is_agent(ty: &TypeExpression) -> bool {
    let mut arguments = ty.template_args.iter().flatten().map(|it| it.expression.node());
    *ty.ident.name() == "Agent"
        || arguments.any(|it| matches!(it, Expression::TypeOrIdentifier(inner) if is_agent(inner)))
}

impl Planner<'_> {
    pub fn has_hooks(&self, site: Site) -> bool {
        hooks_at(&[site]).any(|hook| self.parsed.tree.hook(hook.name()).is_some())
    }

    pub fn shaders(&self, step: &Step) -> Checked<BTreeMap<Site, ShaderPlan>> {
        let tree = &self.parsed.tree;
        let has_cells = !self.state.stocks.is_empty();
        let is_measured = |site| self.measures.iter().any(|column| column.site == site);
        let runs = [
            (Site::Found, self.parsed.has_agents),
            (Site::Arrive, self.has_hooks(Site::Arrive)),
            (Site::Roster, step.relating.is_some()),
            (Site::FoundLinks, tree.has_links()),
            (Site::UpdateLinks, self.has_hooks(Site::UpdateLinks)),
            (Site::MeetLinks, self.has_hooks(Site::MeetLinks)),
            (Site::Meet, step.meets),
            (Site::Act, self.parsed.has_agents && !step.acts_at_once),
            (Site::Settle, step.settles),
            (Site::Births, step.breeds),
            (Site::Nests, step.breeds && step.occupying.is_some()),
            (Site::Housing, step.occupying.is_some() || step.books_in_turns()),
            (Site::FoundCells, has_cells),
            (Site::UpdateCells, step.rewrites_cells),
            (Site::PaintCells, has_cells),
            (Site::Network, self.network.is_some()),
            (Site::Picture, true),
            (Site::LinkPicture, tree.has_links()),
            (Site::AgentMeasures, is_measured(Site::AgentMeasures)),
            (Site::CellMeasures, is_measured(Site::CellMeasures)),
            (Site::LinkMeasures, is_measured(Site::LinkMeasures)),
            (Site::DerivedMeasures, is_measured(Site::DerivedMeasures)),
            (Site::FoundGlobals, tree.has_globals()),
            (Site::Globals, self.has_hooks(Site::Globals)),
        ];
        let plan = |site| {
            let is_joint = site == Site::Meet && step.acts_at_once;
            let mut shader =
                self.shader(if is_joint { JOINT } else { std::slice::from_ref(&site) })?;
            if is_joint {
                (shader.access, shader.me) = (ColumnAccess::Rewrites, Usage::ALL);
            }
            if site == Site::Act && step.claims {
                shader.me.read |= step.party_fields;
                shader.arrays.uses_wide |= step.stages_wide_arrays;
                shader.has_loops |= step.stages_wide_arrays;
            }
            step.occupying.iter().for_each(|it| it.adjust(site, &mut shader, self.state));
            step.relating.iter().try_for_each(|it| it.adjust(site, &mut shader, self.parsed))?;
            Ok((site, shader))
        };
        runs.into_iter().filter(|(_, runs)| *runs).map(|(site, _)| plan(site)).collect()
    }

    /// The first of the `sites` decides how it gets at the agents.
    pub fn shader(&self, sites: &[Site]) -> Checked<ShaderPlan> {
        let (Parsed { tree, helpers, .. }, site) = (self.parsed, sites[0]);
        let hooks: Vec<_> = hooks_at(sites).collect();
        let measures = self.measures.iter().filter(|column| column.site == site);
        let network = self.network.filter(|_| site == Site::Network);
        let marked: Vec<_> =
            measures.map(|it| &*it.function).chain(network.map(|it| &*it.name)).collect();
        let roots = hooks.iter().filter_map(|hook| tree.hook(hook.name()));
        let roots: Vec<_> = roots.chain(marked.iter().filter_map(|it| tree.function(it))).collect();
        let uses_globals = tree.has_globals()
            && (matches!(site, Site::FoundGlobals | Site::Globals | Site::DerivedMeasures)
                || (tree.reachable(roots.clone()).iter().flat_map(|item| &item.mentions))
                    .any(|mention| mention.name == "globals"));
        let structs = STRUCTS.into_iter().chain(uses_globals.then_some("Globals"));
        let structs = structs.chain(tree.has_link_fields().then_some("Link"));
        let items = tree.reachable(structs.filter_map(|it| tree.item(it)).chain(roots.clone()));

        let (mut me, mut other) = (Usage::default(), self.state.bit_of("position"));
        let mut own_helpers = Vec::new();
        for hook in &hooks {
            let Some(signature) = helpers.signature_of(hook) else { continue };
            own_helpers.extend(signature.mentions.iter().map(|mention| &*mention.name));
            let arguments = self.parsed.arguments_of(hook).into_iter();
            let mut agents = (arguments.enumerate().filter(|(_, argument)| is_agent(&argument.ty)))
                .map(|(index, _)| self.usages.of_argument(hook.name(), index));
            me = me.and(agents.next().unwrap_or_default());
            other |= agents.next().unwrap_or_default().read;
        }
        if matches!(site, Site::AgentMeasures | Site::Network) {
            me = marked.iter().fold(me, |me, name| me.and(self.usages.of_argument(name, 0)));
        }
        match site {
            // Their other agents come from the roster.
            Site::MeetLinks => other = 0,
            Site::UpdateLinks => (me, other) = Default::default(),
            // Both ends are loaded alike.
            Site::LinkPicture => me.read |= other,
            Site::LinkMeasures => {
                let first = |name| usize::from(self.parsed.types.signature(name).0[0] == "Link");
                let ends =
                    marked.iter().flat_map(|name| [0, 1].map(|end| (name, first(name) + end)));
                me = ends.fold(me, |me, (name, end)| me.and(self.usages.of_argument(name, end)));
            }
            _ => {}
        }
        let (own_fields, drawn_with) = self.needs_of_template(site);
        me.read |= own_fields;
        let used = helpers.used_by(tree, &items).into_iter().map(|(_, helper)| helper);
        let own_helpers =
            own_helpers.into_iter().chain(drawn_with).filter_map(|it| helpers.item(it));
        let used = helpers.0.reachable(used.chain(own_helpers));
        let needs = used.iter().map(|helper| helpers.needs(helper)).collect::<Checked<Vec<_>>>()?;

        let access = match site {
            Site::Found | Site::Arrive | Site::Births => ColumnAccess::Makes,
            Site::Act | Site::Settle | Site::Housing => ColumnAccess::Writes,
            _ => ColumnAccess::Reads,
        };
        if matches!(site, Site::Found | Site::Arrive) {
            me = Usage::ALL;
        }
        let arrays = self.arrays.use_in(site, tree, &roots)?;
        let writes_wide = match arrays.is_by_value {
            true => access != ColumnAccess::Reads && me.written & self.state.wide_bits() != 0,
            false => !arrays.assignments.is_empty(),
        };
        let names = |items: &[&Item]| items.iter().map(|item| item.name.clone()).collect();
        let looks_around = needs.iter().any(|needs| needs.contains(&Ability::Neighbours));
        let unrolled = roots.first().filter(|_| looks_around).map(|it| unrolling::find(tree, it));
        let unrolled = unrolled.unwrap_or_default();
        let loops =
            |node: Node<'_>| node.is_loop() && unrolling::rounds_of(&unrolled, node).is_none();
        Ok(ShaderPlan {
            has_loops: arrays.is_by_value || items.iter().flat_map(|it| it.nodes()).any(loops),
            unrolled,
            sites: sites.to_vec(),
            items: names(&items),
            helpers: names(&used),
            needs: needs.concat(),
            hooks,
            access,
            me,
            other,
            arrays,
            writes_wide,
            uses_globals,
        })
    }

    /// The fields that teem's own part of a shader reads, and the helpers that it calls.
    fn needs_of_template(&self, site: Site) -> (u64, Vec<&'static str>) {
        let (mut fields, mut helpers) = (self.state.bit_of("position"), Vec::new());
        let lacks = |hook| self.parsed.tree.function(hook).is_none();
        match site {
            Site::Meet | Site::MeetLinks | Site::Network => {}
            Site::Picture => {
                if lacks("look") {
                    let direction = self.default_look.direction.as_deref();
                    fields |= self.state.bit_of("species")
                        | direction.map_or(0, |it| self.state.bit_of(it));
                    helpers.extend(["palette", direction.map_or("disc", |_| "arrow")]);
                }
                if lacks("ground") {
                    helpers.push("sample");
                    helpers.extend((!self.parsed.has_agents).then_some("ramp"));
                }
            }
            Site::LinkPicture => helpers.extend(["line", "sized"]),
            Site::DerivedMeasures => (fields, helpers) = (0, vec!["Measures"]),
            _ => fields = 0,
        }
        (fields, helpers)
    }
}
