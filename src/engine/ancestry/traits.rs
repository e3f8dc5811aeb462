//! What ancestry records of an agent in any world: who it is, its species and its genes.

use crate::engine::{Population, Scalar, ScalarKind, Storage};
use crate::gpu::Bindings;

#[derive(Clone, Debug)]
pub struct Traits {
    pub agents: Population,
}

impl Traits {
    pub fn of(agents: &Population) -> Self {
        Self { agents: agents.clone() }
    }

    /// Each with its column.
    pub fn genes(&self) -> impl Iterator<Item = (usize, &Scalar)> {
        self.agents.scalars().filter(|(_, scalar)| scalar.is_gene)
    }

    pub fn gene_names(&self) -> Vec<String> {
        self.genes().map(|(_, gene)| gene.name.clone()).collect()
    }

    pub(super) fn gene_count(&self) -> u32 {
        self.genes().count() as u32
    }

    pub fn has_second_parent(&self) -> bool {
        let field = self.agents.scalar("second_parent");
        field.is_some_and(|(_, field)| matches!(field.kind, ScalarKind::Id))
    }

    /// Empty for a world without species.
    pub fn species_names(&self) -> &[String] {
        match self.agents.scalar("species").map(|(_, scalar)| &scalar.kind) {
            Some(ScalarKind::Label(names)) => names,
            _ => &[],
        }
    }

    /// WGSL for a word of the agent at `slot`.
    fn word(&self, (column, scalar): (usize, &Scalar), offset: u32) -> String {
        let layout = &self.agents.columns[column];
        let element = if layout.storage == Storage::Pooled { "entry_of(slot)" } else { "slot" };
        format!("words_{column}[{element} * {}u + {}u]", layout.stride(), scalar.word + offset)
    }

    /// Those that hold the species or a gene.
    pub(super) fn columns(&self) -> Vec<usize> {
        let traits = self.agents.scalars().filter(|(_, own)| own.is_gene || own.name == "species");
        let mut columns: Vec<_> = traits.map(|(column, _)| column).collect();
        columns.dedup();
        columns
    }

    /// Defines `copy_traits(node, slot)`, for the species and the genes that lie in `columns`.
    pub(super) fn copying(&self, columns: &[usize]) -> String {
        let is_copied = |(column, _): &(usize, &Scalar)| columns.contains(column);
        let species = self.agents.scalar("species").filter(is_copied).map(|species| {
            let word = self.word(species, 0);
            format!("    nodes[node].record = family_in(nodes[node].record) | ({word} << 8u);\n")
        });
        let genes = self.genes().enumerate().filter(|(_, gene)| is_copied(gene));
        let genes = genes.map(|(index, gene)| {
            format!("    node_genes[node * GENES + {index}u] = {};\n", self.word(gene, 0))
        });
        let copies: String = species.into_iter().chain(genes).collect();
        format!("fn copy_traits(node: u32, slot: u32) {{\n{copies}}}")
    }

    /// The books, and the functions that `ancestry/member.wgsl` lists.
    pub(super) fn bindings(&self) -> Bindings {
        let agents = &self.agents;
        let id = |name| match agents.scalar(name) {
            Some(id) => format!("vec2u({}, {})", self.word(id, 0), self.word(id, 1)),
            None => "NOBODY".to_owned(),
        };
        let species = agents.scalar("species").map_or("0u".to_owned(), |s| self.word(s, 0));
        // The bits of a float that is not negative are in its order.
        let age = agents.scalar("age").filter(|(_, age)| !matches!(age.kind, ScalarKind::Label(_)));
        let age = age
            .map_or("steps".to_owned(), |age| format!("u32(max(i32({}), 0))", self.word(age, 0)));
        let mut words = String::new();
        for (index, gene) in self.genes().enumerate() {
            words += &format!("    if gene == {index}u {{ word = {}; }}\n", self.word(gene, 0));
        }
        let mut bindings = agents.books();
        for column in 0..agents.columns.len() {
            let name = format!("words_{column}");
            let declaration = format!("var<storage> {name}: array<u32>;");
            bindings = bindings.with(&name, &agents.words(column).declaring(&declaration));
        }
        let mate = if self.has_second_parent() { id("second_parent") } else { "NOBODY".to_owned() };
        let bindings = bindings.constant("HAS_SECOND_PARENT", self.has_second_parent());
        bindings.constant("GENES", self.gene_count()).define(format!(
            "var<storage> handle_words: array<u32>;
fn entry_of(slot: u32) -> u32 {{ return handle_words[slot * {}u]; }}
fn id_of(slot: u32) -> vec2u {{ return {}; }}
fn parent_of(slot: u32) -> vec2u {{ return {}; }}
fn second_parent_of(slot: u32) -> vec2u {{ return {mate}; }}
fn species_of(slot: u32) -> u32 {{ return {species}; }}
fn age_of(slot: u32, steps: u32) -> u32 {{ return {age}; }}
fn gene_of(slot: u32, gene: u32) -> u32 {{\n    var word = 0u;\n{words}    return word;\n}}",
            agents.handle_stride(),
            id("id"),
            id("parent"),
        ))
    }
}

/// The last step up to `now` whose low word is `low`.
pub(super) fn step_before(now: u64, low: u32) -> u64 {
    now.saturating_sub((now as u32).wrapping_sub(low).into())
}

pub(super) fn wide(low: u32, high: u32) -> u64 {
    u64::from(high) << 32 | u64::from(low)
}
