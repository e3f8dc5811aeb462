//! Which mesh each island gets, and what the picture shows.

use glam::{UVec2, Vec3};

use crate::platform::Wait;
use crate::simulation::Simulation;
use crate::testing;

/// The islands that the fine, the coarse and the flat mesh draw.
fn meshes(simulation: &mut Simulation, size: UVec2, close_up: Option<f32>) -> [Vec<u32>; 3] {
    simulation.render_close_up(size, close_up, None).wait().unwrap();
    simulation.memory().check_canaries().wait().unwrap();
    [(0, 61), (1, 12), (2, 1)].map(|(mesh, quads)| {
        let vertices = simulation.nth_buffer::<u32>("render/cull_list", mesh, "draw", 1)[0];
        let mut listed = simulation.nth_buffer("render/cull_list", mesh, "visible", 49);
        listed.truncate(vertices as usize / (6 * quads * quads));
        listed
    })
}

#[test]
fn the_first_view_draws_every_island_once_and_a_close_up_only_a_few() {
    let mut simulation = testing::start("island", "population=20580");
    let [fine, coarse, flat] = meshes(&mut simulation, UVec2::new(640, 360), None);
    assert!(fine.is_empty() && !coarse.is_empty() && !flat.is_empty());
    let mut all = [coarse, flat].concat();
    all.sort_unstable();
    assert_eq!(all, (0..49).collect::<Vec<_>>());

    let close = meshes(&mut simulation, UVec2::new(160, 90), Some(30.0));
    assert!(close[0].contains(&24) && close.concat().len() < 25, "{close:?}");
}

/// The pixels of a picture of a low, round island at noon, 64 to a side.
fn pixels(animals: &str, close_up: f32) -> Vec<Vec3> {
    let settings = "terrain.roughness=0 terrain.peak=2 day.start_hour=12 food.plants=0";
    let header = "x,y,z,species,size,nocturnal\n";
    let mut simulation = testing::start_from("island", settings, &format!("{header}{animals}"));
    let image = simulation.render_close_up(UVec2::splat(64), Some(close_up), None).wait().unwrap();
    image.rgba.chunks(4).map(|pixel| Vec3::from([0, 1, 2].map(|i| f32::from(pixel[i])))).collect()
}

#[test]
fn the_picture_shows_green_land_in_a_blue_sea_and_each_species_in_its_colour() {
    let far = pixels("", 300.0);
    let [land, sea] = [32 * 64 + 32, 63 * 64].map(|pixel| far[pixel]);
    assert!(land.y > land.x && land.y > land.z + 20.0, "{land}");
    assert!(sea.z > sea.y && sea.z > sea.x + 40.0, "{sea}");

    let empty = pixels("", 10.0);
    let [leafer, stalker, sprite] = ["leafer", "stalker", "tide_sprite"].map(|species| {
        let shown = pixels(&format!("0,2,0,{species},1,0"), 10.0).into_iter().zip(&empty);
        // Its shadow only darkens the ground.
        let body = shown.filter(|(with, without)| (with - *without).max_element() > 30.0);
        let body: Vec<_> = body.map(|(with, _)| with).collect();
        assert!(body.len() > 20, "{species} covers {} pixels", body.len());
        body.iter().sum::<Vec3>() / body.len() as f32
    });
    assert!(leafer.x > leafer.y && leafer.y > leafer.z + 30.0, "{leafer}");
    assert!(stalker.x > 1.5 * stalker.y.max(stalker.z), "{stalker}");
    assert!(sprite.z > sprite.y && sprite.y > sprite.x + 20.0, "{sprite}");
}
