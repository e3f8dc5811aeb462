//! The family tree and its families, against the logs of births and deaths.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::sync::Arc;

use super::snapshots::bytes_of;
use super::{SMALL, censuses};
use crate::engine::ancestry::{ALIVE, Family, Records, Relative, Tint, Tree, Wanted};
use crate::measure::lineage;
use crate::platform::Wait;
use crate::scenario::Scenario;
use crate::simulation::{Simulation, snapshot_file};
use crate::testing::{gpu, scenario, start};

const WRIGHT_FISHER: &str = include_str!("../../../benches/ancestry/wright-fisher.wgsl");
/// Lines that seldom fork, so that the nodes run out every few steps. It has arrivals, parents that
/// die with one child and with two, and births that find no room.
pub const RELAY: &str =
    "//! @space(9, 9) @founders(3000) @capacity(6200) @arrivals(200) @deaths(age)
struct Agent { position: vec2f, age: u32,
    /// @gene @range(0, 1)
    tint: f32 }
fn found() -> Agent { return Agent(random_position(), 0u, random()); }
fn act(me: ptr<function, Agent>) {
    me.age++;
    if me.age == 1u { breed(select(1u, random_below(4u), chance(0.05))); }
    if me.age == 2u || chance(0.02) { die(AGE); }
}
fn born(child: ptr<function, Agent>) { child.age = 0u; child.tint = random(); }";

fn of_text(text: &str) -> Scenario {
    Scenario::from_world_text("test.wgsl", text).unwrap().set("seed", 1).unwrap().clone()
}

fn tracked(scenario: &Scenario) -> Simulation {
    let mut simulation = Simulation::new(gpu(), scenario).unwrap();
    simulation.track_lineage().unwrap();
    simulation
}

/// By id: the parent, the birth and the death.
type Rows = BTreeMap<u64, (Option<u64>, u64, u64)>;

fn rows_of(tree: &Tree) -> Rows {
    let id_at = |place: u32| tree.relatives[place as usize].id;
    tree.relatives.iter().map(|r| (r.id, (r.parent.map(id_at), r.birth, r.death))).collect()
}

/// The plain way: all who ever lived, of whom the living and the forks are kept.
fn pruned_from(founders: u32, records: &Records) -> Rows {
    let mut all: Rows = (0..founders.into()).map(|id| (id, (None, 0, ALIVE))).collect();
    all.extend(records.births.iter().map(|birth| (birth.id, (birth.parent, birth.step, ALIVE))));
    records.deaths.iter().for_each(|death| all.get_mut(&death.id).unwrap().2 = death.step);
    let mut lines = HashMap::<u64, u32>::new();
    for (id, (parent, _, death)) in all.iter().rev() {
        if let Some(parent) = parent.filter(|_| *death == ALIVE || lines.contains_key(id)) {
            *lines.entry(parent).or_default() += 1;
        }
    }
    let is_kept = |id: &u64| all[id].2 == ALIVE || lines.get(id) > Some(&1);
    let kept = all.iter().filter(|(id, _)| is_kept(id)).map(|(id, (parent, birth, death))| {
        (*id, (std::iter::successors(*parent, |id| all[id].0).find(is_kept), *birth, *death))
    });
    kept.collect()
}

#[test]
fn the_tree_is_what_the_logs_give_and_changes_no_state() {
    let erased = "preset = 'primordial'\nseed = 1\npopulation = 1500\nbody.lifespan = 2\nreproduction.size = 6
        [[events]]\nstep = 70\ntool = 'erase'\nat = [300, 300]\nradius = 200
        [[events]]\nstep = 70\ntool = 'creatures'\nat = [300, 300]\nradius = 20
        [[events]]\nstep = 80\nadd = { energy = 500, size = 15 }
        [[events]]\nstep = 90\nset = { senses.reach = 20 }";
    let worlds = [
        (Scenario::from_toml(erased).unwrap(), 250),
        (scenario("craigles/unstable-mitosis", SMALL), 130),
        (scenario("island", "population=600"), 700),
        (scenario("wolf-sheep", ""), 130),
        (of_text(RELAY), 70),
        (of_text(WRIGHT_FISHER), 310),
    ];
    for (scenario, steps) in worlds {
        let (mut plain, mut watched) =
            (Simulation::new(gpu(), &scenario).unwrap(), tracked(&scenario));
        watched.log_births_and_deaths().wait().unwrap();
        [&mut plain, &mut watched]
            .into_iter()
            .for_each(|simulation| simulation.step(steps).unwrap());
        assert_eq!(watched.state_hash().unwrap(), plain.state_hash().unwrap(), "{scenario:?}");
        let (records, census) = (watched.take_records().unwrap(), watched.census().unwrap());
        assert!(census.births > 0, "{scenario:?}");
        let founders = u64::from(watched.blueprint.agents().founders);
        let ids = records.births.iter().map(|birth| birth.id);
        assert!(ids.eq(founders..founders + census.births), "{scenario:?}");
        assert!(records.deaths.is_sorted_by(|a, b| (a.step, a.id) < (b.step, b.id)));
        for (cause, total) in &census.deaths {
            let logged =
                records.deaths.iter().filter(|death| *death.cause == **cause).count() as u64;
            assert_eq!(logged, *total, "{scenario:?}: {cause}");
        }

        let tree = watched.tree().wait().unwrap().unwrap();
        assert!(
            rows_of(&tree) == pruned_from(watched.blueprint.agents().founders, &records),
            "{scenario:?}"
        );
        let births: HashMap<_, _> = records.births.iter().map(|birth| (birth.id, birth)).collect();
        for (place, relative) in tree.relatives.iter().enumerate() {
            let genes: Vec<_> =
                tree.genes.iter().map(|(_, values)| f32::from_bits(values[place])).collect();
            assert!(
                births.get(&relative.id).is_none_or(|birth| birth.genes == genes),
                "{scenario:?}"
            );
        }
        let culled = records.deaths.iter().filter(|death| &*death.cause == "culled");
        let culled: HashMap<_, _> = culled.map(|death| (death.id, death.step)).collect();
        let made = records.births.iter().filter(|birth| culled.get(&birth.id) != Some(&birth.step));
        let children = made.filter_map(|birth| birth.parent);
        let children = children.fold(HashMap::new(), |mut counts, parent| {
            *counts.entry(parent).or_insert(0) += 1;
            counts
        });
        let mut living = tree.relatives.iter().filter(|relative| relative.death == ALIVE);
        assert!(
            living.all(|r| r.children == children.get(&r.id).copied().unwrap_or(0)),
            "{scenario:?}"
        );
        watched.memory.check_canaries().wait().unwrap();
    }
}

#[test]
fn a_family_is_a_clade_within_its_parent_and_a_snapshot_keeps_both() {
    let mut unbroken = tracked(&of_text(WRIGHT_FISHER));
    unbroken.step(190).unwrap();
    let saved = snapshot_file::read(&bytes_of(&unbroken.snapshot().unwrap())[..]).unwrap();
    let mut resumed = Simulation::restore(gpu(), &saved).unwrap();
    assert_eq!(censuses(&mut resumed, 230, 50), censuses(&mut unbroken, 230, 50));
    let tree = unbroken.tree().wait().unwrap().unwrap();
    assert!(resumed.tree().wait().unwrap().unwrap() == tree && resumed.history == unbroken.history);

    // Each of the living is in the family that was founded last on its way up.
    let mut logged = tracked(&of_text(WRIGHT_FISHER));
    logged.log_births_and_deaths().wait().unwrap();
    logged.step(420).unwrap();
    let births = logged.take_records().unwrap().births;
    let parents: HashMap<_, _> =
        births.iter().filter_map(|birth| Some((birth.id, birth.parent?))).collect();
    let known = &unbroken.history.families;
    let family_from = |id: Option<u64>| {
        std::iter::successors(id, |id| parents.get(id).copied()).find(|id| known.contains_key(id))
    };
    assert!(known.values().filter(|family| family.parent.is_some()).count() > 5, "{known:?}");
    for family in known.values() {
        assert_eq!(family.parent, family_from(parents.get(&family.id).copied()));
    }
    // Between strangers it is a quarter of a turn.
    let gap = |it: &Family| Some(Tint(it.hue).turns_from(Tint(known[&it.parent?].hue)));
    let gaps: Vec<_> = known.values().filter_map(gap).collect();
    assert!(gaps.iter().sum::<f32>() < 0.15 * gaps.len() as f32, "{gaps:?}");
    let mut members = HashMap::<_, Vec<usize>>::new();
    for (place, relative) in tree.relatives.iter().enumerate().filter(|(_, r)| r.death == ALIVE) {
        let family = tree.families.iter().find(|family| family.label == relative.label);
        assert_eq!(family.map(|family| family.id), family_from(Some(relative.id)));
        members.entry(relative.label).or_default().push(place);
    }
    assert!(
        tree.families
            .iter()
            .all(|family| members[&family.label].len() == family.population as usize)
    );
}

#[test]
fn a_familys_genes_are_the_means_of_its_members_and_one_can_be_found() {
    let mut simulation =
        tracked(&scenario("primordial", "population=300 reproduction.size=5 food.spawn_rate=9000"));
    simulation.step(600).unwrap();
    let tree = simulation.tree().wait().unwrap().unwrap();
    let family = tree.families.iter().max_by_key(|family| family.population).unwrap();
    let living =
        || tree.relatives.iter().enumerate().filter(|(_, relative)| relative.death == ALIVE);
    let members = || living().filter(|(_, relative)| relative.label == family.label);
    let mean = |(_, values): &(String, Vec<u32>)| {
        members().map(|(place, _)| f32::from_bits(values[place])).sum::<f32>()
            / family.population as f32
    };
    crate::testing::assert_close(
        &family.genes,
        &tree.genes.iter().map(mean).collect::<Vec<_>>(),
        1e-4,
    );

    let mut find = |wanted| {
        let id = simulation.find(&wanted).wait().unwrap()?;
        living().find(|(_, relative)| relative.id == id).map(|(_, relative)| *relative)
    };
    assert_eq!(
        find(Wanted::Member([family.label].into_iter().collect())).unwrap().label,
        family.label
    );
    assert_eq!(
        find(Wanted::MostChildren).map(|r| r.children),
        living().map(|(_, r)| r.children).max()
    );
    assert_eq!(find(Wanted::Id(1 << 40)), None);
    let (place, fork) = tree.relatives.iter().enumerate().rfind(|(_, r)| r.death != ALIVE).unwrap();
    let kin = find(Wanted::Kin(vec![1 << 40, fork.id])).unwrap();
    assert!(
        std::iter::successors(kin.parent, |p| tree.relatives[*p as usize].parent)
            .any(|p| p as usize == place)
    );
    let oldest = find(Wanted::Oldest).unwrap().id as f64;
    let mut ages = simulation.field("age").into_iter().zip(simulation.field("id"));
    let most = ages.clone().map(|(age, _)| age).fold(0.0, f64::max);
    assert!(ages.any(|pair| pair == (most, oldest)));
}

/// `TEEM_CHAIN=1000000` makes it longer.
#[test]
fn a_long_chain_of_ancestors_is_pruned_and_freed_in_bounded_steps() {
    let length: u32 = std::env::var("TEEM_CHAIN").map_or(40_000, |length| length.parse().unwrap());
    for survivors in [0, 1] {
        let text = format!(
            "//! @space(9, 9) @founders({length}) @capacity({length}) @deaths(all)
            struct Agent {{ position: vec2f }}
            fn found() -> Agent {{ return Agent(random_position()); }}
            fn act(me: ptr<function, Agent>) {{
                if id() < {length}u - {survivors}u {{ die(ALL); }} else if step_number() > 1u {{ breed(7u); }}
            }}"
        );
        let mut snapshot = Simulation::new(gpu(), &of_text(&text)).unwrap().snapshot().unwrap();
        let link = |id: u32| Relative {
            id: id.into(),
            parent: id.checked_sub(1),
            death: ALIVE,
            ..Relative::default()
        };
        let chain = Tree { relatives: (0..length).map(link).collect(), ..Tree::default() };
        let mut newick = Vec::new();
        lineage::write_newick(&chain, &mut newick).unwrap();
        assert!(newick.ends_with(b",2:0):0,1:0):0,0:0);\n"));
        snapshot.tree = Some(Arc::new(chain));
        let mut simulation = Simulation::restore(gpu(), &snapshot).unwrap();
        // The survivor's descendants need nearly every node.
        simulation.step(if survivors == 0 { 180 } else { 12 }).unwrap();
        let tree = simulation.tree().wait().unwrap().unwrap();
        assert_eq!(tree.relatives.len() as u32, survivors * length);
        assert_eq!(
            tree.relatives.first().map(|root| root.id),
            (survivors > 0).then_some(u64::from(length) - 1)
        );
        assert!(
            survivors > 0
                || simulation.ancestry().unwrap().nodes_in_use(&simulation.memory).wait() == 0
        );
        simulation.memory.check_canaries().wait().unwrap();
    }
}

#[test]
fn steps_in_the_tree_pass_2_to_the_32() {
    let (mut snapshot, edge) =
        (Simulation::new(gpu(), &of_text(WRIGHT_FISHER)).unwrap().snapshot().unwrap(), 1 << 32);
    snapshot.step = edge - 9;
    let mut simulation = Simulation::restore(gpu(), &snapshot).unwrap();
    simulation.track_lineage().unwrap();
    simulation.step(12).unwrap();
    let births: HashSet<_> =
        simulation.tree().wait().unwrap().unwrap().relatives.iter().map(|r| r.birth).collect();
    assert!(
        births.iter().all(|step| (edge - 9..=edge + 3).contains(step))
            && births.iter().any(|step| *step < edge)
    );
}

#[test]
fn a_tree_that_does_not_fit_is_refused_or_left_out_and_a_wrong_one_is_damage() {
    let mut snapshot = tracked(&scenario("primordial", SMALL)).snapshot().unwrap();
    let mut small = gpu().clone();
    small.room.total = start("primordial", SMALL).memory.bytes() + 1000;
    let mut simulation = Simulation::restore(&small, &snapshot).unwrap();
    assert!(
        simulation.track_lineage().unwrap_err().to_string().contains("no room for the family tree")
    );
    simulation.step(1).unwrap();

    Arc::make_mut(snapshot.tree.as_mut().unwrap()).relatives[0].parent = Some(7);
    assert!(
        snapshot_file::read(&bytes_of(&snapshot)[..]).unwrap_err().to_string().contains("damaged")
    );
}

#[test]
fn days_of_history_stay_bounded_and_span_the_run() {
    let mut simulation = start("circles", "population=1");
    let (mut census, two_days) = (simulation.census().unwrap(), 2 * 24 * 3600 * 60);
    while census.step < two_days {
        census.step += 300;
        simulation.history.record(&census);
    }
    let steps: Vec<_> = simulation.history.samples.iter().map(|sample| sample.step).collect();
    assert!((400..=1024).contains(&steps.len()) && steps[0] == 0, "{}", steps.len());
    assert!(steps.windows(2).all(|pair| pair[1] - pair[0] < two_days / 150));
    assert_eq!(steps[steps.len() - 256], two_days - 255 * 300);
}
