//! Pictures of a few agents, measured in linear light.

use glam::{UVec2, Vec2, Vec3};

use super::*;
use crate::simulation::Simulation;
use crate::testing;

const SIZE: UVec2 = UVec2::new(48, 48);
const BARE: &str =
    "world.width=4000 world.height=4000 food.initial=0 food.spawn_rate=0 oases.count=0";
const CLEAR: Look = Look {
    colouring: Colouring { field: None, range: [0.0; 2], family: None },
    glow: false,
    trails: false,
};

struct Studio {
    simulation: Simulation,
    renderer: Renderer,
    camera: Camera,
}

impl Studio {
    fn new(agents: &str) -> Self {
        let simulation = testing::start_from("primordial", BARE, agents);
        let view = &simulation.blueprint.view;
        let renderer = Renderer::new(&simulation.memory, view, wgpu::TextureFormat::Rgba8Unorm);
        Self { camera: Camera::new(view.framing), simulation, renderer }
    }

    /// The light of each pixel over that of the ground, with the world's middle in view.
    fn shoot(&mut self, pixel_size: f32, look: Look, step: u64) -> Vec<Vec3> {
        let (memory, viewport) = (&self.simulation.memory, SIZE.as_vec2());
        self.camera.zoom(self.camera.pixel_size(viewport) / pixel_size, viewport / 2.0, viewport);
        let mut passes = Passes::new(memory.gpu(), None);
        self.renderer.draw(&mut passes, &self.camera, &look, SIZE, step).unwrap();
        memory.gpu().queue.submit([passes.encoder.finish()]);
        let readback = Readback::new(memory, SIZE, wgpu::TextureFormat::Rgba8Unorm).unwrap();
        let image = readback.take(&self.renderer).unwrap();
        memory.check_canaries().unwrap();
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
fn a_crowd_in_one_pixel_keeps_its_colour() {
    let mut studio = Studio::new(&format!("x,y,size,species\n{}", "2000,2000,10,1\n".repeat(3000)));
    let brightest = studio.shoot(40.0, CLEAR, 0).into_iter().reduce(Vec3::max).unwrap();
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
    let [young, old] = pair(Colouring { field: Some("age"), range: [0.0, 30.0], family: None });
    assert!(young.distance(RAMP[0].into()) < 0.03 && old.distance(RAMP[4].into()) < 0.03);
    let [stranger, kin] = pair(Colouring { family: Some(1), ..Colouring::default() });
    assert!(kin.length() > 10.0 * stranger.length());
}

#[test]
fn a_trail_stays_where_its_agent_was_and_fades() {
    let mut studio = Studio::new("x,y,size,species\n2000,2000,8,0\n");
    let look = Look { trails: true, ..CLEAR };
    studio.shoot(2.0, look, 0);
    let Simulation { blueprint, memory, .. } = &studio.simulation;
    blueprint.agents().write_counts(memory, Default::default()).unwrap();
    studio.camera.pan(Vec2::new(10.0, 0.0), SIZE.as_vec2());
    let [soon, later] = [1, 20].map(|step| studio.shoot(2.0, look, step));
    let (moved, middle) = (24 * 48 + 34, 24 * 48 + 24);
    assert!(soon[moved].z > 0.2 && soon[middle].z < 0.01 && later[moved].z < 0.3 * soon[moved].z);
    assert_eq!(total(&studio.shoot(2.0, CLEAR, 20)), Vec3::ZERO);
}
