//! The function that is marked `@network`, whose neurons the inspector draws.

use super::World;
use super::annotations::Place;
use super::functions::Functions;
use super::glue::Access;
use super::limits::require;
use super::problem::{Checked, Problem};
use super::shape::{Number, Shape};
use super::state::State;
use super::step::Parts;
use crate::gpu::{Array, DispatchSize};
use crate::names::intern;
use crate::worlds::interaction::{MAX_NEURONS, Network, NetworkLayer};
use crate::worlds::probe::{NEURONS, SIGHTINGS};

/// The most neighbours that the inspected agent meets.
const MAX_NEARBY: u32 = 1024;

#[derive(Debug)]
pub struct Declared {
    function: String,
    layers: Vec<NetworkLayer>,
    first_weight: &'static str,
}

pub fn read(functions: &Functions<'_>, state: &State) -> Checked<Option<Declared>> {
    let (file, mut found) = (functions.file, None);
    for item in &file.items {
        let doc = file.doc(item)?;
        let [weights] = doc.arguments("network") else { continue };
        require(found.is_none(), &item.span, "function with `@network`", 1)?;
        let (arguments, result) = functions.types(&item.name);
        let members = Shape::members(file, functions.parsed, &result.unwrap_or_default())?;
        let mut layers = Vec::new();
        for (member, shape) in &members {
            let Some((lengths, Number::Float)) = shape.table() else { continue };
            let names = file.member_doc(member, Place::Layer)?.names("neurons")?;
            if !names.is_empty() && names.len() != shape.size() {
                let message =
                    format!("`@neurons` names {} of {} neurons", names.len(), shape.size());
                return Err(Problem::at(&member.span, message));
            }
            layers.extend((lengths.len() == 1).then(|| NetworkLayer {
                name: member.name.clone(),
                size: lengths[0],
                names,
            }));
        }
        if layers.len() != members.len().max(2)
            || !arguments.iter().eq(["Agent", "Senses"].into_iter().take(arguments.len()))
        {
            return Err(Problem::at(&item.span, "this is the wrong signature for `@network`")
                .hint(format!("write: fn {}(me: Agent, senses: Senses) -> Neurons", item.name))
                .hint("`Neurons` is a struct of yours, with an array of f32 for each of two or more layers"));
        }
        let neurons: usize = layers.iter().map(|layer| layer.size).sum();
        require(neurons <= MAX_NEURONS, &item.span, "neurons", MAX_NEURONS)?;
        let links: usize = layers.windows(2).map(|pair| pair[0].size * pair[1].size).sum();
        let field = state.fields.iter().find(|field| field.name == weights.text);
        let Some(field) = field
            .filter(|field| matches!(field.shape, Shape::Array(..)) && field.leaves.len() >= links)
        else {
            let message = format!("these layers need an array in `Agent` with {links} weights");
            return Err(Problem::at(&weights.span, message));
        };
        found = Some(Declared {
            function: item.name.clone(),
            layers,
            first_weight: intern(&field.leaves[0].name),
        });
    }
    Ok(found)
}

impl World {
    /// The generated part of `world_file/network.wgsl` and `world_file/nearby.wgsl`.
    pub(super) fn network_shader(&self) -> String {
        let Some(Declared { function, layers, .. }) = &self.network else { return String::new() };
        let neurons = layers.iter().flat_map(|layer| {
            (0..layer.size).map(|index| format!("layers.{}[{index}]", layer.name))
        });
        let stores = neurons
            .enumerate()
            .map(|(place, neuron)| format!("    neurons[{place}] = {neuron};\n"));
        let wgsl = format!(
            "var<storage, read_write> neurons: array<f32>;\nfn claim_neighbour(priority: f32) {{}}\n{}{}\
             fn show_neurons(me: user_Agent, senses: Sensed) {{\n    let layers = {};\n{}}}\n",
            self.senses_type(),
            self.meeting(),
            self.call(function, &["me", "senses"]).unwrap_or_default(),
            stores.collect::<String>(),
        );
        self.complete(
            &wgsl,
            Access::Reads,
            self.usage("meet", 0).and(self.usage(function, 0)).and(self.position_usage()),
        )
    }

    pub(super) fn network(&self, parts: &Parts) -> Option<Network> {
        let Declared { layers, first_weight, .. } = self.network.as_ref()?;
        let bindings = (parts.with(&self.shaders.network).constant("MAX_NEARBY", MAX_NEARBY))
            .with("nearby", &Array::<u32>::zeroed("nearby agents", 1 + MAX_NEARBY))
            .with("sightings", &SIGHTINGS)
            .with("neurons", &NEURONS);
        let search = self
            .has("meet")
            .then(|| bindings.kernel("world_file/nearby", parts.grid.population.each_live()));
        let kernels = search
            .into_iter()
            .chain([bindings.kernel("world_file/network", DispatchSize::ONE_GROUP)]);
        Some(Network { layers: layers.clone(), first_weight, kernels: kernels.collect() })
    }
}
