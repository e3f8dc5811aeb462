//! Which mesh each island gets.

use glam::UVec2;

use crate::simulation::Simulation;
use crate::testing;

/// The islands that the fine, the coarse and the flat mesh draw.
fn meshes(simulation: &mut Simulation, size: UVec2, close_up: Option<f32>) -> [Vec<u32>; 3] {
    simulation.render_close_up(size, close_up).unwrap();
    simulation.memory.check_canaries().unwrap();
    [("fine", 61), ("coarse", 12), ("flat", 1)].map(|(mesh, quads)| {
        let vertices = simulation.buffer::<u32>(&format!("{mesh} islands draw"), 1)[0];
        let mut listed = simulation.buffer(&format!("{mesh} islands visible"), 49);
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
