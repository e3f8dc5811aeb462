//! The engine's promises, for every world.

mod ancestry;
mod census;
mod editing;
mod events;
mod fuzz;
mod properties;
mod reloads;
mod snapshots;
mod start_files;
mod storage_buffers;
mod tracks;

use std::collections::HashSet;
use std::ops::ControlFlow;

use super::{Census, Detail, Simulation, ceiling};
use crate::engine::{ScalarKind, founding};
use crate::gpu::Dispatch;
use crate::gpu::{Buffer, Footprint, Gpu, GpuOptions, Program, QuerySets, Tuning};
use crate::platform::Wait;
use crate::scenario::Scenario;
use crate::testing::{gpu, scenario, start, world_names};

/// Enough for every world to have births and deaths soon.
const SMALL: &str = "population=400";

fn assert_books_balance(founders: u32, census: &Census) {
    let deaths: u64 = census.deaths.iter().map(|(_, count)| count).sum();
    assert_eq!(
        u64::from(census.population) + deaths,
        u64::from(founders) + census.births,
        "{census:?}"
    );
    let by_species = census.species.iter().map(|species| species.population).sum::<u32>();
    assert_eq!(by_species, if census.has_agents() { census.population } else { 0 });
}

/// Takes `steps` steps, and returns the census at each multiple of `every`.
fn censuses(simulation: &mut Simulation, steps: u64, every: u64) -> Vec<Census> {
    let mut censuses = Vec::new();
    let stepped = simulation
        .advance(steps, Some(every), |report| {
            censuses.extend(report.census);
            Ok(ControlFlow::Continue(()))
        })
        .wait();
    stepped.unwrap();
    censuses
}

#[test]
fn nothing_but_the_scenario_and_seed_changes_the_state() {
    for world in world_names() {
        // In a few hundred cells, no seed puts a drop of the second chemical.
        let size = if world == "gray-scott" { "population=20k" } else { SMALL };
        let hash = |gpu: &Gpu, seed: &str, run: &dyn Fn(&mut Simulation)| {
            let mut simulation =
                Simulation::new(gpu, &scenario(world, &format!("{size} {seed}"))).unwrap();
            run(&mut simulation);
            simulation.memory.check_canaries().wait().unwrap();
            simulation.state_hash().unwrap()
        };
        let plain = |simulation: &mut Simulation| simulation.step(24).unwrap();
        let watched = |simulation: &mut Simulation| {
            assert_eq!(censuses(simulation, 14, 3).len(), 4);
            simulation.render(32, 32).unwrap();
            simulation.state_hash().unwrap();
            simulation.runner.detail = Detail::Kernels;
            simulation.step(10).unwrap();
        };
        let split = |simulation: &mut Simulation| {
            for _ in 0..24 {
                simulation.runner.pacer.record(250.0);
                assert_eq!(simulation.runner.pacer.slices(), 3);
                simulation.step(1).unwrap();
            }
        };
        // Another size means compiling every shader again.
        let is_resized = ["primordial", "circles", "life", "sugarscape", "voters"].contains(&world);
        let workgroup_size = if is_resized { 64 } else { gpu().config.workgroup_size };
        let retuned = gpu().tuned(Tuning { workgroup_size, steps_per_submit: 1 });
        let expected = hash(gpu(), "", &plain);
        assert_eq!(
            [hash(gpu(), "", &watched), hash(gpu(), "", &split), hash(&retuned, "", &plain)],
            [expected; 3],
            "{world}"
        );
        assert_ne!(hash(gpu(), "seed=2", &plain), expected, "{world}");
    }
}

#[test]
fn the_books_balance_each_step_and_the_census_agrees_with_the_agents() {
    for world in world_names() {
        let mut simulation = start(world, SMALL);
        let founders = simulation.census().unwrap().population;
        let history = censuses(&mut simulation, 90, 1);
        assert!(history.iter().map(|census| census.step).eq(1..=90));
        history.iter().for_each(|census| assert_books_balance(founders, census));

        let (census, agents) = (&history[89], simulation.agents().unwrap());
        let ids: HashSet<u64> = agents.field("id").unwrap().iter().map(|id| *id as u64).collect();
        assert_eq!(ids.len(), if census.has_agents() { census.population as usize } else { 0 });
        let species = agents.field("species").unwrap_or(vec![0.0; agents.len()]);
        for (index, counted) in census.species.iter().enumerate() {
            for gene in &counted.genes {
                let values = agents.field(&gene.name).unwrap().into_iter().zip(&species);
                let own: Vec<f64> =
                    values.filter(|(_, s)| **s as usize == index).map(|(value, _)| value).collect();
                assert_eq!(gene.histogram.iter().sum::<u32>() as usize, own.len());
                assert!(
                    (gene.mean.unwrap() - own.iter().sum::<f64>() / own.len() as f64).abs() < 1e-6
                );
            }
        }
    }
}

#[test]
fn no_agents_one_agent_and_extinction_are_ordinary() {
    for world in world_names() {
        for population in 0..2 {
            let mut simulation = start(world, &format!("population={population}"));
            let founders = simulation.census().unwrap().population;
            simulation.step(5).unwrap();
            assert_books_balance(founders, &simulation.census().unwrap());
            simulation.render(16, 16).unwrap();
        }
    }
    let mut doomed = start("primordial", "population=50 body.lifespan=1 food.max=0 food.initial=0");
    let last = censuses(&mut doomed, 130, 130).remove(0);
    assert_eq!((last.population, last.gene_mean("speed")), (0, None));
}

#[test]
fn readback_does_not_grow_with_the_population() {
    let read_back = |settings| {
        let mut simulation = start("primordial", settings);
        simulation.runner.detail = Detail::Stages;
        for _ in 0..3 {
            simulation.runner.pacer.record(1.0);
            censuses(&mut simulation, 1, 1);
        }
        simulation.memory.bytes_read_back()
    };
    assert_eq!(read_back("population=10"), read_back("population=30k"));
}

#[test]
fn the_ceiling_is_the_largest_population_that_fits() {
    let mut small = gpu().clone();
    small.room = Footprint { total: 20_000_000, ..small.room };
    for world in world_names() {
        let scenario = scenario(world, "");
        let largest =
            ceiling::largest_population(&scenario.clone().fitted_to(small.config), small.room)
                .unwrap()
                .unwrap();
        assert!(
            Simulation::new(&small, &scenario.with_population(largest)).unwrap().memory.bytes()
                <= 20_000_000
        );
        for too_many in [largest + 1, u64::MAX] {
            let error = Simulation::new(&small, &scenario.with_population(too_many))
                .unwrap_err()
                .to_string();
            // As too many cells or links.
            let is_refused = too_many == u64::MAX
                && ["at most", "must be from"].iter().any(|it| error.contains(it));
            assert!(error.contains(&format!("fits is {largest}.")) || is_refused, "{error}");
        }
    }
}

#[test]
fn a_live_change_acts_at_once_and_a_restart_parameter_is_refused() {
    let mut changed = start("primordial", SMALL);
    changed.set("senses.reach", 55).unwrap();
    changed.set("food.spawn_rate", 100).unwrap();
    assert!(changed.set("world.width", 900).unwrap_err().to_string().contains("world.width"));
    let mut born_so = start("primordial", &format!("{SMALL} senses.reach=55 food.spawn_rate=100"));
    [&mut changed, &mut born_so].into_iter().for_each(|simulation| simulation.step(10).unwrap());
    assert_eq!(changed.state_hash().unwrap(), born_so.state_hash().unwrap());
}

#[test]
fn every_buffer_of_every_preset_has_a_label_of_its_own() {
    for preset in Scenario::preset_names() {
        let buffers = || {
            let programs = scenario(preset, "").blueprint().unwrap().programs();
            Buffer::merged(programs.iter().flat_map(Program::offered).cloned())
        };
        let (old, mut new) = (buffers(), buffers());
        new.reverse();
        let pairs = Buffer::paired(&old, &new).unwrap_or_else(|error| panic!("{preset}: {error}"));
        let alike = pairs.iter().filter(|(old, new)| old.contents() == new.contents());
        assert_eq!(alike.count(), old.len(), "{preset}");
    }
}

#[test]
fn a_slider_writes_only_uniforms_unless_a_grid_outgrows_its_buffers() {
    let mut changed = start("primordial", "population=3000");
    changed.step(5).unwrap();
    let settings = [
        ("drives.hunt", 2, 0),
        ("food.spawn_rate", 900, 0),
        ("senses.food_reach", 90, 0),
        ("senses.reach", 60, 0),
        ("senses.food_reach", 40, 0),
        ("senses.food_reach", 9, 1),
        ("senses.reach", 20, 1),
        ("food.spawn_rate", 50_000, 1),
    ];
    for (key, value, expected) in settings {
        let mut snapshot = changed.snapshot().unwrap();
        changed.step(2).unwrap();
        let mut restored = Simulation::restore(gpu(), &snapshot).unwrap();
        restored.step(2).unwrap();
        snapshot = restored.snapshot().unwrap();
        snapshot.scenario.set(key, value).unwrap();

        // With eaten pellets still in their slots, as in the window.
        let bindings = changed.bindings;
        changed.apply(snapshot.scenario.clone()).wait().unwrap();
        assert_eq!(changed.bindings - bindings, expected, "{key}");
        // Any of them may have made a step dearer.
        assert_eq!(
            (changed.runner.pacer.has_measured(), changed.runner.pacer.steps_per_submit()),
            (false, 1)
        );
        restored = Simulation::restore(gpu(), &snapshot).unwrap();
        [&mut changed, &mut restored]
            .into_iter()
            .for_each(|simulation| simulation.step(3).unwrap());
        assert_eq!(changed.state_hash().unwrap(), restored.state_hash().unwrap(), "{key}");
    }
    changed.memory.check_canaries().wait().unwrap();
}

#[test]
fn a_world_is_the_same_whether_founded_whole_or_in_parts() {
    for world in ["circles", "primordial/continents", "island", "island/wild"] {
        let hashes = [u32::MAX, 700].map(|most_items| {
            let mut simulation = start(world, "population=2000");
            let Simulation { memory, blueprint, .. } = &simulation;
            let mut encoder = gpu().encoder();
            for population in &blueprint.populations {
                for column in 0..population.columns.len() {
                    memory.clear(&mut encoder, population.words(column)).unwrap();
                }
            }
            gpu().queue.submit([encoder.finish()]);
            founding::run(memory, &blueprint.founding, most_items).wait().unwrap();
            memory.run(&blueprint.indexing()).unwrap();
            simulation.state_hash().unwrap()
        });
        assert_eq!(hashes[0], hashes[1], "{world}");
    }
}

#[test]
fn a_lost_device_is_an_error() {
    let doomed = Gpu::new(&GpuOptions::default()).unwrap();
    let mut simulation = Simulation::new(&doomed, &scenario("circles", SMALL)).unwrap();
    simulation.step(2).unwrap();
    doomed.device.destroy();
    let mut errors: Vec<_> = (0..10).map(|_| simulation.step(2).unwrap_err()).collect();
    errors.extend([simulation.snapshot().unwrap_err(), simulation.census().unwrap_err()]);
    for error in errors {
        assert!(
            matches!(error, crate::Error::Gpu(_)) && error.to_string().contains("lost"),
            "{error}"
        );
    }
}

#[test]
fn a_wait_that_times_out_is_an_error() {
    let impatient = Gpu::new(&GpuOptions::default()).unwrap();
    let simulation = Simulation::new(&impatient, &scenario("circles", "population=2000")).unwrap();
    // With no patience at all, a step soon outlasts a wait. It goes in the submit that is waited
    // for, since some drivers take no other until it is done.
    let mut gpu = impatient.clone();
    gpu.patience = std::time::Duration::ZERO;
    let step = Dispatch::all(&simulation.memory, simulation.blueprint.step_kernels()).unwrap();
    let error = (0..100).find_map(|_| {
        let mut encoder = gpu.encoder();
        Dispatch::record_all("step", &step, &[], &mut encoder);
        gpu.finish(Some(encoder.finish())).wait().err()
    });
    assert!(error.unwrap().to_string().contains("did not finish its work within 0 s"));
}

/// The other unit tests keep wgpu's checks on, and a driver compiles the shaders differently
/// without them. The floats may round differently too, so only integers are compared.
#[test]
fn the_unchecked_shaders_that_users_run_agree_with_the_checked_ones() {
    let unchecked = Gpu::new(&GpuOptions::default()).unwrap();
    for world in world_names() {
        let mut checked = start(world, "population=3000");
        let names = checked.blueprint.agents().scalars().map(|(_, scalar)| scalar);
        let names = names.filter(|scalar| !matches!(scalar.kind, ScalarKind::Float(_)));
        let integers: Vec<_> = names.map(|scalar| scalar.name.clone()).collect();
        assert!(integers.iter().any(|name| name == "id"), "{world}");
        checked.step(30).unwrap();
        let copy = Simulation::restore(&unchecked, &checked.snapshot().unwrap()).unwrap();
        let [expected, found] = [checked, copy].map(|mut simulation| {
            simulation.step(1).unwrap();
            let saved = simulation.snapshot().unwrap().populations;
            let agents = simulation.agents().unwrap();
            let books: Vec<_> =
                saved.iter().map(|saved| (saved.counts.live, saved.totals)).collect();
            (books, integers.iter().map(|name| agents.field(name).unwrap()).collect::<Vec<_>>())
        });
        assert!(found == expected, "{world}");
    }
}

/// A guarded buffer is longer by its canary, which hides one that is too short to bind.
#[test]
fn an_empty_world_runs_on_the_device_that_users_get() {
    let plain = Gpu::new(&GpuOptions::default()).unwrap();
    for world in world_names() {
        let mut simulation = Simulation::new(&plain, &scenario(world, "population=0")).unwrap();
        let first = simulation.census().unwrap();
        assert!(first.population == 0 || !first.has_agents(), "{world}");
        simulation.step(2).unwrap();
        simulation.render(16, 16).unwrap();
        for tool in &simulation.blueprint.interaction.tools {
            simulation.memory.run(&tool.kernels).unwrap();
        }
        let last = simulation.census().unwrap();
        assert_books_balance(first.population, &last);
        assert_eq!(simulation.snapshot().unwrap().step, last.stopped_at.unwrap_or(2), "{world}");
    }
}

#[test]
fn a_simulation_takes_one_query_set_and_goes_by_the_wall_clock_when_none_is_left() {
    let mut stingy = gpu().clone();
    stingy.query_sets = QuerySets::new(2);
    let start = || {
        let mut simulation = Simulation::new(&stingy, &scenario("circles", SMALL)).unwrap();
        let mut timings = Vec::new();
        let stepped = simulation
            .advance(1, None, |report| {
                timings.extend(report.steps);
                Ok(ControlFlow::Continue(()))
            })
            .wait();
        assert!(stepped.is_ok() && timings[0].ms > 0.0);
        (timings[0].stages.is_some(), simulation)
    };
    let all = [(); 3].map(|()| start());
    assert_eq!(all.map(|(has_timestamps, _)| has_timestamps), [true, true, false]);
    assert!(start().0);
}
