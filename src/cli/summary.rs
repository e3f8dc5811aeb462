//! What `teem run` prints at the end.

use serde_json::{Map, Value, json};

use crate::engine::census::{Gene, Species};
use crate::engine::clock::STEPS_PER_SECOND;
use crate::error::Result;
use crate::gpu::Adapter;
use crate::lab::short;
use crate::measure::{Percentiles, StepTimes};
use crate::platform::Wait;
use crate::scenario::Scenario;
use crate::simulation::{Census, LimitsMet, Simulation};
use crate::units::{byte_size, grouped};

pub struct Summary {
    scenario: Scenario,
    seed: u64,
    census: Census,
    /// What the window calls species that files only number.
    species_names: &'static [&'static str],
    state_hash: String,
    adapter: Adapter,
    step_ms: Percentiles,
    stages: Vec<(&'static str, f64)>,
    timing_source: &'static str,
    gpu_bytes: u64,
    readback_bytes: u64,
}

fn object<V: Into<Value>>(
    entries: impl IntoIterator<Item = (impl Into<String>, V)>,
) -> Map<String, Value> {
    entries.into_iter().map(|(name, value)| (name.into(), value.into())).collect()
}

impl Summary {
    pub fn new(simulation: &mut Simulation, times: &StepTimes, wall_ms: f64) -> Result<Self> {
        Ok(Self {
            state_hash: simulation.state_hash_text().wait()?,
            scenario: simulation.scenario().clone(),
            seed: simulation.seed(),
            census: simulation.census()?,
            species_names: simulation.interaction().species_names,
            adapter: simulation.gpu().adapter().clone(),
            step_ms: times.percentiles(wall_ms),
            stages: times.stages(),
            timing_source: times.source(),
            gpu_bytes: simulation.gpu_bytes(),
            readback_bytes: simulation.bytes_read_back(),
        })
    }

    pub fn cautions(&self) -> impl Iterator<Item = String> {
        LimitsMet::of(&self.census).warnings()
    }

    /// With the `warnings` from before the run.
    pub fn json(&self, mut warnings: Vec<String>) -> Value {
        warnings.extend(self.cautions());
        let census = &self.census;
        let species = |species: &Species| {
            let genes = object(species.genes.iter().map(|gene| (&gene.name, gene.mean)));
            let deviations =
                object(species.genes.iter().map(|gene| (&gene.name, gene.standard_deviation)));
            json!({
                "name": species.name,
                "population": species.population,
                "genes": genes,
                "gene_standard_deviations": deviations,
                "field_means": object(species.field_means.clone()),
            })
        };
        json!({
            "world": self.scenario.world(),
            "preset": self.scenario.preset,
            "settings": self.scenario.changes(),
            "seed": self.seed,
            "step": census.step,
            "stopped_at": census.stopped_at,
            "population": census.population,
            "births": census.births,
            "deaths": object(census.deaths.clone()),
            "refused_births": census.refused_births,
            "sampled_agents": census.sampled_agents,
            "state_hash": self.state_hash,
            "species": census.species.iter().map(species).collect::<Value>(),
            "resources": object(census.resources.clone()),
            "measures": object(census.measures.clone()),
            "histograms": object(census.histograms.clone()),
            "globals": object(census.globals.clone()),
            "adapter": self.adapter,
            "step_ms": self.step_ms,
            "stages": object(self.stages.clone()),
            "timing_source": self.timing_source,
            "gpu_bytes": self.gpu_bytes,
            "readback_bytes": self.readback_bytes,
            "warnings": warnings,
        })
    }

    pub fn text(&self) -> String {
        let census = &self.census;
        let seconds = census.step as f64 / STEPS_PER_SECOND;
        let mut rows = vec![
            ("scenario".to_owned(), format!("{}, seed {}", self.scenario.preset, self.seed)),
            ("step".into(), format!("{} ({seconds:.1} simulated seconds)", grouped(census.step))),
            (
                if census.has_agents() { "population" } else { "cells" }.into(),
                grouped(census.population),
            ),
        ];
        let end = |step| format!("at step {}, by the world's rules", grouped(step));
        rows.splice(2..2, census.stopped_at.map(|step| ("stopped".into(), end(step))));
        for (index, species) in
            census.species.iter().enumerate().filter(|_| census.species.len() > 1)
        {
            let genes = species
                .genes
                .iter()
                .filter_map(|g| Some(format!("  {} {:<7}", g.name, short(g.mean?))));
            let text = format!("{:<9}{}", grouped(species.population), genes.collect::<String>());
            let name = self.species_names.get(index).map_or(String::new(), |it| format!(" {it}"));
            rows.push((format!("  {}{name}", species.name), text));
        }
        let first = census.species.iter().take(1);
        let gene = |gene: &Gene| {
            let (mean, deviation) =
                census.gene_mean(&gene.name).zip(census.gene_standard_deviation(&gene.name))?;
            Some(format!("{} {}±{}", gene.name, short(mean), short(deviation)))
        };
        let field =
            |(name, _): &(String, _)| Some(format!("{name} {}", short(census.field_mean(name)?)));
        let means: [(_, Vec<_>); 2] = [
            ("genes", first.clone().flat_map(|species| &species.genes).filter_map(gene).collect()),
            ("means", first.flat_map(|species| &species.field_means).filter_map(field).collect()),
        ];
        rows.extend(
            means
                .into_iter()
                .filter(|(_, all)| !all.is_empty())
                .map(|(name, all)| (name.into(), all.join(", "))),
        );
        rows.extend(
            census
                .resources
                .iter()
                .filter(|_| census.has_agents())
                .map(|(name, count)| (name.clone(), grouped(*count))),
        );
        rows.extend(census.measures.iter().map(|(name, value)| (name.clone(), short(*value))));
        rows.extend(census.globals.iter().map(|(name, value)| (name.clone(), short(*value))));
        if census.births > 0
            || census.deaths.iter().any(|(cause, count)| *cause != "erased" || *count > 0)
        {
            let deaths = census.deaths.iter().map(|(cause, n)| format!("{cause} {}", grouped(*n)));
            rows.push(("births".into(), grouped(census.births)));
            let deaths = deaths.collect::<Vec<_>>().join(", ");
            rows.extend((!deaths.is_empty()).then(|| ("deaths".into(), deaths)));
        }
        rows.push(("state hash".into(), self.state_hash.clone()));
        let memory = [self.gpu_bytes, self.readback_bytes].map(byte_size);
        rows.push(("GPU memory".into(), format!("{}; {} read back", memory[0], memory[1])));
        let Percentiles { mean, p50, p95, p99, max } = self.step_ms;
        if mean > 0.0 {
            let source = crate::measure::clock_name(self.timing_source);
            let spread = format!("p50 {p50:.3}, p95 {p95:.3}, p99 {p99:.3}, max {max:.3}");
            rows.push((
                "step time".into(),
                format!("{mean:.3} ms by the wall clock ({spread}, by {source})"),
            ));
        }
        rows.extend(
            self.stages
                .iter()
                .map(|(name, ms)| (format!("  {name}"), format!("{ms:.3} ms on the GPU"))),
        );
        let lines = rows.iter().map(|(name, text)| format!("{name:<14} {}", text.trim_end()));
        lines.collect::<Vec<_>>().join("\n")
    }
}
