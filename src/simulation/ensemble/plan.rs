//! What one run asks of a batch, worked out without a GPU.

use std::collections::VecDeque;
use std::sync::Arc;

use glam::UVec3;
use serde_json::Value;

use crate::engine::Counts;
use crate::error::Result;
use crate::gpu::{BatchLayout, Kernel, KernelConfig, Memory, Shader};
use crate::scenario::{Change, Scenario};
use crate::worlds::Blueprint;

/// Enough for the two arms of an experiment, and for runs that differ only in their seeds.
const REMEMBERED: usize = 4;

pub struct Plan {
    pub blueprint: Blueprint,
    pub layout: BatchLayout,
    pub needs: Arc<Needs>,
}

/// The little of a plan that a replicate keeps. A thousand blueprints would take too much memory.
pub struct Needs {
    pub settings: Vec<u8>,
    /// For each population, with its limits.
    pub founding: Vec<Counts>,
    /// Those of each still grid.
    pub cells: Vec<UVec3>,
    pub bytes: u64,
    pub has_warnings: bool,
}

fn has_touches(scenario: &Scenario) -> bool {
    scenario.events.all().iter().any(|event| matches!(event.change, Change::Touch(_)))
}

/// All that a batch runs.
pub fn shaders(
    blueprint: &Blueprint,
    has_tools: bool,
    config: KernelConfig,
) -> Result<Vec<Shader>> {
    let tools = blueprint.interaction.tools.iter().filter(|_| has_tools);
    let reading = blueprint.reading_kernels();
    let kernels = (blueprint.step_kernels().chain(&blueprint.founding).chain(&reading))
        .chain(blueprint.link_founding())
        .chain(&blueprint.grounding)
        .chain(tools.flat_map(|tool| &tool.kernels));
    kernels.flat_map(Kernel::programs).map(|program| Shader::assemble(program, config)).collect()
}

impl Plan {
    pub fn of(scenario: &Scenario, config: KernelConfig) -> Result<Self> {
        let blueprint = scenario.blueprint()?;
        let shaders = shaders(&blueprint, has_touches(scenario), config)?;
        let layout = BatchLayout::of(&shaders, blueprint.lasting_buffers());
        let needs = Needs {
            settings: layout.settings(),
            founding: blueprint.founding_counts(),
            cells: blueprint.still_cells(),
            bytes: layout.replicate_bytes(),
            has_warnings: !blueprint.warnings.is_empty(),
        };
        Ok(Self { blueprint, layout, needs: needs.into() })
    }

    /// One replicate of a batch with the `layout`, under the handles of this plan's blueprint.
    pub fn view(&self, memory: &Memory, layout: &BatchLayout, replicate: usize) -> Memory {
        memory.replicate(replicate).handed_over(layout.buffers().zip(self.layout.buffers()))
    }
}

/// Makes plans, and reuses the last few.
pub struct Planner {
    config: KernelConfig,
    recent: VecDeque<(Scenario, Vec<Value>, Arc<Plan>)>,
}

impl Planner {
    pub fn new(config: KernelConfig) -> Self {
        Self { config, recent: VecDeque::new() }
    }

    pub fn plan(&mut self, scenario: &Scenario) -> Result<Arc<Plan>> {
        let values: Vec<_> = scenario.drawn_values().collect();
        let is_same = |known: &Scenario| {
            (known.scale, known.room, has_touches(known))
                == (scenario.scale, scenario.room, has_touches(scenario))
                && known.model == scenario.model
        };
        let mut recent = self.recent.iter();
        if let Some((.., plan)) = recent.find(|(known, own, _)| *own == values && is_same(known)) {
            return Ok(plan.clone());
        }
        let plan = Arc::new(Plan::of(scenario, self.config)?);
        self.recent.truncate(REMEMBERED - 1);
        self.recent.push_front((scenario.clone(), values, plan.clone()));
        Ok(plan)
    }
}
