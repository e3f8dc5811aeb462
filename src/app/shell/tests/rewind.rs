//! The timeline, undo, and saving a played run.

use egui::Key;
use egui::accesskit::Role;

use super::*;
use crate::app::saving::Purpose;
use crate::scenario::Scenario;

const SMALL: &str = "world.width=400 world.height=400 founders.count=40";

fn click_at(window: &mut Window, at: egui::Pos2) {
    window.harness.hover_at(at);
    window.harness.drag_at(at);
    window.harness.drop_at(at);
    window.settle();
}

#[test]
fn the_timeline_and_the_graphs_go_back_and_playing_on_repeats_the_future() {
    let mut window = Window::new("primordial", SMALL);
    window.step_to(60);
    window.set("food.spawn_rate", 0.0);
    window.step_to(199);
    let before_last = window.state();
    window.click("Step");
    let last = window.state();
    window.press(Key::Comma);
    assert_eq!(window.state(), before_last);

    let track = window.harness.get_by_role_and_label(Role::Slider, "Timeline").rect();
    click_at(&mut window, track.lerp_inside([0.15, 0.5]));
    let (step, hash) = window.state();
    let mut plain = testing::start("primordial", SMALL);
    plain.step(step).unwrap();
    assert!((20..40).contains(&step) && hash == plain.state_hash().unwrap(), "{step}");
    assert_ne!(window.shell().scenario().nested_values()["food"]["spawn_rate"], 0.0);
    window.step_to(200);
    assert_eq!(window.state(), last);

    window.click("Graphs");
    let key = window.harness.get_by_label_contains("Azurites: ").rect();
    click_at(&mut window, egui::pos2(key.left() + 175.0, key.bottom() + 70.0));
    assert!((80..120).contains(&window.state().0), "{:?}", window.state());
}

#[test]
fn undo_takes_back_a_stroke_and_then_a_slider_and_then_a_restart() {
    let mut window = Window::new("primordial", SMALL);
    window.step_to(3);
    let first_run = window.state();
    window.press(Key::N);
    window.step_to(5);
    let untouched = window.state();
    window.set("drives.hunt", 0.0);
    window.step_to(9);
    let before_stroke = window.state();
    window.click("Creatures");
    window.stroke(&[[100.0, 100.0], [150.0, 100.0], [200.0, 100.0]]);
    assert!(window.shell().scenario().events.past().len() > 2);
    window.step_to(12);
    for expected in [before_stroke, untouched, first_run] {
        window.command(Key::Z);
        assert_eq!(window.state(), expected);
    }
}

#[test]
fn undo_takes_back_a_change_that_a_rewind_has_put_in_the_future() {
    let mut window = Window::new("primordial", SMALL);
    window.step_to(5);
    window.set("drives.hunt", 0.0);
    window.press(Key::Comma);
    let before = window.state();
    window.command(Key::Z);
    assert!(window.shows("Undid drives.hunt = 0") && window.state() == before);

    let mut plain = testing::start("primordial", SMALL);
    plain.step(12).unwrap();
    window.step_to(12);
    assert_eq!(window.state(), (12, plain.state_hash().unwrap()));
}

#[test]
fn all_that_is_done_by_hand_replays_from_a_saved_scenario() {
    let mut earlier = testing::start("primordial", SMALL);
    earlier.step(4).unwrap();
    for mut window in [Window::new("island", "population=60"), Window::of(earlier, 1.0)] {
        window.step_to(6);
        window.shell().session.probe.click((Vec2::splat(150.0), 1000.0));
        window.settle();
        window.click("Clone");
        window.click("Edit");
        window.harness.get_by_role_and_label(Role::SpinButton, "Speed").set_value_accesskit(0.75);
        window.settle();
        assert!(window.simulation().field("speed").contains(&0.75));
        window.click("Keep");
        window.click("To a file");
        window.answer("kept.csv", "Save");
        window.click("Shelf");
        window.press(Key::Escape);
        let kept = window.path("kept.csv");
        window.shell().open(kept, false);
        window.settle();
        click_at(&mut window, egui::pos2(300.0, 250.0));
        let speeds = window.simulation().field("speed");
        assert_eq!(speeds.iter().filter(|speed| **speed == 0.75).count(), 2);

        for tool in 0..window.shell().session.interaction().tools.len() {
            window.shell().panels.pointer.put_down();
            window.shell().panels.pointer.tool = Some(tool);
            window.harness.drag_at(egui::pos2(300.0, 250.0));
            window.harness.hover_at(egui::pos2(320.0, 260.0));
            window.harness.drop_at(egui::pos2(320.0, 260.0));
            window.click("Step");
        }
        window.set("mutation.rate", 0.5);
        window.step_to(40);
        window.shell().ask_for_path(Purpose::SaveScenario);
        window.answer("played.toml", "Save");

        let scenario = Scenario::from_file(window.path("played.toml")).unwrap();
        let mut replayed = Simulation::new(testing::gpu(), &scenario).unwrap();
        replayed.step(scenario.run_steps.unwrap()).unwrap();
        assert!(scenario.events.all().len() >= 6, "{:?}", scenario.events);
        assert_eq!((40, replayed.state_hash().unwrap()), window.state());
    }
}

#[test]
fn a_restart_keeps_the_sliders_and_not_what_a_files_events_have_set() {
    let text = "preset = 'circles'\nwidth = 3\n[[events]]\nstep = 2\nset = { strength = 0.5 }";
    let source = Source::Fresh(Scenario::from_toml(text).unwrap());
    let mut window = Window::open(testing::gpu(), &source, tempfile::tempdir().unwrap(), 1.0);
    let values = |window: &mut Window| {
        ["strength", "radius"].map(|key| window.shell().scenario().nested_values()[key].clone())
    };
    let [usual, _] = values(&mut window);
    window.set("radius", 1.5);
    window.step_to(3);
    window.press(Key::R);
    assert_eq!(values(&mut window), [usual, 1.5.into()]);
    window.step_to(2);
    assert_eq!(values(&mut window), [0.5, 1.5]);
}

#[test]
fn the_window_pauses_where_the_rules_end_the_run_and_goes_on_from_before() {
    let text = "//! @space(9, 9) @founders(5)
        struct Agent { position: vec2f }
        struct Globals { season: u32, /// @choices(early, late)
        }
        fn found() -> Agent { return Agent(random_position()); }
        fn act(me: ptr<function, Agent>) { me.position = random_position(); }
        /// @histogram(10)
        fn column(me: Agent) -> u32 { return u32(me.position.x); }
        fn update_globals(globals: ptr<function, Globals>) {
            globals.season = u32(step_number() > 5);
            if step_number() == 12 { stop(); }
        }";
    let simulation = Simulation::new(testing::gpu(), &Scenario::from_wgsl(text).unwrap());
    let mut window = Window::of(simulation.unwrap(), 1.0);
    window.click("Graphs");
    let play_to_the_end = |window: &mut Window| {
        window.press(Key::Space);
        window.until(|window| window.shell().is_paused());
        window.settle();
        assert!(window.shows("ended the run at step 12") && window.shows("season: late"));
        window.state()
    };
    let end = play_to_the_end(&mut window);
    window.click("Step");
    assert_eq!((end.0, window.state()), (12, end));
    window.seek(3);
    assert!(!window.shows("ended the run") && window.shows("season: early"));
    assert_eq!(play_to_the_end(&mut window), end);
}
