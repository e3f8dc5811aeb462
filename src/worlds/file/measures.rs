//! The functions that are marked `@count`, `@sum`, `@mean` or `@derived`.

use std::collections::HashSet;
use std::sync::Arc;

use super::World;
use super::functions::Functions;
use super::glue::Access;
use super::helpers::MEASURES;
use super::limits::require;
use super::problem::{Checked, Problem};
use super::state::State;
use super::usage::Usage;
use crate::engine::measures::{self, MAX_MEASURES, Measures};
use crate::engine::{Population, TILE_ITEMS};
use crate::gpu::{Array, Bindings, DispatchSize};
use crate::names::intern;

/// The census or the lab's tables have columns of these names, or that begin so.
const TAKEN: &[&str] = &[
    "step",
    "population",
    "births",
    "refused_births",
    "sampled_agents",
    "lattice",
    "seed",
    "seconds",
    "run",
    "status",
    "state_hash",
    "adapter",
    "error",
    "arm",
    "replicate",
];
const TAKEN_PREFIXES: [&str; 2] = ["population_", "deaths_"];

/// One number of a measure.
#[derive(Debug)]
pub struct Column {
    name: &'static str,
    function: String,
    /// Such as `.x`, where the function returns a vector.
    part: &'static str,
    kind: &'static str,
    is_of_cells: bool,
}

pub fn read(functions: &Functions<'_>, state: &State) -> Checked<Vec<Column>> {
    let (file, mut columns) = (functions.file, Vec::new());
    let fields = state.moving(!state.bit_of("position")).map(|(_, leaf, _)| &*leaf.name);
    let both = |name| [format!("mean_{name}"), format!("sd_{name}")];
    let means: Vec<_> = fields.chain(["generation"]).flat_map(both).collect();
    let mut names: HashSet<_> =
        TAKEN.iter().map(|&name| name.to_owned()).chain(means.clone()).collect();
    for item in &file.items {
        let Some(kind) = file.doc(item)?.one_of(&MEASURES)?.map(|kind| kind.name) else { continue };
        let (arguments, result) = functions.types(&item.name);
        let (vector, result) =
            (format!("vec{}f", functions.dimensions), result.unwrap_or_default());
        let arguments: Vec<_> = arguments.iter().map(String::as_str).collect();
        let parts: &[&str] = match (kind, &*result) {
            (_, "bool" | "f32" | "u32" | "i32") if kind != "count" || result == "bool" => &[""],
            ("sum" | "mean", "vec2f") => &[".x", ".y"],
            ("sum" | "mean", "vec3f") => &[".x", ".y", ".z"],
            _ => &[],
        };
        let is_of_cells = arguments == ["Cell"] || arguments == ["Cell", &vector];
        let fits = if kind == "derived" {
            arguments == ["Measures"]
        } else {
            is_of_cells || arguments == ["Agent"]
        };
        if parts.is_empty() || !fits {
            let (name, result) = (&item.name, if kind == "count" { "bool" } else { "f32" });
            let hint = match kind {
                "derived" => format!("write: fn {name}(all: Measures) -> f32"),
                _ => format!(
                    "write: fn {name}(me: Agent) -> {result}, or fn {name}(cell: Cell) -> {result}"
                ),
            };
            return Err(Problem::at(
                &item.span,
                format!("this is the wrong signature for `@{kind}`"),
            )
            .hint(hint));
        }
        for part in parts {
            let name = format!("{}{}", item.name.to_lowercase(), part.replace('.', "_"));
            let prefixes = TAKEN_PREFIXES
                .map(String::from)
                .into_iter()
                .chain(means.iter().map(|mean| format!("{mean}_")));
            if prefixes.into_iter().any(|prefix| name.starts_with(&prefix))
                || !names.insert(name.clone())
            {
                return Err(Problem::at(
                    &item.span,
                    format!("the census has a column `{name}` of its own; choose another name"),
                ));
            }
            require(columns.len() < MAX_MEASURES, &item.span, "measures", MAX_MEASURES)?;
            columns.push(Column {
                name: intern(&name),
                function: item.name.clone(),
                part,
                kind,
                is_of_cells,
            });
        }
    }
    Ok(columns)
}

impl World {
    fn mask(&self, holds: impl Fn(&Column) -> bool) -> u32 {
        self.measures.iter().rev().fold(0, |mask, column| mask << 1 | u32::from(holds(column)))
    }

    /// The generated parts of the kernels for the agents, the cells and the totals.
    pub(super) fn measuring_shaders(&self) -> [Arc<str>; 3] {
        let columns = self.measures.iter().zip(0..);
        let summed = columns.clone().filter(|(column, _)| column.kind != "derived");
        let [agents, cells] = [false, true].map(|is_of_cells| {
            let (mut body, mut usage) = (String::new(), Usage::default());
            for (column, index) in
                summed.clone().filter(|(column, _)| column.is_of_cells == is_of_cells)
            {
                let arguments = if is_of_cells {
                    ["cell_with(stock_amounts[item])", "centre_of(item)"]
                } else {
                    ["load_me(item)"; 2]
                };
                let call = self.call(&column.function, &arguments).unwrap_or_default();
                body += &format!("    sums[{index}] += f32({call}{});\n", column.part);
                usage =
                    if is_of_cells { usage } else { usage.and(self.usage(&column.function, 0)) };
            }
            let count = if is_of_cells { "lattice_counts.live" } else { "agent_counts.live" };
            let wgsl = format!(
                "const OF_CELLS = {is_of_cells};\nfn item_count() -> u32 {{ return {count}; }}\n\
                 fn add_item(item: u32, sums: ptr<function, array<f32, COLUMNS>>) {{\n{body}}}\n"
            );
            self.complete(&wgsl, Access::Reads, usage)
        });
        let known = summed.map(|(column, index)| {
            format!("    all.{}{} = values[{index}];\n", column.function, column.part)
        });
        let derived = columns.filter(|(column, _)| column.kind == "derived");
        let derived = derived.map(|(column, index)| {
            format!("    measures[{index}] = bitcast<u32>(f32(user_{}(all)));\n", column.function)
        });
        let totals = format!(
            "fn derive() {{\n    var all: helper_Measures;\n    all.population = f32(agent_counts.live);\n{}}}\n",
            known.chain(derived).collect::<String>()
        );
        [agents, cells, self.complete(&totals, Access::Reads, Usage::default())].map(Arc::from)
    }

    pub(super) fn measuring(
        &self,
        bindings: &Bindings,
        agents: &Population,
        cells: Option<&Population>,
    ) -> Measures {
        let [counts, means, derived] =
            ["count", "mean", "derived"].map(|kind| self.mask(|column| column.kind == kind));
        let of_cells = self.mask(|column| column.is_of_cells);
        let of_agents = self.mask(|column| !column.is_of_cells) & !derived;
        let tiles =
            agents.capacity.max(cells.map_or(1, |cells| cells.capacity)).div_ceil(TILE_ITEMS);
        let bindings = (bindings.clone().constant("COLUMNS", self.measures.len() as u32))
            .with(
                "tile_sums",
                &Array::<f32>::scratch("measures' tiles", tiles)
                    .in_rows_of(self.measures.len() as u32),
            )
            .with("measures", &measures::OUTPUT)
            .with("lattice_counts", &cells.unwrap_or(agents).counts)
            .constant("AGENT_COLUMNS", of_agents)
            .constant("CELL_COLUMNS", of_cells)
            .constant("COUNT_COLUMNS", counts)
            .constant("MEAN_COLUMNS", means);
        let kernel = |shader: usize, path, size| {
            bindings.clone().define(self.measuring[shader].clone()).kernel(path, size)
        };
        let kernels = [
            (of_agents != 0).then(|| kernel(0, "world_file/measure_tiles", agents.each_tile())),
            cells
                .filter(|_| of_cells != 0)
                .map(|cells| kernel(1, "world_file/measure_tiles", cells.each_tile())),
            (!self.measures.is_empty())
                .then(|| kernel(2, "world_file/measure_totals", DispatchSize::ONE_GROUP)),
        ];
        Measures {
            columns: self
                .measures
                .iter()
                .map(|column| (column.name, column.kind == "count"))
                .collect(),
            kernels: kernels.into_iter().flatten().collect(),
        }
    }
}
