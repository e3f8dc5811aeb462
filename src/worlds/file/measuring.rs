//! The kernels that work out a world file's measures.

use std::sync::Arc;

use super::World;
use super::glue::Access;
use super::measures::Column;
use super::usage::Usage;
use crate::engine::measures::{self, Measures};
use crate::engine::{Population, TILE_ITEMS};
use crate::gpu::{Array, Bindings, DispatchSize};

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
