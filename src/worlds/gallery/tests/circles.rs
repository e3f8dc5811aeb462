use glam::{DVec3, IVec3};

use crate::simulation::Simulation;
use crate::testing::{start, start_from};

/// The benchmark's own constant.
#[expect(clippy::approx_constant)]
const NEARLY_PI: f64 = 3.141;

/// In the order of their ids.
fn positions(simulation: &mut Simulation) -> Vec<DVec3> {
    let agents = simulation.agents().unwrap();
    let [id, x, y, z] = ["id", "x", "y", "z"].map(|name| agents.field(name).unwrap());
    let mut positions = vec![DVec3::NAN; id.len()];
    (0..id.len()).for_each(|i| positions[id[i] as usize] = DVec3::new(x[i], y[i], z[i]));
    positions
}

/// One agent's next position and its number of neighbours, by brute force.
fn reference(me: DVec3, all: &[DVec3], radius: f64) -> (DVec3, usize) {
    let offsets: Vec<_> = all
        .iter()
        .map(|other| other - me)
        .filter(|o| o.length() > 0.0 && o.length() < radius)
        .collect();
    let pull = |offset: &DVec3| {
        0.05 * (-2.0 * NEARLY_PI * offset.length() / radius).sin() * offset.normalize()
    };
    (me + offsets.iter().map(pull).sum::<DVec3>() / offsets.len().max(1) as f64, offsets.len())
}

fn check_step(mut simulation: Simulation, radius: f64) {
    let before = positions(&mut simulation);
    simulation.step(1).unwrap();
    let after = positions(&mut simulation);
    for (id, neighbours) in simulation.field("id").into_iter().zip(simulation.field("neighbours")) {
        let (expected, count) = reference(before[id as usize], &before, radius);
        assert_eq!(neighbours as usize, count);
        assert!(after[id as usize].distance(expected) < 1e-6 * expected.length().max(1.0));
    }
}

#[test]
fn a_step_matches_the_reference() {
    for (settings, radius) in
        [("width=8", 2.0), ("population=700 radius=1.3", 1.3), ("width=5 radius=9", 9.0)]
    {
        check_step(start("circles", settings), radius);
    }
}

#[test]
fn agents_outside_the_cube_still_interact_and_coincident_ones_do_not() {
    let csv = "x,y,z\n30,0,0\n31.5,0,0\n0,0,0\n0,0,0\n-1e9,1e9,0\n1.9,2.1,-2\n2.2,2.9,-2.5\n";
    check_step(start_from("circles", "width=4", csv), 2.0);
}

#[test]
fn the_force_of_one_pair_is_within_a_millionth() {
    for step in 1..40 {
        check_step(
            start_from(
                "circles",
                "width=4",
                &format!("x,y,z\n0,0,0\n{},0,0", f64::from(step) * 0.0507),
            ),
            2.0,
        );
    }
}

/// The agents in the 3x3x3 block of radius-sized cells around an agent, on average, for a width of 22.
fn mean_block_count(simulation: &mut Simulation) -> f64 {
    let agents = simulation.agents().unwrap();
    let [x, y, z] = ["x", "y", "z"].map(|name| agents.field(name).unwrap());
    // With an empty border, so that every block lies within the table.
    let mut counts = vec![0.0; 13 * 13 * 13];
    let cell = |value: f64| ((value + 11.0) / 2.0).floor().clamp(0.0, 10.0) as usize + 1;
    (0..x.len()).for_each(|i| counts[cell(x[i]) + 13 * cell(y[i]) + 169 * cell(z[i])] += 1.0);
    let around: Vec<_> = (0..27)
        .map(|i| (IVec3::new(i % 3, i / 3 % 3, i / 9) - 1).dot(IVec3::new(1, 13, 169)))
        .collect();
    let block =
        |cell: usize| around.iter().map(|step| counts[(cell as i32 + step) as usize]).sum::<f64>();
    (0..counts.len())
        .filter(|&cell| counts[cell] > 0.0)
        .map(|cell| counts[cell] * block(cell))
        .sum::<f64>()
        / x.len() as f64
}

#[test]
fn the_block_counts_are_those_that_flame_gpu_2_published() {
    for (seed, published) in [(0, 181.4200), (1, 179.4270)] {
        let mut twister = rand_mt::Mt64::new(seed);
        let mut coordinate = || (twister.next_u64() as f64 / 2f64.powi(64)) as f32 * 22.0 - 11.0;
        let rows: String = (0..10_648)
            .map(|_| format!("{},{},{}\n", coordinate(), coordinate(), coordinate()))
            .collect();
        let mut simulation = start_from("circles", "width=22", &format!("x,y,z\n{rows}"));
        let mut sum = 0.0;
        for _ in 0..200 {
            sum += mean_block_count(&mut simulation);
            simulation.step(1).unwrap();
        }
        println!("seed {seed}: {:.4}, published {published:.4}", sum / 200.0);
        assert!((sum / 200.0 - published).abs() < 0.01);
    }
}
