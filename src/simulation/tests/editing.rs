//! Agents that come from tables, and the census of what they hold.

use glam::Vec2;

use super::{assert_books_balance, world_names};
use crate::platform::Wait;
use crate::scenario::{Change, Scenario, Touch};
use crate::simulation::Simulation;
use crate::table::Table;
use crate::testing::{gpu, scenario, start};

#[test]
fn in_every_world_agents_are_removed_added_and_edited_and_the_census_agrees_with_them() {
    for world in world_names() {
        let mut simulation = start(world, "population=300");
        // Cells alone have no agents, and with one to a cell they cannot stand just anywhere.
        if simulation.blueprint.agents().is_absent || simulation.blueprint.housing.is_some() {
            continue;
        }
        let founders = simulation.census().unwrap().population;
        simulation.track_lineage().unwrap();
        simulation.step(3).unwrap();
        let [ids, x] = ["id", "x"].map(|name| simulation.field(name));
        let removed: Vec<_> = ids.iter().step_by(2).map(|id| *id as u64).collect();
        simulation.remove_agents(&removed).unwrap();
        let added = simulation.add_agents(&Table::new().with("x", x[..5].to_vec())).unwrap();
        simulation
            .edit_agents(&Table::new().with("id", vec![ids[1]]).with("x", vec![x[0]]))
            .unwrap();

        let mut expected: Vec<_> =
            ids.iter().copied().zip(x.iter().copied()).skip(1).step_by(2).collect();
        expected[0].1 = x[0];
        expected.extend(added.iter().map(|id| *id as f64).zip(x));
        let mut found: Vec<_> =
            simulation.field("id").into_iter().zip(simulation.field("x")).collect();
        [&mut expected, &mut found]
            .into_iter()
            .for_each(|all| all.sort_by(|a, b| a.0.total_cmp(&b.0)));
        assert_eq!(found, expected, "{world}");

        let mut copy = simulation.branch().unwrap();
        copy.edit_agents(&simulation.agents().unwrap().to_table()).unwrap();
        [&mut simulation, &mut copy].into_iter().for_each(|run| run.step(3).unwrap());
        assert_eq!(simulation.state_hash().unwrap(), copy.state_hash().unwrap(), "{world}");
        assert_eq!(simulation.tree().wait().unwrap(), copy.tree().wait().unwrap(), "{world}");
        let census = simulation.census().unwrap();
        assert_books_balance(founders, &census);
        assert_eq!(census.deaths.last(), Some(&("erased".into(), removed.len() as u64)));
        let mean = |values: &[f64]| values.iter().sum::<f64>() / values.len() as f64;
        for gene in &census.species[0].genes {
            let values = simulation.field(&gene.name);
            let squares: Vec<_> =
                values.iter().map(|value| (value - mean(&values)).powi(2)).collect();
            let deviation = census.gene_standard_deviation(&gene.name).unwrap();
            assert!((deviation - mean(&squares).sqrt()).abs() < 1e-4, "{world} {}", gene.name);
        }
        for (name, _) in &census.species[0].field_means {
            let difference = census.field_mean(name).unwrap() - mean(&simulation.field(name));
            assert!(difference.abs() < 1e-9, "{world} {name}");
        }
        simulation.memory.check_canaries().wait().unwrap();
    }
}

#[test]
fn a_stalker_from_a_table_has_a_stalkers_genes_and_stands_on_the_ground() {
    let table = Table::new().with("species", vec![1i64; 40]).with("x", vec![3.0; 40]);
    let (table, settings) = (table.with("z", vec![2.0; 40]), "founders.gene_spread=0");
    let genes = |simulation: &mut Simulation| {
        let stalkers = simulation.census().unwrap().species.swap_remove(1);
        assert_eq!(stalkers.name, "stalker");
        Vec::from_iter(stalkers.genes.iter().map(|gene| gene.extremes))
    };
    let mut added = start("island", settings);
    let expected = genes(&mut added);
    added.add_agents(&table).unwrap();
    let mut founded =
        Simulation::with_founders(gpu(), &scenario("island", settings), &table).unwrap();
    assert_eq!([genes(&mut added), genes(&mut founded)], [expected.clone(), expected]);
    assert!(added.field("y").ends_with(&founded.field("y")));
}

#[test]
fn a_missing_field_is_what_found_gives_that_species_however_it_picks_one() {
    let text = |pick: &str, more: &str| {
        format!(
            "//! @space(9, 9) @founders(500)
            struct Agent {{
                position: vec2f,
                /// @choices(common, rare, unknown)
                species: u32,
                size: f32,
                {more}
            }}
            fn found() -> Agent {{
                var me: Agent;
                me.species = u32({pick});
                me.size = 10.0 * f32(me.species) + random();
                return me;
            }}
            fn act() {{}}"
        )
    };
    let species = [1i64, 0, 2, 1, 1];
    let table = Table::new().with("x", vec![1.0; 5]).with("y", vec![1.0; 5]);
    let table = table.with("species", species.to_vec());
    for text in [
        text("chance(0.002)", ""),
        text("id() == 0u", ""),
        text("id() >= 400u && id() < 500u", "wide: array<f32, 20>,"),
    ] {
        let mut scenario = Scenario::from_wgsl(&text).unwrap();
        scenario.set("seed", "1").unwrap();
        let mut added = Simulation::new(gpu(), &scenario).unwrap();
        added.add_agents(&table).unwrap();
        let founded = Simulation::with_founders(gpu(), &scenario, &table).unwrap();
        for (mut simulation, first) in [(added, 500), (founded, 0)] {
            let [ids, kinds, sizes] =
                ["id", "species", "size"].map(|n| simulation.field(n).split_off(first));
            assert!(ids.into_iter().eq((first..first + 5).map(|id| id as f64)));
            assert_eq!(kinds, species.map(|kind| kind as f64));
            assert!(
                sizes.iter().map(|size| size.floor()).eq([10.0, 0.0, 0.0, 10.0, 10.0]),
                "{sizes:?}"
            );
            assert!(sizes[0] != sizes[3] && sizes[3] != sizes[4], "{sizes:?}");
            simulation.memory.check_canaries().wait().unwrap();
        }
    }
}

#[test]
fn a_brush_and_a_reload_give_each_species_its_own_fields() {
    let text = "//! @space(9, 9) @founders(50)
        struct Agent {
            position: vec2f,
            /// @choices(small, large)
            species: u32,
            size: f32,
        }
        fn found() -> Agent {
            let species = u32(chance(0.3));
            return Agent(random_position(), species, f32(species));
        }
        fn act() {}";
    let mut scenario = Scenario::from_wgsl(text).unwrap();
    scenario.set("seed", "1").unwrap();
    let mut simulation = Simulation::new(gpu(), &scenario).unwrap();
    for _ in 0..5 {
        let touch = Touch {
            tool: "creatures".into(),
            at: Vec2::ONE,
            radius: 1.0,
            choice: 1,
            value: None,
            seed: 0,
        };
        simulation.change(Change::Touch(touch), None, None).wait().unwrap();
    }
    assert!(simulation.field("size").len() > 50);
    assert_eq!(simulation.field("size"), simulation.field("species"));
    simulation
        .change(Change::Rules(text.replace("size", "mass").into(), Vec::new()), None, None)
        .wait()
        .unwrap();
    assert_eq!(simulation.field("mass"), simulation.field("species"));
}
