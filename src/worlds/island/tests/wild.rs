//! What `island/wild` turns on.

use std::collections::HashSet;

use glam::{UVec2, Vec3};

use super::{by_id, scene, states};
use crate::platform::Wait;
use crate::simulation::Simulation;
use crate::testing::{assert_close, start};

/// The plots of each piece of ground that stands above `level`, the largest first.
fn pieces(heights: &[f64], level: f64) -> Vec<Vec<usize>> {
    let side = heights.len().isqrt();
    let mut is_left: Vec<_> = heights.iter().map(|height| *height > level).collect();
    let mut pieces = Vec::new();
    for first in 0..heights.len() {
        let (mut piece, mut edge) = (Vec::new(), vec![first]);
        while let Some(plot) = edge.pop() {
            if std::mem::take(&mut is_left[plot]) {
                piece.push(plot);
                edge.extend([plot - 1, plot + 1, plot - side, plot + side]);
            }
        }
        pieces.extend((!piece.is_empty()).then_some(piece));
    }
    pieces.sort_by_key(|piece| std::cmp::Reverse(piece.len()));
    pieces
}

#[test]
fn a_mainland_lies_among_uneven_islands_that_the_ebb_joins_to_it() {
    for seed in 1..=3 {
        let mut simulation = start("island/wild", &format!("seed={seed} population=20k"));
        let plots = simulation.resource("plots").unwrap();
        let [heights, islands] = ["height", "island"].map(|name| plots.field(name).unwrap());
        let dry = pieces(&heights, 0.0);
        let sizes: Vec<_> = dry.iter().map(Vec::len).collect();
        assert!(
            sizes.len() > 3 && sizes[0] > 2 * sizes[2] && islands[dry[0][0]] == 0.0,
            "{sizes:?}"
        );
        assert!(
            dry.iter().all(|piece| piece.iter().all(|plot| islands[*plot] == islands[piece[0]]))
        );
        // The tide, and what a Leafer wades through.
        let joined: HashSet<_> = pieces(&heights, -0.5).remove(0).into_iter().collect();
        let reached =
            dry.iter().filter(|piece| joined.contains(&piece[0])).map(Vec::len).sum::<usize>();
        assert!(
            reached > sizes[0] && 10 * reached > 8 * sizes.iter().sum::<usize>(),
            "{reached} of {sizes:?}"
        );

        let side = heights.len().isqrt();
        let [x, z, found] = ["x", "z", "island"].map(|name| simulation.field(name));
        let plot = |at: f64| ((at + side as f64) / 2.0) as usize;
        assert!((0..x.len()).all(|i| found[i] == islands[plot(z[i]) * side + plot(x[i])]));
    }
}

#[test]
fn an_animal_of_the_archipelago_knows_its_island() {
    let mut simulation = start("island", "population=840");
    simulation.step(30).unwrap();
    let [x, islands] = ["x", "island"].map(|name| simulation.field(name));
    assert!(x.iter().zip(islands).all(|(x, island)| island == f64::from(*x > 0.0)));
}

#[test]
fn without_soft_caps_every_pair_breeds_in_the_same_step() {
    let pair = |z| [20.0, 20.5].map(|x| format!("cooldown=0 state=mate x={x} z={z}"));
    let animals = [pair(0), pair(9), pair(-9)].concat();
    let births = |settings| {
        let mut simulation =
            scene(settings, &animals.iter().map(String::as_str).collect::<Vec<_>>());
        simulation.step(1).unwrap();
        simulation.census().unwrap().births
    };
    assert_eq!(
        ["", "leafer.soft_cap=0", "leafer.soft_cap=0 world.soft_caps=false"].map(births),
        [1, 0, 3]
    );
}

#[test]
fn a_rival_nearby_spoils_a_hunt() {
    let all = ["", "species=stalker x=26 energy=0.6", "species=stalker x=28.5"];
    assert_eq!(states("hunting.interference=2", &all)[1], "pursue");
    assert_eq!(states("hunting.interference=3", &all)[1], "wander");
}

#[test]
fn sleepers_step_apart() {
    let gap = |settings| {
        let mut simulation = scene(&format!("day.start_hour=0 {settings}"), &["", "x=20.2"]);
        simulation.step(60).unwrap();
        let x = by_id(&mut simulation, "x");
        x[1] - x[0]
    };
    assert_close(&[gap("")], &[0.2], 1e-3);
    assert!((0.7..2.0).contains(&gap("motion.spacing=1 senses.interval=6")));
}

#[test]
fn whoever_floats_rises_and_falls_with_the_tide() {
    let afloat = |hour| {
        let mut simulation =
            scene(&format!("world.tide=0.5 day.start_hour={hour}"), &["x=58 species=tide_sprite"]);
        simulation.step(1).unwrap();
        by_id(&mut simulation, "y")[0]
    };
    assert_close(&[12, 15, 18].map(afloat), &[0.3, -0.2, -0.7], 0.01);
}

#[test]
fn the_camera_stays_above_a_high_hill() {
    let eye_over_ground = |simulation: &mut Simulation, height| {
        simulation.render_close_up(UVec2::splat(8), Some(height), None).wait().unwrap();
        let camera: Vec<f32> = simulation.buffer("worlds/island/lift_camera", "camera", 23);
        let eye = Vec3::from_slice(&camera[16..]) + Vec3::from_slice(&camera[20..]);
        let heights = simulation.resource("plots").unwrap().field("height").unwrap();
        eye.y - heights[(31.0 + eye.z / 2.0) as usize * 62 + (31.0 + eye.x / 2.0) as usize] as f32
    };
    let mut simulation = start("island", "terrain.roughness=0 terrain.peak=30");
    assert!([4.0, 12.0, 30.0].iter().all(|height| eye_over_ground(&mut simulation, *height) > 0.5));
}
