use super::{SMALL, assert_books_balance, censuses, world_names};
use crate::platform::Wait;
use crate::simulation::{Simulation, Snapshot, snapshot_file};
use crate::testing::{gpu, start};

pub fn bytes_of(snapshot: &Snapshot) -> Vec<u8> {
    snapshot.to_bytes().unwrap()
}

fn error(bytes: &[u8]) -> String {
    snapshot_file::read(bytes).unwrap_err().to_string()
}

#[test]
fn a_saved_run_goes_on_as_if_unbroken() {
    for world in world_names() {
        let mut unbroken = start(world, SMALL);
        unbroken.step(200).unwrap();
        let saved = snapshot_file::read(&bytes_of(&unbroken.snapshot().unwrap())[..]).unwrap();
        let mut resumed = Simulation::restore(gpu(), &saved).unwrap();
        assert_eq!(censuses(&mut resumed, 200, 20), censuses(&mut unbroken, 200, 20), "{world}");
        assert_eq!(resumed.state_hash().unwrap(), unbroken.state_hash().unwrap(), "{world}");
    }
}

/// These files are never rewritten. Each has a CSV file of its agents beside it.
pub const FIXTURES: [&str; 13] = [
    "primordial-v1",
    "craigles-v1",
    "island-v1",
    "circles-v1",
    "primordial-v2",
    "wolf-sheep-v2",
    "own-world-v2",
    "continents-v2",
    "wild-v2",
    "ancestry-v2",
    "colony-v2",
    "colony-v3",
    "links-v3",
];

pub fn saved(fixture: &str) -> Snapshot {
    Snapshot::load(format!("{}/tests/fixtures/{fixture}.teem", env!("CARGO_MANIFEST_DIR"))).unwrap()
}

/// Columns have been added and moved since, so each is found by its name.
#[test]
fn the_files_of_every_version_still_open_whole() {
    for world in FIXTURES {
        let path = format!("{}/tests/fixtures/{world}", env!("CARGO_MANIFEST_DIR"));
        let mut simulation = Simulation::restore(gpu(), &saved(world)).unwrap();
        let mut csv = Vec::new();
        simulation.agents().unwrap().write_csv(&mut csv).unwrap();
        let expected = std::fs::read_to_string(format!("{path}.csv")).unwrap();
        let names: Vec<_> = expected.lines().next().unwrap().split(',').collect();
        let csv = String::from_utf8(csv).unwrap();
        assert_eq!(csv.lines().count(), expected.lines().count(), "{world}");
        let header: Vec<_> = csv.lines().next().unwrap().split(',').collect();
        for (row, wanted) in csv.lines().zip(expected.lines()) {
            let row: Vec<_> = row.split(',').collect();
            for (name, wanted) in names.iter().zip(wanted.split(',')) {
                let found = row[header.iter().position(|own| own == name).unwrap()];
                // It is worked out again from a sine, which drivers round differently.
                let is_close = || {
                    (found.parse::<f32>().unwrap() - wanted.parse::<f32>().unwrap()).abs() < 1e-4
                };
                let is_right = found == wanted || *name == "temperature" && is_close();
                assert!(is_right, "{world}: {name} is {found}, and was {wanted}");
            }
        }
        assert_eq!((simulation.seed(), simulation.census().unwrap().step), (1, 100));
        simulation.step(5).unwrap();
    }
}

/// Its rules, and those of an event at step 3, have annotations that are errors now.
#[test]
fn a_file_of_version_2_goes_on_with_its_annotations_as_they_were_read_then() {
    let mut simulation = Simulation::restore(gpu(), &saved("misread-v2")).unwrap();
    simulation.step(3).unwrap();
    let expected = [("kept".to_owned(), Some(1.0)), ("grown".to_owned(), Some(8e6))];
    assert_eq!(simulation.census().unwrap().measures, expected);
    let again = Snapshot::from_bytes(&simulation.snapshot().unwrap().to_bytes().unwrap());
    assert_eq!(again.unwrap().step, 5);
}

#[test]
fn a_file_keeps_its_tree_its_graphs_and_its_events() {
    let mut simulation = Simulation::restore(gpu(), &saved("ancestry-v2")).unwrap();
    let (tree, traits, mut csv) = (
        simulation.tree().wait().unwrap().unwrap(),
        simulation.blueprint.ancestry().traits,
        Vec::new(),
    );
    crate::measure::lineage::write_standard(&tree, traits.species_names(), &mut csv).unwrap();
    // The file is from when the living had an empty cell.
    assert_eq!(
        String::from_utf8(csv).unwrap().replace(",inf,", ",,"),
        include_str!("../../../tests/fixtures/ancestry-v2.lineage.csv")
    );
    assert!(
        !tree.families.is_empty()
            && tree.families.iter().all(|f| simulation.history.families.contains_key(&f.id))
    );
    assert_eq!(simulation.history.series("population").first(), Some(&(0, 6.0)));
    simulation.step(10).unwrap();
    assert_eq!(simulation.census().unwrap().population, 0);
}

#[test]
fn stored_links_open_with_their_fields_and_the_run_goes_on() {
    let mut simulation = Simulation::restore(gpu(), &saved("links-v3")).unwrap();
    let mut csv = Vec::new();
    simulation.links().unwrap().write_csv(&mut csv).unwrap();
    let expected = include_str!("../../../tests/fixtures/links-v3.links.csv");
    assert_eq!(String::from_utf8(csv).unwrap(), expected);
    simulation.step(2).unwrap();
    assert!(simulation.links().unwrap().field("years").unwrap().contains(&8.0));
}

/// Both hold a world that states no capacity, and was given seed 1 after it began with seed 2.
#[test]
fn a_resumed_run_keeps_the_capacity_and_the_sampling_that_it_had() {
    for (fixture, is_limited) in [("colony-v2", true), ("colony-v3", false)] {
        let saved_again = Simulation::restore(gpu(), &saved(fixture)).unwrap().snapshot().unwrap();
        let reopened = snapshot_file::read(&bytes_of(&saved_again)[..]).unwrap();
        let budget = &reopened.scenario.nested_values()["neighbours"]["budget"];
        assert_eq!(*budget, if is_limited { 4096 } else { 0 });
        assert_eq!(reopened.scenario.world_seed, (!is_limited).then_some(2));
        let (mut plain, saved) = (reopened.scenario.base(), &reopened.scenario);
        assert_eq!(plain.clone().continuing(saved).values, saved.values);
        plain.set("neighbours.budget", 0).unwrap();
        assert_eq!(plain.continuing(saved).nested_values()["neighbours"]["budget"], 0);
        let mut simulation = Simulation::restore(gpu(), &reopened).unwrap();
        simulation.step(20).unwrap();
        let census = simulation.census().unwrap();
        assert_eq!(
            (census.population == 1000, census.refused_births > 0),
            (is_limited, is_limited)
        );
    }
}

#[test]
fn truncated_damaged_newer_and_foreign_files_say_which_they_are() {
    let bytes = bytes_of(&start("circles", "population=20").snapshot().unwrap());
    for length in 0..bytes.len() {
        assert!(
            error(&bytes[..length]).contains("truncated"),
            "at {length}: {}",
            error(&bytes[..length])
        );
    }
    for at in 12..bytes.len() {
        let mut flipped = bytes.clone();
        flipped[at] ^= 4;
        // A damaged length cannot be told from a missing end.
        assert!(
            ["damaged", "truncated"].iter().any(|word| error(&flipped).contains(word)),
            "at {at}"
        );
    }
    assert!(error(&[&bytes[..8], &[4], &bytes[9..]].concat()).contains("newer"));
    assert!(error(b"preset = 'primordial'").contains("not a teem snapshot"));
}

#[test]
fn a_wrong_value_under_a_right_checksum_is_refused() {
    let good = start("primordial", "population=20").snapshot().unwrap();
    for (word, value, name) in
        [(0, f32::NAN.to_bits(), "x"), (2, (-25f32).to_bits(), "size"), (3, 5, "species")]
    {
        let mut bad = good.clone();
        bad.populations[0].columns[0][word] = value;
        assert!(error(&bytes_of(&bad)).contains(&format!("a value of {name} is not")));
    }
    let mut overfull = good;
    overfull.populations[0].counts.live = 1 << 30;
    assert!(error(&bytes_of(&overfull)).contains("more than its world holds"));
}

#[test]
fn ids_and_steps_pass_2_to_the_32() {
    for world in ["primordial", "craigles"] {
        let mut snapshot = start(world, SMALL).snapshot().unwrap();
        let edge = 1 << 32;
        (snapshot.step, snapshot.populations[0].counts.next_id) = (edge - 30, edge - 3);
        let mut simulation = Simulation::restore(gpu(), &snapshot).unwrap();
        let last = censuses(&mut simulation, 90, 2).pop().unwrap();
        assert_eq!(last.step, edge + 60);
        assert_books_balance(400, &last);
        let mut ids = simulation.field("id");
        ids.sort_by(f64::total_cmp);
        assert!(ids.windows(2).all(|pair| pair[0] < pair[1]));
        assert!((edge..edge + last.births).contains(&(ids[ids.len() - 1] as u64)));
    }
}

#[test]
fn spawn_rates_hold_after_a_simulated_month() {
    let mut snapshot =
        start("primordial", "population=0 food.initial=0 food.spawn_rate=7").snapshot().unwrap();
    snapshot.step = 31 * 24 * 3600 * 60;
    let mut simulation = Simulation::restore(gpu(), &snapshot).unwrap();
    simulation.step(120).unwrap();
    assert_eq!(simulation.census().unwrap().resources[0], ("food".into(), 14));
}
