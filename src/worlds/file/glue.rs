//! The WGSL between a template in `wgsl/world_file` and the user's functions: how an agent is
//! loaded, checked and stored, and how each function is called.

use super::World;
use super::functions;
use super::limits::{RULE_ROUNDS, WATCHING_ROUNDS};
use super::shape::Number;
use super::state::{COLUMNS, Field, MISDEEDS, member_for};
use super::usage::Usage;

/// How a shader gets at the agents' columns.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Access {
    Reads,
    Writes,
    /// It writes the next state of the one column into its spare set.
    Rewrites,
    /// It makes agents, so the engine has declared the columns.
    Makes,
}

impl World {
    /// What `name` does with its argument at `index`.
    pub(super) fn usage(&self, name: &str, index: usize) -> Usage {
        self.usages.get(name).and_then(|all| all.get(index)).copied().unwrap_or_default()
    }

    /// A call of the user's function with as many of `arguments` as it takes.
    pub(super) fn call(&self, name: &str, arguments: &[&str]) -> Option<String> {
        let count = self.usages.get(name)?.len();
        Some(format!("user_{name}({})", arguments[..count.min(arguments.len())].join(", ")))
    }

    /// The same as a statement, or nothing where the file has no such function.
    pub(super) fn statement(&self, name: &str, arguments: &[&str]) -> String {
        self.call(name, arguments).map_or(String::new(), |call| format!("{call};"))
    }

    /// Statements that fill these fields of the variable `agent`. `element` gives a column's.
    pub(super) fn loads(&self, fields: u64, element: impl Fn(usize) -> String) -> String {
        let load = |(_, leaf, column): (_, &super::shape::Leaf, usize)| {
            let test = if leaf.number == Number::Bool { " != 0u" } else { "" };
            format!("    agent{} = {}.{}{test};\n", leaf.path, element(column), member_for(leaf))
        };
        self.state.moving(fields).map(load).collect()
    }

    /// Statements that point the wide arrays of `agent` at those of the one in `slot`.
    pub(super) fn wide_links(&self, fields: u64) -> String {
        let wide = self.state.wide().filter(|field| fields & self.state.bit_of(&field.name) != 0);
        wide.map(|field| format!("    agent.{} = handles[slot].entry + 1u;\n", field.name))
            .collect()
    }

    /// `wgsl`, which calls the user's functions, with all that it needs. `me` is their usage of the
    /// agent that a thread works on.
    pub(super) fn complete(&self, wgsl: &str, access: Access, me: Usage) -> String {
        let me = if access == Access::Rewrites { Usage::ALL } else { me };
        let element = |column: usize| format!("{}[slot]", COLUMNS[column].0);
        let mut wgsl = format!(
            "{wgsl}fn load_me(slot: u32) -> user_Agent {{\n    var agent: user_Agent;\n{}    return agent;\n}}\n{}",
            self.loads(me.read | me.written, element),
            self.parameters.wgsl(),
        );
        if !self.state.stocks.is_empty() {
            let amounts: Vec<_> =
                (0..self.state.stocks.len()).map(|index| format!("amounts[{index}]")).collect();
            wgsl += &format!(
                "#import world_file/sampling\n\
                 fn cell_with(amounts: array<f32, STOCKS>) -> user_Cell {{ return user_Cell({}); }}\n",
                amounts.join(", ")
            );
        }
        if access != Access::Reads {
            wgsl += &self.storing(me.written, access);
        }
        let extract = self.library.extract(&wgsl);
        let entry = if extract.uses_wide { "handles[slot].entry" } else { "0u" };
        let generation =
            if self.breeds() { "lineages[handles[own_slot].entry].generation" } else { "0u" };
        let constants = [
            ("DIMENSIONS", self.header.dimensions as u32),
            ("RULE_ROUNDS", RULE_ROUNDS),
            ("WATCHING_ROUNDS", WATCHING_ROUNDS),
            ("CAUSES", self.header.deaths.len() as u32),
            ("REASONS", self.reasons().len() as u32),
        ];
        let numbers = functions::names().map(|name| {
            (format!("IN_{}", name.replace("a m", "m").to_uppercase()), functions::number(name))
        });
        let constants =
            constants.map(|(name, value)| (name.to_owned(), value)).into_iter().chain(numbers);
        let constants: String =
            constants.map(|(name, value)| format!("const {name} = {value}u;\n")).collect();
        let [up, down] = if self.header.dimensions == 2 {
            ["vec3f(place, 0.0)", "point.xy"]
        } else {
            ["place", "point"]
        };
        format!(
            "#import world_file/base\n{constants}const HAS_LOOPS = {};\nalias Place = vec{}f;\n\
             fn lifted(place: Place) -> vec3f {{ return {up}; }}\n\
             fn lowered(point: vec3f) -> Place {{ return {down}; }}\n\
             fn entry_of(slot: u32) -> u32 {{ return {entry}; }}\n\
             fn own_generation() -> u32 {{ return {generation}; }}\n{}{wgsl}{}",
            extract.has_loops,
            self.header.dimensions,
            self.declarations(access, me.written, extract.writes_wide),
            extract.wgsl,
        )
    }

    fn declarations(&self, access: Access, written: u64, writes_wide: bool) -> String {
        let declare = |name: &str, element: &str, is_written: bool| {
            format!(
                "var<storage, {}> {name}: array<{element}>;\n",
                if is_written { "read_write" } else { "read" }
            )
        };
        let mut wgsl =
            [declare("handles", "Handle", false), declare("identities", "Identity", false)]
                .concat();
        for (index, (name, element)) in COLUMNS.iter().enumerate().take(self.state.column_count()) {
            let is_written = self.state.moving(written).any(|(.., column)| column == index);
            wgsl += &declare(name, element, is_written && access == Access::Writes);
        }
        wgsl.extend(self.breeds().then(|| declare("lineages", "Lineage", false)));
        wgsl.extend(
            self.wide_columns.iter().map(|wide| declare(wide.name, wide.element, writes_wide)),
        );
        wgsl.extend(
            (access == Access::Rewrites).then(|| declare("spare_column_0", "Column0", true)),
        );
        if access == Access::Makes { String::new() } else { wgsl }
    }

    /// Declares `tidy` and `store_me`, which `world_file/commit.wgsl` describes.
    fn storing(&self, written: u64, access: Access) -> String {
        let (mut checks, mut stores) = (String::new(), String::new());
        for (field, leaf, column) in self.state.moving(written) {
            checks +=
                &self.state.check(field, leaf.number, &format!("agent{}", leaf.path), "reason");
            let (name, spare) =
                (COLUMNS[column].0, if access == Access::Rewrites { "spare_" } else { "" });
            stores += &format!(
                "    {spare}{name}[slot].{} = {}(agent{});\n",
                member_for(leaf),
                leaf.number.stored_type(),
                leaf.path
            );
        }
        if written & self.state.bit_of("position") != 0 {
            checks += "    agent.position = kept_inside(agent.position, &reason);\n";
        }
        format!(
            "fn tidy(agent: ptr<function, user_Agent>) -> u32 {{\n    var reason = 0u;\n{checks}    return reason;\n}}\n\
             fn store_me(slot: u32, agent: user_Agent) {{\n{stores}}}\n"
        )
    }

    /// All that one function can do wrong, in words.
    pub(super) fn reasons(&self) -> Vec<String> {
        let wrong_value = |field: &Field| match field.choices.is_empty() {
            true => format!("makes `{}` NaN or infinite", field.name),
            false => format!("sets `{}` to none of its choices", field.name),
        };
        let fields = self.state.fields.iter().chain(&self.state.stocks).map(wrong_value);
        MISDEEDS.map(String::from).into_iter().chain(fields).collect()
    }
}
