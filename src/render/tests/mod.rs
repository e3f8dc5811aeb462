//! Pictures of a few agents, measured in linear light.

use glam::{UVec2, Vec2, Vec3};

use super::*;
use crate::platform::Wait;
use crate::simulation::Simulation;
use crate::testing;

const SIZE: UVec2 = UVec2::new(48, 48);
const BARE: &str =
    "world.width=4000 world.height=4000 food.initial=0 food.spawn_rate=0 oases.count=0";
const CLEAR: Look = Look { colouring: Colouring::NONE, glow: false, trails: false };

struct Studio {
    simulation: Simulation,
    renderer: Renderer,
    camera: Camera,
}

impl Studio {
    fn new(agents: &str) -> Self {
        let simulation = testing::start_from("primordial", BARE, agents);
        let view = simulation.view();
        let renderer = Renderer::new(simulation.memory(), view, wgpu::TextureFormat::Rgba8Unorm);
        Self { camera: Camera::new(view.framing), simulation, renderer }
    }

    /// The light of each pixel over that of the ground, with the world's middle in view.
    fn shoot(&mut self, pixel_size: f32, look: Look, step: u64) -> Vec<Vec3> {
        let (memory, viewport) = (self.simulation.memory(), SIZE.as_vec2());
        self.camera.zoom(self.camera.pixel_size(viewport) / pixel_size, viewport / 2.0, viewport);
        let mut passes = Passes::new(memory.gpu(), None);
        self.renderer.draw(&mut passes, &self.camera, &look, SIZE, step).unwrap();
        memory.gpu().queue.submit([passes.encoder.finish()]);
        let readback = Readback::new(memory, SIZE, wgpu::TextureFormat::Rgba8Unorm).unwrap();
        let image = readback.take(&self.renderer).wait().unwrap();
        memory.check_canaries().wait().unwrap();
        let linear = |byte: u8| ((f32::from(byte) / 255.0 + 0.055) / 1.055).powf(2.4);
        let light = |pixel: &[u8]| Vec3::new(linear(pixel[0]), linear(pixel[1]), linear(pixel[2]));
        image.rgba.chunks(4).map(|pixel| light(pixel) - light(&image.rgba[..4])).collect()
    }

    fn sprites(&self) -> Vec<u32> {
        // Food and bursts are culled before the organisms.
        let read =
            |name, count| self.simulation.nth_buffer::<u32>("render/cull_list", 2, name, count);
        read("visible", read("draw", 1)[0] as usize / 6)
    }
}

fn total(picture: &[Vec3]) -> Vec3 {
    picture.iter().sum()
}

#[test]
fn a_dot_takes_over_from_its_sprite_without_a_jump_and_does_not_flicker() {
    // Its radius is 6, which is 0.9 pixels of 6.67.
    let mut studio = Studio::new("x,y,size,species\n2001,2002,10,0\n");
    let sprite = studio.shoot(6.6, CLEAR, 0);
    assert_eq!(studio.sprites(), [0]);
    let dot = studio.shoot(6.7, CLEAR, 0);
    assert!(studio.sprites().is_empty() && total(&dot).z > 2.0);
    assert!(sprite.iter().zip(&dot).all(|(a, b)| a.distance(*b) < 0.08));

    let brightness = |studio: &mut Studio| {
        studio.camera.pan(Vec2::new(0.13, 0.07), SIZE.as_vec2());
        total(&studio.shoot(20.0, CLEAR, 0)).z
    };
    let first = brightness(&mut studio);
    assert!((0..7).all(|_| (brightness(&mut studio) / first - 1.0).abs() < 0.1));
}

#[test]
fn a_wrapped_world_goes_on_across_its_edges_and_repeats_from_afar() {
    let mut studio = Studio::new("x,y,size,species\n3990,10,10,0\n");
    let lit =
        |picture: Vec<Vec3>| (0..48 * 48).filter(|at| picture[*at].z > 0.3).collect::<Vec<_>>();
    studio.camera.look_at(Vec3::new(4010.0, -10.0, 0.0));
    assert_eq!(studio.camera.focus, Vec3::new(10.0, 3990.0, 0.0));
    assert!(lit(studio.shoot(2.0, CLEAR, 0)).contains(&(34 * 48 + 14)));

    // The world is 16 pixels wide, so it shows nine times. Only its left half has anyone.
    let simulation = crowd(|place, _| (place.x < 2000.0).then_some((0, 0.0)));
    let (renderer, camera) = (
        simulation.renderer(wgpu::TextureFormat::Rgba8Unorm),
        Camera::new(simulation.view().framing),
    );
    let far = Studio { simulation, renderer, camera }.shoot(250.0, CLEAR, 0);
    for at in (0..32 * 48).filter(|at| at % 48 < 32) {
        assert!(far[at].distance(far[at + 16 * 48 + 16]) < 0.02, "{at}");
    }
    assert!(far[8 * 48 + 4].z > far[8 * 48 + 12].z + 0.05);
}

#[test]
fn a_crowd_in_one_pixel_keeps_its_colour() {
    let mut studio = Studio::new(&format!("x,y,size,species\n{}", "2000,2000,10,1\n".repeat(3000)));
    let brightest = studio.shoot(12.4, CLEAR, 0).into_iter().reduce(Vec3::max).unwrap();
    assert!(brightest.distance(SPECIES_COLOURS[1].into()) < 0.03, "{brightest}");
}

#[test]
fn only_those_in_view_are_drawn_and_in_their_order() {
    let is_near = |agent: &u32| agent % 7 == 3;
    let row = |agent| if is_near(&agent) { "2000,2000,3\n" } else { "100,100,3\n" };
    let mut studio = Studio::new(&format!("x,y,size\n{}", (0..9000).map(row).collect::<String>()));
    studio.shoot(1.5, CLEAR, 0);
    assert_eq!(studio.sprites(), (0..9000).filter(is_near).collect::<Vec<_>>());
}

#[test]
fn a_field_or_a_family_colours_the_agents() {
    let mut studio = Studio::new("x,y,size,species,age\n1980,2000,8,0,0\n2020,2000,8,0,30\n");
    let mut pair = |colouring| {
        let picture = studio.shoot(2.0, Look { colouring, ..CLEAR }, 0);
        [14, 34].map(|x| picture[24 * 48 + x])
    };
    let [young, old] =
        pair(Colouring { field: Some("age".into()), range: [0.0, 30.0], ..Colouring::NONE });
    assert!(young.distance(RAMP[0].into()) < 0.03 && old.distance(RAMP[4].into()) < 0.03);
    let [stranger, kin] =
        pair(Colouring { lit: Some(super::Lit::Founder(1)), ..Colouring::default() });
    assert!(kin.length() > 10.0 * stranger.length());
}

#[test]
fn a_trail_stays_where_its_agent_was_and_fades() {
    let mut studio = Studio::new("x,y,size,species\n2000,2000,8,0\n");
    let look = Look { trails: true, ..CLEAR };
    studio.shoot(2.0, look.clone(), 0);
    let (blueprint, memory) = (studio.simulation.blueprint(), studio.simulation.memory());
    blueprint.agents().write_counts(memory, Default::default()).unwrap();
    studio.camera.pan(Vec2::new(10.0, 0.0), SIZE.as_vec2());
    let [soon, later] = [1, 20].map(|step| studio.shoot(2.0, look.clone(), step));
    let (moved, middle) = (24 * 48 + 34, 24 * 48 + 24);
    assert!(soon[moved].z > 0.2 && soon[middle].z < 0.01 && later[moved].z < 0.3 * soon[moved].z);
    assert_eq!(total(&studio.shoot(2.0, CLEAR, 20)), Vec3::ZERO);
}

/// A square of Primordial, 4,000 px wide, with a species and an age by place and luck.
fn crowd(row: impl Fn(Vec2, u32) -> Option<(u32, f32)>) -> Simulation {
    let mut random = testing::Random::new(crate::engine::clock::Clock::at(1, 0), 0, 0);
    let mut csv = "x,y,size,species,age\n".to_owned();
    for _ in 0..10_000 {
        let place = random.in_square() * 4000.0;
        let Some((species, age)) = row(place, random.bits() % 100) else { continue };
        csv += &format!("{},{},5,{species},{age}\n", place.x, place.y);
    }
    testing::start_from("primordial", &format!("{BARE} founders.count=10000"), &csv)
}

/// Along the middle row of a picture of `side` pixels, away from its edges, without glow.
fn middle_row(simulation: &mut Simulation, side: u32, field: Option<&str>) -> Vec<Vec3> {
    let (colouring, view) = (simulation.colouring_by(field).wait().unwrap(), simulation.view());
    let mut capture = Capture::new(simulation.memory(), view, UVec2::splat(side)).unwrap();
    capture.look = Look { colouring, ..CLEAR };
    let image = capture.take(&Camera::new(view.framing)).wait().unwrap();
    simulation.memory().check_canaries().wait().unwrap();
    let row = image
        .rgba
        .chunks(4)
        .skip((side * side / 2 + side / 10) as usize)
        .take(side as usize * 8 / 10);
    row.map(|pixel| Vec3::from([0, 1, 2].map(|i| (f32::from(pixel[i]) / 255.0).powf(2.2))))
        .collect()
}

#[track_caller]
fn assert_hue(found: Vec3, expected: [f32; 3]) {
    assert!(
        found.normalize().dot(Vec3::from(expected).normalize()) > 0.985,
        "{found} is not {expected:?}"
    );
}

#[test]
fn from_afar_the_leading_species_shows_pure_and_density_as_light() {
    // Each half is led by one species with 40% of the heads, and the right one is half as dense.
    let mut simulation = crowd(|place, luck| {
        let leader = u32::from(place.x > 2000.0);
        let species = if luck < 40 { leader } else { 2 + luck % 3 };
        (leader == 0 || luck % 2 == 0).then_some((species, 0.0))
    });
    let row = middle_row(&mut simulation, 150, None);
    let (left, right) = (&row[..40], &row[85..]);
    left.iter().for_each(|pixel| assert_hue(*pixel, SPECIES_COLOURS[0]));
    right.iter().for_each(|pixel| assert_hue(*pixel, SPECIES_COLOURS[1]));
    assert!(left[20].z > 1.7 * right[20].x);
    assert!(left.windows(2).all(|pair| pair[0].distance(pair[1]) < 0.03));
}

#[test]
fn from_afar_a_field_shows_its_local_mean() {
    let mut simulation = crowd(|place, luck| {
        Some((0, if place.x < 2000.0 { 0.0 } else { 30.0 * (luck % 2) as f32 }))
    });
    let row = middle_row(&mut simulation, 150, Some("age"));
    assert_hue(row[20], RAMP[0]);
    assert_hue(row[100], RAMP[2]);
}

#[test]
fn the_map_gives_way_to_dots_gradually() {
    let simulation = crowd(|_, _| Some((0, 0.0)));
    let view = simulation.view();
    let mut capture = Capture::new(simulation.memory(), view, UVec2::splat(128)).unwrap();
    let mut camera = Camera::new(view.framing);
    let light = |_| {
        camera.zoom(1.1, Vec2::splat(64.0), Vec2::splat(128.0));
        capture
            .take(&camera)
            .wait()
            .unwrap()
            .rgba
            .chunks(4)
            .map(|pixel| f32::from(pixel[2]))
            .sum::<f32>()
    };
    let lights: Vec<_> = (0..20).map(light).collect();
    assert!(lights[0] > 2.0 * lights[19], "{lights:?}");
    assert!(
        lights.windows(2).all(|pair| (pair[0] - pair[1]).abs() < 0.17 * lights[0]),
        "{lights:?}"
    );
}

#[test]
fn from_close_by_each_gene_makes_its_part_of_the_body_larger() {
    let covered = |genes: &str, is_part: fn(&Vec3) -> bool| {
        let mut studio = Studio::new(&format!(
            "x,y,size,species,speed,aggression,perception\n2000,2000,15,1,{genes}\n"
        ));
        studio.shoot(1.3, CLEAR, 0).iter().filter(|pixel| is_part(pixel)).count()
    };
    type Test = fn(&Vec3) -> bool;
    let (is_flesh, is_eye): (Test, Test) = (|p| p.x > 0.4, |p| p.z > 0.4);
    let plain = covered("0.1,0.1,0.1", is_flesh);
    assert!(
        covered("1,0.1,0.1", is_flesh) > plain + 15 && covered("0.1,1,0.1", is_flesh) > plain + 40
    );
    assert!(covered("0.1,0.1,1", is_eye) > covered("0.1,0.1,0.1", is_eye) + 15);
}
