mod map;
mod picture;
mod reference;
mod stages;
mod wild;

use glam::{Vec2, Vec3};
use map::Map;

use super::layout::{SPECIES, STATES};
use crate::engine::clock::{CLOCK, Clock};
use crate::engine::tool::Brush;
use crate::platform::Wait;
use crate::render::Camera;
use crate::simulation::Simulation;
use crate::testing::{assert_close, gpu, start, start_from};

/// A round island at noon, on which everyone decides in every step.
const PLAIN: &str = "terrain.roughness=0 terrain.peak=5 day.start_hour=12 senses.interval=1";
/// A grown, healthy, well-fed Leafer on land, which is not ready to mate.
const ANIMAL: &str = "species=leafer x=20 y=1 z=0 energy=1.3 health=1 age=30 cooldown=9 \
    hunger=0 fear=0 sprint=0 state=wander size=0.4 speed=0.5 sense=0.5 armor=0 nocturnal=0 \
    meal_x=-62 meal_z=-62";

/// Each animal is what differs from [`ANIMAL`].
fn scene(settings: &str, animals: &[&str]) -> Simulation {
    let fields = |text: &'static str| text.split_whitespace().filter_map(|f| f.split_once('='));
    let mut rows = vec![fields(ANIMAL).map(|(name, _)| name).collect::<Vec<_>>()];
    for animal in animals {
        let own = |name| animal.split(' ').find_map(|f| f.strip_prefix(&format!("{name}=")));
        rows.push(fields(ANIMAL).map(|(name, usual)| own(name).unwrap_or(usual)).collect());
    }
    let csv: String = rows.iter().map(|row| row.join(",") + "\n").collect();
    start_from("island", &format!("{PLAIN} {settings}"), &csv)
}

/// A field of every animal, by id.
fn by_id(simulation: &mut Simulation, name: &str) -> Vec<f32> {
    let mut rows: Vec<_> = simulation.field("id").into_iter().zip(simulation.field(name)).collect();
    rows.sort_by(|a, b| a.0.total_cmp(&b.0));
    rows.into_iter().map(|(_, value)| value as f32).collect()
}

/// The state that each animal chooses first. Groups that are 16 m apart do not sense each other.
fn states(settings: &str, animals: &[&str]) -> Vec<&'static str> {
    let mut simulation = scene(settings, animals);
    simulation.step(1).unwrap();
    by_id(&mut simulation, "state").iter().map(|state| STATES[*state as usize]).collect()
}

#[test]
fn the_content_wander_and_the_hungry_forage() {
    let all = ["state=rest", "hunger=0.3", "hunger=0.2", "hunger=0.2 state=forage"];
    assert_eq!(states("", &all), ["wander", "forage", "wander", "forage"]);
    // With no food in sight, only one that remembers a meal has somewhere to go.
    let lost = ["hunger=0.5", "hunger=0.5 meal_x=0 meal_z=30", "hunger=0.5 meal_x=20 meal_z=1"];
    assert_eq!(states("food.plants=0", &lost), ["wander", "forage", "wander"]);
}

#[test]
fn prey_flees_a_near_stalker_unless_it_is_a_sprite_in_the_water() {
    // A sense of 8 m raises the alarm at 4.8 m.
    let all = [
        "species=stalker",
        "x=24.7 hunger=0.9",
        "x=24.9",
        "species=tide_sprite z=3",
        "species=tide_sprite z=-3 y=-0.1",
        "z=30 fear=0.5",
    ];
    assert_eq!(states("", &all), ["wander", "flee", "wander", "flee", "wander", "flee"]);
}

#[test]
fn a_hungry_stalker_with_breath_pursues_prey_in_sight() {
    let all = [
        "species=stalker x=27.9 energy=0.6",
        "species=stalker x=28.1 energy=0.6",
        "species=stalker z=7 energy=1",
        "species=stalker z=-7 energy=0.6 sprint=-1",
        "",
    ];
    assert_eq!(states("", &all), ["pursue", "wander", "wander", "rest", "wander"]);
    let keen = ["species=tide_sprite", "species=stalker z=3.9 energy=0.6", all[0]];
    assert_eq!(states("", &keen)[1..], ["pursue", "wander"]);
}

#[test]
fn the_ready_seek_a_ready_mate_of_their_kind_while_there_is_room() {
    let all = [
        "cooldown=0",
        "cooldown=0 x=-9",
        "cooldown=0 x=-9 z=31",
        "cooldown=0 age=9",
        "cooldown=0 energy=0.7",
        "cooldown=0.1",
        "cooldown=0 species=tide_sprite",
    ];
    assert_eq!(states("", &all), [&["mate"; 2][..], &["wander"; 5]].concat());
    assert_eq!(states("leafer.soft_cap=2", &all[..2]), ["wander"; 2]);
}

#[test]
fn the_wounded_rest_and_so_do_leafers_at_night() {
    let all = ["health=0.5", "", "nocturnal=1", "hunger=0.9", "species=stalker x=-20"];
    assert_eq!(states("", &all), ["rest", "wander", "wander", "forage", "wander"]);
    assert_eq!(states("day.start_hour=0", &all), ["rest", "rest", "wander", "forage", "wander"]);
}

#[test]
fn of_three_suitors_one_pair_has_one_child_and_only_they_pay() {
    let suitors = ["cooldown=0", "cooldown=0 x=20.5", "cooldown=0 x=21.2"];
    let mut simulation = scene("upkeep.base=0 food.plants=0", &suitors);
    simulation.log_births_and_deaths().wait().unwrap();
    simulation.step(60).unwrap();
    let births = simulation.take_records().unwrap().births;
    assert!(
        matches!([births[0].parent, births[0].second_parent], [Some(a), Some(b)] if a + b == 1)
    );
    assert_close(&by_id(&mut simulation, "energy"), &[1.0, 1.0, 1.3, 0.5], 0.05);
    let mut parents = ["parent", "second_parent"].map(|name| by_id(&mut simulation, name)[3]);
    parents.sort_by(f32::total_cmp);
    assert_eq!(parents, [0.0, 1.0]);
    assert_eq!(simulation.census().unwrap().generation, 1);
}

#[test]
fn armor_makes_a_kill_take_longer_and_the_kill_leaves_carrion() {
    let steps_to_kill = |prey| {
        let hunter = "species=stalker x=21 energy=0.5";
        let mut simulation = scene("motion.flee=0 founders.gene_spread=0", &[hunter, prey]);
        while simulation.census().unwrap().population == 2 && simulation.clock().step < 200 {
            simulation.step(4).unwrap();
        }
        assert_eq!(simulation.census().unwrap().deaths[0], ("eaten".into(), 1));
        assert_eq!(simulation.field("kills"), [1.0]);
        let carrion: u32 = Map::read(&simulation).plots.iter().map(|plot| plot.carrion).sum();
        assert_close(&[carrion as f32 / super::CARRION_UNIT], &[0.3], 0.01);
        simulation.clock().step as f32
    };
    assert_close(&[steps_to_kill("armor=1") / steps_to_kill("armor=0")], &[2.12 / 1.12], 0.15);
}

#[test]
fn every_seed_gives_another_island_with_the_same_land_and_food() {
    let mut summits = Vec::new();
    for seed in [1, 2, 3, 1 << 32 | 1u64] {
        let mut simulation = start("island", &format!("seed={seed}"));
        let map = Map::read(&simulation);
        let count = |holds: fn(&map::Plot) -> bool| map.plots.iter().filter(|p| holds(p)).count();
        let land = 4 * count(|plot| plot.height >= 0.0);
        let plants = count(|plot| plot.crop >= 0.0 && plot.height > 0.4 && plot.height <= 5.8);
        let algae = count(|plot| plot.crop >= 0.0 && plot.height < 0.0 && plot.height > -2.0);
        assert_close(&[land, plants, algae].map(|n| n as f32), &[7600.0, 900.0, 300.0], 0.02);
        let sand = count(|plot| (0.0..0.4).contains(&plot.height));
        let meadow = count(|plot| (0.4..5.8).contains(&plot.height) && plot.moisture < 0.53);
        let rock = count(|plot| plot.height > 5.8);
        assert!([sand, meadow, rock, land / 4 - sand - meadow - rock].iter().all(|n| *n > 30));
        summits.push(map.plots.iter().position(|plot| plot.height > 11.9).unwrap());

        let heads: Vec<_> = simulation.census().unwrap().species;
        let heads: Vec<_> = heads.iter().map(|s| (s.name.as_str(), s.population)).collect();
        assert_eq!(heads, SPECIES.iter().copied().zip([120, 14, 60]).collect::<Vec<_>>());
    }
    summits.sort_unstable();
    assert!(summits.windows(2).all(|pair| pair[0] != pair[1]));
}

#[test]
fn no_island_passes_a_soft_cap_and_the_total_is_a_hard_limit() {
    let eager = "population=840 world.radius=25 body.maturity=0 body.size_maturity=0 \
        leafer.cooldown=0 tide_sprite.cooldown=0 mating.cost=0 mating.energy=0 stalker.founders=0";
    let mut simulation = start("island", &format!("{eager} leafer.soft_cap=130"));
    simulation.step(200).unwrap();
    let [x, species] = ["x", "species"].map(|name| simulation.field(name));
    let leafers = x.iter().zip(species).filter(|(_, species)| *species == 0.0);
    let (west, east): (Vec<_>, Vec<_>) = leafers.partition(|(x, _)| **x < 0.0);
    assert_eq!([west.len(), east.len()], [130, 130]);

    simulation.set("leafer.soft_cap", 5000).unwrap();
    simulation.step(300).unwrap();
    let census = simulation.census().unwrap();
    assert!(census.population == 840 && census.refused_births > 0, "{census:?}");
}

#[test]
fn animals_dropped_in_the_open_sea_swim_ashore() {
    let mut simulation = scene("", &["x=62 z=62", "x=-62 species=stalker"]);
    simulation.step(1200).unwrap();
    assert_eq!(simulation.field("y").iter().filter(|y| **y > -0.2).count(), 2);
}

#[test]
fn the_day_is_exact_after_a_month_and_across_the_32_bit_step() {
    let simulation = start("island", "day.start_hour=0 day.twilight=1");
    let daylight_at = |step: u64| {
        simulation.memory().write(&CLOCK, &[Clock::at(1, step - 1)]).unwrap();
        simulation.run_stage("day");
        simulation.buffer::<f32>("worlds/island/tick", "now", 1)[0]
    };
    assert_close(&[7200, 1800, 3600].map(daylight_at), &[0.0, 0.5, 1.0], 1e-3);
    for step in [30 * 86_400 * 60 + 1500, (1 << 32) - 1, 1 << 32, (1 << 52) + 77] {
        assert_eq!(daylight_at(step), daylight_at(step % 7200), "step {step}");
    }
}

#[test]
fn a_replay_has_the_same_hash_and_a_new_seed_keeps_the_terrain() {
    let [mut first, mut second] = [(); 2].map(|()| start("island", "population=900"));
    first.step(200).unwrap();
    second.step(77).unwrap();
    let mut snapshot = second.snapshot().unwrap();
    let mut restored = Simulation::restore(gpu(), &snapshot).unwrap();
    restored.step(123).unwrap();
    assert_eq!(first.state_hash().unwrap(), restored.state_hash().unwrap());

    snapshot.scenario.set("seed", 2).unwrap();
    let mut branch = Simulation::restore(gpu(), &snapshot).unwrap();
    branch.step(123).unwrap();
    assert_ne!(first.state_hash().unwrap(), branch.state_hash().unwrap());
    let ground =
        |s| Map::read(s).plots.iter().map(|p| (p.height, p.crop < 0.0)).collect::<Vec<_>>();
    assert_eq!(ground(&first), ground(&branch));
}

#[test]
fn tools_act_where_the_pointer_meets_the_ground() {
    let mut simulation = start_from("island", "terrain.roughness=0", "x,y,z\n0,12,0\n0,0,-40");
    simulation.render(16, 9).unwrap();
    let touch = |simulation: &Simulation, tool: usize| {
        // The first view looks at the middle of the hill, and so behind its summit at sea level.
        let (camera, viewport) = (Camera::new(simulation.view().framing), Vec2::new(16.0, 9.0));
        let position = camera.place_under(viewport / 2.0, viewport);
        let brush = Brush { position, radius: 0.1, choice: 2, ..Brush::default() };
        let tools = &simulation.blueprint().interaction.tools;
        simulation.memory().update(&brush.uniform()).unwrap();
        simulation.memory().run(tools[tool].aim.iter().chain(&tools[tool].kernels)).unwrap();
    };
    touch(&simulation, 0);
    let [x, y, z, species] = ["x", "y", "z", "species"].map(|name| by_id(&mut simulation, name)[2]);
    let from_focus = (Vec3::new(x, y, z) - 3.0 * Vec3::Y).normalize();
    assert_close(&[species, from_focus.y.asin(), x.atan2(z)], &[2.0, 0.38, 0.55], 0.05);
    touch(&simulation, 1);
    assert_eq!(simulation.census().unwrap().deaths[3], ("erased".into(), 1));
    assert_eq!(by_id(&mut simulation, "id"), [0.0, 1.0]);
}

#[test]
fn the_picture_is_blue_at_noon_red_at_dusk_and_dim_but_not_black_at_night() {
    let [noon, dusk, night] = [12, 18, 0].map(|hour| {
        let image = start("island", &format!("day.start_hour={hour}")).render(96, 54).unwrap();
        [Vec2::new(48.0, 1.0), Vec2::new(48.0, 36.0)].map(|at| {
            let pixel = &image.rgba[4 * (at.y * 96.0 + at.x) as usize..];
            Vec3::from_array([0, 1, 2].map(|channel| f32::from(pixel[channel])))
        })
    });
    assert!(noon[0].z > noon[0].x && dusk[0].x > dusk[0].z, "{noon:?} {dusk:?}");
    assert!((20.0..0.6 * noon[1].y).contains(&night[1].y), "{noon:?} {night:?}");
}
