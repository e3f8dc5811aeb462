//! What a large world needs: the minimap, a fitting population, and work behind the frames.

use egui_kittest::kittest::Queryable;
use glam::Vec2;

use super::{FORMAT, STILL, Window};
use crate::app::AutosaveOptions;
use crate::app::panels::Tab;
use crate::app::shell::Shell;
use crate::app::shell::request::Request;
use crate::app::shell::restarts::needed_bytes;
use crate::platform::Wait;
use crate::simulation::Source;
use crate::testing::{gpu, scenario, start};

/// Large by its capacity, and quick.
const ROOMY: &str = "world.capacity=100k founders.count=50";

#[test]
fn the_minimap_shows_once_zoomed_in_and_a_click_in_it_moves_the_camera() {
    let mut window = Window::new("primordial", STILL);
    window.shell().session.camera.zoom(0.5, Vec2::ZERO, Vec2::ONE);
    window.settle();
    assert!(!window.shows("Minimap"));
    window.shell().session.camera.zoom(8.0, Vec2::splat(0.5), Vec2::ONE);
    window.settle();
    window.settle();
    let at = window.harness.get_by_label("Minimap").rect().lerp_inside([0.25, 0.75]);
    window.harness.hover_at(at);
    window.harness.drag_at(at);
    window.harness.drop_at(at);
    window.settle();
    assert!(window.shell().session.camera.focus.truncate().distance(Vec2::new(100.0, 300.0)) < 3.0);
}

#[test]
fn species_have_names_in_the_window_and_numbers_in_files() {
    let mut window = Window::new("primordial", STILL);
    window.shell().panels.tab = Some(Tab::Graphs);
    window.settle();
    assert!(window.shows("Azurites") && !window.shows("Species 0"));
    assert_eq!(window.simulation().census().unwrap().species[0].name, "0");
}

#[test]
fn fitting_restarts_with_the_population_that_it_then_shows() {
    let mut window = Window::new("primordial", STILL);
    window.shell().panels.tab = Some(Tab::World);
    window.settle();
    window.click("Fit to this GPU");
    let population = window.simulation().scenario().scale.population.unwrap();
    assert!(window.shows(&format!("Fit to this GPU: {}", crate::units::grouped(population))));
}

#[test]
fn a_large_world_is_founded_and_read_back_behind_the_frames() {
    let mut window = Window::new("primordial", STILL);
    window.press(egui::Key::Period);
    let small = window.simulation().state_hash().unwrap();
    window.shell().requests.push(Request::Preset(scenario("primordial", ROOMY).into(), None));
    window.until(|window| window.shell().requests.in_hand.is_some());
    assert_eq!(window.shell().session.population, 40);
    window.settle();
    assert_eq!(
        window.simulation().state_hash().unwrap(),
        start("primordial", ROOMY).state_hash().unwrap()
    );

    window.shell().requests.push(Request::GoBack(None));
    window.settle();
    assert_eq!(window.simulation().state_hash().unwrap(), small);
}

#[test]
fn a_window_that_opens_on_a_large_world_answers_before_that_stands() {
    let autosave = AutosaveOptions { folder: None, every: std::time::Duration::ZERO };
    let source = Source::Fresh(scenario("primordial", ROOMY));
    let mut window = Window::new("primordial", STILL);
    *window.shell() = Shell::answering_at_once(gpu(), FORMAT, &source, autosave).wait().unwrap();
    window.shell().pace.paused = true;
    assert_eq!(window.shell().session.population, 1);
    window.settle();
    assert_eq!((window.shell().session.population, window.shell().earlier.runs.len()), (50, 0));
}

#[test]
fn a_restart_during_the_founding_is_of_the_new_world() {
    let mut window = Window::new("primordial", STILL);
    window.shell().requests.push(Request::Preset(scenario("primordial", ROOMY).into(), None));
    window.until(|window| window.shell().requests.in_hand.is_some());
    window.shell().requests.push(Request::Restart);
    window.settle();
    assert_eq!(window.shell().session.population, 50);
}

#[test]
fn frames_go_on_while_a_run_makes_way_for_one_that_has_no_room_beside_it() {
    let (first, second) = (scenario("primordial", ROOMY), format!("{ROOMY} seed=2"));
    let mut tight = gpu().clone();
    tight.room.total = needed_bytes(&tight, &first).unwrap() * 3 / 2;
    let mut window = Window::open(&tight, &Source::Fresh(first), tempfile::tempdir().unwrap(), 1.0);
    window.step_to(2);
    let before = window.state();
    window.shell().requests.push(Request::Preset(scenario("primordial", &second).into(), None));
    window.until(|window| window.shell().session.is_vacated);
    assert!(window.shell().has_fallback() && window.shell().requests.task().is_some());
    window.settle();
    assert_eq!(window.state(), (0, start("primordial", &second).state_hash().unwrap()));

    // A window that is closed meanwhile still has a run to sum up.
    window.shell().requests.push(Request::GoBack(None));
    window.until(|window| window.shell().session.is_vacated);
    let summary = window.shell().close().wait().unwrap();
    assert!(summary.contains(&format!("{:016x}", before.1)), "{summary}");
}
