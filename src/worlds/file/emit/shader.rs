//! The generated part that every shader has: constants, buffers, the hooks' calls, and how an agent
//! is loaded, checked and stored.

use super::columns::{MOVING, WIDE, member_for};
use super::{imports, lines, listed, storage};
use crate::error::Result;
use crate::worlds::file::language::{HOOKS, Hook, MISDEEDS, Site};
use crate::worlds::file::limits::{RULE_ROUNDS, WATCHING_ROUNDS};
use crate::worlds::file::plan::{ColumnAccess, DeclaredField, MeasureColumn, Plan, ShaderPlan};
use crate::worlds::file::read::{HELPER, Item, Number, Print, Renamed, USER};
use crate::worlds::file::skeleton::filled;

pub struct Writer<'a> {
    pub plan: &'a Plan,
    pub shader: &'a ShaderPlan,
}

impl Plan {
    /// All that one function can do wrong, in words. The shaders number them from 1.
    pub(super) fn reasons(&self) -> Vec<String> {
        let wrong_value = |field: &DeclaredField| match field.choices.is_empty() {
            true => format!("makes `{}` NaN or infinite", field.name),
            false => format!("sets `{}` to none of its choices", field.name),
        };
        let fields = self.state.all_fields().map(wrong_value);
        let overflows = self.measures.iter().filter_map(MeasureColumn::overflow);
        MISDEEDS.iter().map(|(_, words)| words.to_string()).chain(fields).chain(overflows).collect()
    }

    /// Statements that bring the variable `value` within its field's range, and set `fault` if it
    /// is no valid value at all.
    pub(super) fn checks(
        &self,
        field: &DeclaredField,
        number: Number,
        value: &str,
        fault: &str,
    ) -> String {
        let all = self.state.all_fields();
        let reason = MISDEEDS.len() + 1 + all.take_while(|other| other.span != field.span).count();
        let is_wrong = match (number, field.choices.len()) {
            (Number::Float, _) => Some(format!("!is_finite({value})")),
            (_, 0) => None,
            (_, choices) => Some(format!("{value} >= {choices}u")),
        };
        let end = |end: f64| match number {
            Number::Float => format!("{:?}", end as f32),
            Number::Signed => format!("i32({})", end as i32),
            _ => format!("{}u", end as u32),
        };
        let check =
            is_wrong.map(|test| format!("if {test} {{ {fault} = {reason}u; {value} = 0; }}"));
        let clamp =
            field.range.map(|ends| format!("{value} = clamp({value}, {});", listed(ends.map(end))));
        lines(check.into_iter().chain(clamp))
    }
}

impl Writer<'_> {
    pub fn wgsl(&self) -> Result<String> {
        let (Plan { parsed, state, step, layout, .. }, me) = (self.plan, self.shader.me);
        let fields = me.read | me.written;
        let loads = self.loads(fields, |column| format!("{}[slot]", MOVING[column].0));
        let generation = match (step.breeds, layout.joins_lineage) {
            (false, _) => "0u",
            (true, false) => "lineages[handles[own_slot].entry].generation",
            (true, true) => "identities[handles[own_slot].entry].generation",
        };
        // There the parent stands in for a child.
        let later = if self.shader.is_at(Site::Nests) { " + 1u" } else { "" };
        let mut wgsl = filled(
            "shader",
            &[
                ("space", &if parsed.dimensions == 2 { "flat" } else { "solid" }),
                ("constants", &self.constants()),
                ("buffers", &(self.buffers() + &self.plan.parameter_declarations())),
                ("sensed", &if state.senses.is_empty() { "u32" } else { "user_Senses" }),
                ("generation", &format!("{generation}{later}")),
                ("loads", &(loads + &self.wide_loads(fields) + &self.naming("OWN_NAME"))),
                ("parameters", &(self.plan.parameter_loads() + &self.global_loads())),
            ],
        )?;
        if !parsed.has_agents {
            wgsl += "struct user_Agent { position: Place }\n";
        }
        wgsl += &(self.lattice()? + &self.storing()? + &self.wide_functions()?);
        wgsl += &self.global_declarations();
        wgsl += &imports(&[(!self.plan.distances.is_empty(), "world_file/descent")]);
        wgsl += &(self.occupants()? + &self.relations()?);
        for site in &self.shader.sites {
            wgsl += &self.for_site(*site)?;
        }
        wgsl.extend(self.shader.hooks.iter().filter_map(|hook| self.hook_call(hook)));
        let (tree, helpers) = (&parsed.tree, &parsed.helpers.0);
        wgsl.extend(
            self.shader.items.iter().filter_map(|it| tree.item(it)).map(|it| self.item(it)),
        );
        let used = self.shader.helpers.iter().filter_map(|name| helpers.item(name));
        wgsl.extend(used.map(|helper| format!("{}\n", helpers.code(&helper.whole))));
        Ok(wgsl)
    }

    fn constants(&self) -> String {
        let own = [
            ("RULE_ROUNDS", RULE_ROUNDS as usize),
            ("WATCHING_ROUNDS", WATCHING_ROUNDS as usize),
            ("CAUSES", self.plan.parsed.deaths.len()),
            ("REASONS", self.plan.reasons().len()),
            ("IN_MEASURE", HOOKS.len()),
            ("PALETTE", self.plan.colours.palette.iter().rfold(0, |digits, it| 8 * digits + it)),
        ];
        let misdeeds = MISDEEDS.iter().map(|(name, _)| *name).zip(1..);
        let numbers = own.into_iter().chain(misdeeds).map(|(name, value)| (name.to_owned(), value));
        let hooks = HOOKS.iter().map(|hook| format!("IN_{}", hook.name().to_uppercase())).zip(0..);
        let numbers =
            numbers.chain(hooks).map(|(name, value)| format!("const {name} = {value}u;\n"));
        let is_in_file = |hook: &&Hook| (hook.name(), self.tree().function(hook.name()).is_some());
        let facts = [
            ("loops", self.shader.has_loops),
            ("blanks", self.shader.arrays.has_blanks),
            ("agents", self.plan.parsed.has_agents),
        ];
        let facts = facts.into_iter().chain(self.shader.hooks.iter().map(is_in_file));
        let facts =
            facts.map(|(name, holds)| format!("const HAS_{} = {holds};\n", name.to_uppercase()));
        numbers.chain(facts).collect()
    }

    fn buffers(&self) -> String {
        let (Plan { layout, step, .. }, ShaderPlan { access, me, .. }) = (self.plan, self.shader);
        if *access == ColumnAccess::Makes {
            return String::new();
        }
        let mut wgsl =
            storage("handles", "Handle", false) + &storage("identities", "Identity", false);
        for (index, (name, element)) in MOVING.iter().enumerate().take(layout.moving_columns) {
            let is_written = self.plan.moving(me.written).any(|(.., column)| column == index);
            wgsl += &storage(name, element, is_written && *access == ColumnAccess::Writes);
        }
        wgsl.extend(
            (step.breeds && !layout.joins_lineage).then(|| storage("lineages", "Lineage", false)),
        );
        let wide = WIDE.iter().take(layout.wide_columns);
        wgsl.extend(wide.map(|(name, element)| storage(name, element, self.shader.writes_wide)));
        wgsl.extend(
            (*access == ColumnAccess::Rewrites).then(|| storage("spare_column_0", "Column0", true)),
        );
        wgsl
    }

    /// A call of the user's `function`, with as many of the `arguments` as it takes.
    pub fn call(&self, function: &str, arguments: &[impl ToString]) -> Option<String> {
        let count = self.tree().function(function)?.function()?.parameters.len();
        Some(format!(
            "{USER}{function}({})",
            listed(arguments.iter().take(count).map(|it| it.to_string()))
        ))
    }

    /// Declares `call_NAME`.
    fn hook_call(&self, hook: &Hook) -> Option<String> {
        let signature = self.plan.parsed.helpers.signature_of(hook).and_then(Item::function)?;
        // With the names that the types have in a shader.
        let printer = Renamed(&self.plan.parsed.helpers.0, |name: &str| match name {
            "Senses" => "Sensed".to_owned(),
            "Agent" | "Cell" => format!("{USER}{name}"),
            "Vector" => "Place".to_owned(),
            "Link" => "Linked".to_owned(),
            "Globals" => name.to_owned(),
            _ if name.starts_with(char::is_uppercase) => format!("{HELPER}{name}"),
            _ => name.to_owned(),
        });
        let arguments: Vec<_> =
            self.plan.parsed.arguments_of(hook).iter().map(|it| &it.ident).collect();
        let lacks_state =
            hook.name() == "update_globals" && self.tree().place_of_measures() == Some(0);
        let call = self.call(hook.name(), &arguments[lacks_state.into()..]);
        let Some(call) = self.tree().hook(hook.name()).and(call) else {
            return Some(printer.stub(signature));
        };
        let verb = if signature.return_type.is_some() { "return " } else { "" };
        Some(format!("{} {{ {verb}{call}; }}\n", printer.signature(signature)))
    }

    /// Statements that fill these fields of the variable `agent`, but for its wide arrays.
    /// `element` gives a column's.
    pub fn loads(&self, fields: u64, element: impl Fn(usize) -> String) -> String {
        lines(self.plan.moving(fields).map(|(_, leaf, column)| {
            let test = if leaf.number == Number::Bool { " != 0u" } else { "" };
            format!("agent{} = {}.{}{test};", leaf.path, element(column), member_for(leaf))
        }))
    }

    fn storing(&self) -> Result<String> {
        let ShaderPlan { access, me, .. } = self.shader;
        if *access == ColumnAccess::Reads {
            return Ok(String::new());
        }
        let spare = if *access == ColumnAccess::Rewrites { "spare_" } else { "" };
        let (mut checks, mut stores) = self.wide_checks_and_stores(me.written);
        for (field, leaf, column) in self.plan.moving(me.written) {
            let (value, ty) = (format!("agent{}", leaf.path), leaf.number.stored_type());
            let place = format!("{spare}{}[slot].{}", MOVING[column].0, member_for(leaf));
            checks += &self.plan.checks(field, leaf.number, &value, "reason");
            stores += &lines([format!("{place} = {ty}({value});")]);
        }
        if me.written & self.plan.state.bit_of("position") != 0 {
            checks += "    agent.position = kept_inside(agent.position, &reason);";
        }
        filled("storing", &[("checks", &checks), ("stores", &stores)])
    }

    fn lattice(&self) -> Result<String> {
        let stocks = &self.plan.state.stocks;
        if stocks.is_empty() {
            return Ok(String::new());
        }
        let member = |stock: &DeclaredField| format!("cell.{}", stock.name);
        let checks =
            stocks.iter().map(|it| self.plan.checks(it, it.number(), &member(it), "reason"));
        let amounts =
            stocks.iter().zip(0..).map(|(it, n)| it.number().with_bits(&format!("amounts[{n}]")));
        filled(
            "lattice",
            &[
                ("amounts", &listed(amounts)),
                ("members", &listed(stocks.iter().map(|it| it.number().bits(&member(it))))),
                ("checks", &checks.collect::<String>()),
            ],
        )
    }
}
