use std::collections::HashMap;

use crate::platform::Wait;
use crate::simulation::Simulation;
use crate::testing::{scenario, start, start_from};

/// A creature whose only weights lead from the bias to `outputs`, by way of the first hidden neuron.
fn creature(fields: &str, outputs: [f32; 8]) -> String {
    let weight = |index: usize| match index {
        184 => 1.0,
        192..200 => outputs[index - 192],
        _ => 0.0,
    };
    (0..256).fold(fields.to_owned(), |row, index| format!("{row},{}", weight(index))) + "\n"
}

#[test]
fn a_network_steers_and_a_hunter_wounds_and_then_kills() {
    let header = (0..256).fold("x,y,heading_x,heading_y,diet,energy".to_owned(), |row, i| {
        format!("{row},weights_{i}")
    });
    // The hidden neuron is 1/2, so a weight of 2 gives an output of 1/2.
    let hunter = creature("10,10,1,0,1,0.5", [0.0, -8.0, 2.0, 0.0, -2.0, -8.0, 2.0, 0.0]);
    let grazer = creature("10.5,10,1,0,0,1.5", [0.0, -8.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0]);
    let turner = creature("3,3,1,0,0,1", [2.0, 2.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0]);
    let mut simulation = start_from(
        "brains",
        "width=24 height=24 meal=0",
        &format!("{header}\n{hunter}{grazer}{turner}"),
    );
    let mut after = |steps, id: f64, names: &[&str]| -> Vec<f64> {
        simulation.step(steps).unwrap();
        let slot = simulation.field("id").iter().position(|known| *known == id).unwrap();
        names.iter().map(|name| simulation.field(name)[slot]).collect()
    };
    let close = |found: Vec<f64>, expected: &[f64]| {
        assert!(
            found.iter().zip(expected).all(|(a, b)| (a - b).abs() < 2e-3),
            "{found:?}, not {expected:?}"
        );
    };
    let (sin, cos) = 0.4f64.sin_cos();
    close(after(1, 2.0, &["x", "y", "energy"]), &[3.0 + 0.375 * cos, 3.0 + 0.375 * sin, 0.9906]);
    close(after(0, 0.0, &["biting", "colour", "memory_x"]), &[1.0, -0.5, 0.5]);
    close(after(1, 1.0, &["energy", "pain"]), &[0.484, 1.0]);
    close(after(1, 0.0, &["energy"]), &[0.476 + 0.7 * 1.476]);
    assert_eq!(simulation.census().unwrap().deaths[2], ("eaten".into(), 1));
}

#[test]
fn children_have_mutated_weights() {
    let mut simulation = start("brains", "width=40 height=40 count=200 meal=2 regrowth=0.1");
    let founders = [simulation.field("id"), simulation.field("weights_255")];
    simulation.step(12).unwrap();
    let [founder, generation, weight] =
        ["founder", "generation", "weights_255"].map(|name| simulation.field(name));
    let inherited =
        |slot: usize| founders[1][founders[0].iter().position(|id| *id == founder[slot]).unwrap()];
    let strays = |of: f64| {
        (0..weight.len())
            .filter(|slot| generation[*slot] == of)
            .map(|slot| weight[slot] - inherited(slot))
            .collect::<Vec<_>>()
    };
    let children = strays(1.0);
    let deviation =
        (children.iter().map(|stray| stray * stray).sum::<f64>() / children.len() as f64).sqrt();
    assert!(children.len() > 100 && (0.04..0.06).contains(&deviation), "{deviation}");
    assert!(strays(0.0).iter().all(|stray| *stray == 0.0));
}

#[test]
fn steering_tells_how_creatures_really_turn_among_plants() {
    let header = (0..256).fold("x,y".to_owned(), |row, i| format!("{row},weights_{i}"));
    // Plants on the left and right, and the bias, feed the first hidden neuron, which turns.
    let steering = |right: f32, bias: f32, settings: &str| {
        let weight = |index| match index {
            0 => -right,
            16 => right,
            184 => bias,
            192 => 1.0,
            _ => 0.0,
        };
        let weights: String = (0..256).map(|index| format!(",{}", weight(index))).collect();
        let rows = (0..64).map(|i| format!("\n{},{}{weights}", i % 8 * 8, i / 8 * 8));
        let mut simulation = start_from(
            "brains",
            &format!("width=64 height=64 meal=0 upkeep=0 {settings}"),
            &(header.clone() + &rows.collect::<String>()),
        );
        simulation.step(200).unwrap();
        simulation.census().unwrap().measures[0].1.unwrap()
    };
    let [seeks, shuns] = [4.0, -4.0].map(|right| steering(right, 0.0, ""));
    assert!(seeks > 0.85 && shuns < 0.15, "{seeks}, {shuns}");
    // The same network, with nothing to see and a slight bend in its path.
    let blind = steering(4.0, 0.1, "senses.plants=false");
    assert!(blind != 0.5 && (0.45..0.55).contains(&blind), "{blind}");
}

#[test]
fn the_million_fits_the_smallest_binding_and_the_rules_are_short() {
    let config = crate::gpu::KernelConfig { storage_buffers: 16, ..Default::default() };
    let blueprint = scenario("brains/million", "").fitted_to(config).blueprint().unwrap();
    let footprint = crate::gpu::Footprint::of(&blueprint.buffers().unwrap());
    assert_eq!([blueprint.agents().founders, blueprint.agents().capacity], [1_000_000, 1_100_000]);
    assert!(footprint.total < 1_500_000_000 && footprint.largest <= 128 << 20, "{footprint:?}");
    let (rules, _) = super::super::BRAINS.text().unwrap().split_once("// The rest only").unwrap();
    assert!(rules.lines().count() <= 150);
}

#[test]
fn with_two_parents_each_neuron_comes_whole_from_one_and_the_log_names_both() {
    let settings = "width=30 height=30 count=100 meal=2 regrowth=0.1 mutation.weights=0";
    let mut simulation = start("brains/sexual", settings);
    simulation.log_births_and_deaths().wait().unwrap();
    let networks = |simulation: &mut Simulation| -> HashMap<i64, Vec<f64>> {
        let agents = simulation.agents().unwrap();
        let weights = Vec::from_iter((0..256).map(|i| agents.field(&format!("weights_{i}"))));
        let own = |slot: usize| weights.iter().flatten().map(|all| all[slot]).collect();
        let ids = agents.field("id").unwrap().into_iter().enumerate();
        ids.map(|(slot, id)| (id as i64, own(slot))).collect()
    };
    let neuron = |network: &[f64], hidden: usize| -> Vec<f64> {
        let inputs = (0..24).map(|input| 8 * input + hidden);
        inputs.chain(192 + 8 * hidden..200 + 8 * hidden).map(|i| network[i]).collect()
    };
    let founders = networks(&mut simulation);
    simulation.step(8).unwrap();
    let (living, mut from_mate) = (networks(&mut simulation), Vec::new());
    for birth in simulation.take_records().unwrap().births {
        assert_ne!(birth.parent, birth.second_parent);
        let parents = [birth.parent, birth.second_parent].map(|id| id.unwrap() as i64);
        assert!(parents.iter().all(|parent| living.contains_key(parent)), "{birth:?}");
        let [Some(first), Some(mate)] = parents.map(|id| founders.get(&id)) else { continue };
        for hidden in 0..8 {
            let own = neuron(&living[&(birth.id as i64)], hidden);
            assert!(own == neuron(first, hidden) || own == neuron(mate, hidden));
            from_mate.push(f64::from(own == neuron(mate, hidden)));
        }
    }
    let share = from_mate.iter().sum::<f64>() / from_mate.len() as f64;
    assert!(from_mate.len() > 400 && (0.42..0.58).contains(&share), "{share}");

    let [sexual, dividing] = ["brains/sexual", "brains"].map(|preset| scenario(preset, ""));
    assert!(sexual.model != dividing.model && sexual.world() == dividing.world());
    assert!(dividing.blueprint().unwrap().agents().scalar("second_parent").is_none());
}
