//! The grid against brute force, and proof that the check can fail.

use glam::Vec3;

use super::rig::{Point, Probing, Rig};
use super::{Case, Distribution, verify};
use crate::platform::Wait;
use crate::testing::gpu;

fn mismatches(rig: &Rig) -> u64 {
    rig.build(1).wait().unwrap();
    rig.query(1).wait().unwrap();
    let verdict = verify::check(rig).wait().unwrap();
    rig.memory.check_canaries().wait().unwrap();
    assert_eq!(verdict.checked == 0, rig.case.population == 0);
    verdict.mismatches
}

#[track_caller]
fn assert_right(case: Case) {
    assert_eq!(mismatches(&Rig::scattered(gpu(), case).unwrap()), 0, "{case:?}");
}

#[test]
fn every_distribution_is_right_in_2d_and_3d() {
    for distribution in Distribution::ALL {
        for dimensions in [2, 3] {
            assert_right(Case::new(distribution, 250, dimensions));
            // Large enough for crowded cells, with a budget that the clumps go over.
            assert_right(Case {
                neighbour_budget: 256,
                ..Case::new(distribution, 4200, dimensions)
            });
        }
    }
}

#[test]
fn ragged_counts_are_right() {
    let width = u64::from(gpu().config.workgroup_size);
    for population in [0, 1, width - 1, width, width + 1, 4095, 4096, 4097, width * width + 1] {
        assert_right(Case { radius: 0.9, ..Case::new(Distribution::Uniform, population, 2) });
    }
}

#[test]
fn one_two_and_three_cells_per_axis_are_right() {
    // The sides are 16 and 6.35, which none of these radii divides.
    for (dimensions, side) in [(2, 16.0), (3, 6.35)] {
        for cells in [0.2, 0.9, 1.3, 2.01, 2.7, 3.4] {
            for distribution in [Distribution::Uniform, Distribution::Seam] {
                assert_right(Case {
                    radius: side / cells,
                    ..Case::new(distribution, 256, dimensions)
                });
            }
        }
    }
}

#[test]
fn points_on_cell_borders_corners_and_beyond_the_walls_are_right() {
    let lattice =
        |index: u32| Vec3::new((index % 9) as f32, (index / 9 % 9) as f32, (index / 81) as f32);
    let torus = Case::new(Distribution::Uniform, 256, 2);
    let on_borders = Rig::new(gpu(), torus, |_, index| lattice(index).with_z(0.0) * 2.0);
    assert_eq!(mismatches(&on_borders.unwrap()), 0);
    let walled = Case::new(Distribution::Uniform, 256, 3);
    let outside = Rig::new(gpu(), walled, |_, index| lattice(index) * 1.7 - 4.0);
    assert_eq!(mismatches(&outside.unwrap()), 0);
}

#[test]
fn over_the_budget_everyone_takes_a_bounded_sample() {
    let case = Case { neighbour_budget: 64, ..Case::new(Distribution::OnePoint, 1000, 3) };
    let outcome = case.run(gpu()).wait().unwrap();
    assert_eq!((outcome.sampled_agents, outcome.fullest_cell, outcome.mismatches), (1000, 1000, 0));
    assert!((60.0..=64.0).contains(&outcome.candidates_per_agent));
}

#[test]
fn planted_faults_are_caught() {
    let healthy = || {
        let rig = Rig::scattered(gpu(), Case::new(Distribution::Clusters, 250, 3)).unwrap();
        assert_eq!(mismatches(&rig), 0);
        rig
    };
    let rig = healthy();
    let short = Probing { radius: 0.7 * rig.case.radius, audit_every: rig.plan.audit_every };
    rig.memory.update(&rig.plan.probing.holding(&short)).unwrap();
    assert!(mismatches(&rig) > 0, "a search that stops short");

    let unstable = |points: &mut [Point], twin: usize| points.swap(twin, twin + 1);
    let duplicated = |points: &mut [Point], twin: usize| points[twin] = points[twin + 1];
    let misplaced = |points: &mut [Point], _| points.swap(0, 249);
    for fault in [unstable, duplicated, misplaced] {
        let rig = healthy();
        let grid = &rig.plan.grid;
        let starts: Vec<u32> =
            rig.memory.read(&grid.starts, grid.cell_count() as usize + 1).wait().unwrap();
        let twin = starts.windows(2).find(|cell| cell[1] - cell[0] > 1).unwrap()[0];
        let mut sorted = rig.memory.read(grid.population.words(0), 4 * 250).wait().unwrap();
        fault(sorted.as_chunks_mut().0, twin as usize);
        rig.memory.write(grid.population.words(0), &sorted).unwrap();
        rig.query(1).wait().unwrap();
        assert!(verify::check(&rig).wait().unwrap().mismatches > 0);
    }
}
