//! A scenario's view, in the window and outside it.

use egui::Key;

use super::*;
use crate::app::saving::Purpose;
use crate::scenario::Scenario;
use crate::simulation::Viewfinder;

#[test]
fn a_saved_view_gives_the_same_picture_without_the_window_and_opens_as_it_was() {
    let mut window = Window::new("primordial", STILL);
    let (mut camera, size) = (window.shell().session.camera, window.shell().panels.picture.1);
    camera.zoom(2.5, Vec2::new(100.0, 80.0), size.as_vec2());
    window.shell().apply(Command::Move(camera));
    window.shell().apply(Command::ColourBy(Some("speed".into())));
    window.press(Key::G);
    window.settle();
    let renderer = &window.shell().session.renderer;
    let shown = renderer.readback(size).unwrap().take(renderer).wait().unwrap();
    window.shell().ask_for_path(Purpose::SaveScenario);
    window.answer("mine.toml", "Save");

    let scenario = Scenario::from_file(window.path("mine.toml")).unwrap();
    let mut simulation = Simulation::new(testing::gpu(), &scenario).unwrap();
    let mut viewfinder = Viewfinder::for_stills(&simulation, &scenario.view, size).unwrap();
    let drawn = viewfinder.take(&mut simulation).wait().unwrap();
    assert!(shown.rgba.iter().zip(&drawn.rgba).all(|(a, b)| a.abs_diff(*b) <= 2));

    window.press(Key::Home);
    window.press(Key::C);
    let path = window.path("mine.toml");
    window.shell().open(path, false);
    window.settle();
    let opened = window.shell().viewpoint();
    assert!((opened.height.unwrap() / scenario.view.height.unwrap() - 1.0).abs() < 1e-4);
    assert_eq!((opened.centre, opened.colour), (scenario.view.centre, scenario.view.colour));
}

#[test]
fn the_camera_goes_to_a_followed_creature_once_that_is_born() {
    let mut scenario = testing::scenario("primordial", STILL);
    let arrival = Change::Add(vec![("x".into(), "120".into()), ("y".into(), "300".into())]);
    let event = crate::scenario::Event { step: 3, change: arrival, gesture: None };
    (scenario.events, scenario.view.follow) = (crate::scenario::Events::new(vec![event]), Some(40));
    let source = Source::Fresh(scenario.clone());
    let mut window = Window::open(testing::gpu(), &source, tempfile::tempdir().unwrap(), 1.0);
    assert!(!window.shows("is not alive") && window.shell().viewpoint().follow == Some(40));
    window.step_to(4);
    window.until(|window| window.shell().session.follows);
    assert_eq!(window.shell().viewpoint().follow, Some(40));

    let size = UVec2::splat(33);
    let mut viewfinder = Viewfinder::for_stills(window.simulation(), &scenario.view, size).unwrap();
    let picture = viewfinder.take(window.simulation()).wait().unwrap();
    let middle = &picture.rgba[4 * (16 * 33 + 16)..][..3];
    assert!(middle.iter().any(|light| *light > 100), "{middle:?}");
}
