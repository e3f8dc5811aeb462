//! Time, presets, parameters and graphs.

use egui::Key;
use egui::accesskit::Role;

use super::*;
use crate::app::panels::Tab;
use crate::app::playback::SPEEDS;
use crate::app::shell::request::Request;
use crate::platform::Wait;
use crate::scenario::{Kind, Parameter, Scenario};
use crate::worlds::WORLDS;

fn set_slider(window: &mut Window, label: &str, value: f64) {
    window.harness.get_by_role_and_label(Role::Slider, label).set_value_accesskit(value);
    window.settle();
}

#[test]
fn watching_changes_nothing_in_any_world() {
    for world in WORLDS.iter().filter(|it| crate::testing::world_names().contains(&it.name)) {
        let settings =
            if world.name == "craigles" { "world.founders=200" } else { "population=300" };
        let mut window = Window::new(world.name, settings);
        window.click("Step");
        assert_eq!(window.shell().session.step, 1);
        for key in [Key::T, Key::G, Key::C] {
            window.press(key);
        }
        window.click("Performance");
        if window.shell().session.census.has_agents() {
            let map = window.shell().session.occupancy.as_ref().expect(world.name);
            let is_filled = map.counts.iter().any(|count| *count > 0);
            // A world that meets no neighbours has no grid to show.
            let has_grid = window.simulation().stage_names().contains(&"grid");
            assert!(is_filled || !has_grid, "{}", world.name);

            // A slack as large as the picture hits someone.
            window.shell().session.probe.click((Vec2::splat(150.0), 1000.0));
            window.settle();
            window.click("Follow");
        } else {
            window.shell().session.cells.selected_place = Some(Vec2::ONE);
        }
        window.click("Graphs");
        window.shell().pace.speed = SPEEDS.len() - 1;
        window.harness.get_by_label("Play").click();
        window.until(|window| window.shell().session.step > 30);
        window.press(Key::Space);

        let step = window.shell().session.step;
        let mut unwatched = testing::start(world.name, settings);
        unwatched.step(step).unwrap();
        assert_eq!(window.simulation().state_hash().unwrap(), unwatched.state_hash().unwrap());
        window.simulation().memory().check_canaries().wait().unwrap();
        assert!(!window.shell().is_animating() && !window.shell().advance().wait().unwrap());
    }
}

#[test]
fn a_live_parameter_acts_at_once_and_another_waits_for_a_restart() {
    let mut window = Window::new("primordial", STILL);
    window.click("World");
    window.shell().panels.world.parameters.filter = "food.".into();
    window.harness.run_steps(4);
    set_slider(&mut window, "spawn rate (1/s)", 600.0);
    window.click("Step");
    assert_eq!(window.shell().session.census.resources[0], ("food".into(), 10));

    set_slider(&mut window, "initial", 77.0);
    assert_eq!(window.shell().session.step, 1);
    window.click("Restart to apply");
    let census = window.shell().session.census.clone();
    assert_eq!((census.step, &census.resources[0]), (0, &("food".into(), 77)));

    window.harness.get_all_by_label("reset").next().unwrap().click_accesskit();
    window.settle();
    let rate = |scenario: &Scenario| scenario.nested_values()["food"]["spawn_rate"].clone();
    assert_eq!(
        rate(window.simulation().scenario()),
        rate(&Scenario::preset("primordial").unwrap())
    );
}

#[test]
fn every_parameter_has_a_control() {
    for world in WORLDS.iter().filter(|it| crate::testing::world_names().contains(&it.name)) {
        let mut window = Window::new(world.name, "population=20");
        window.shell().panels.tab = Some(Tab::World);
        // Every doc line ends in a full stop, and a search opens the groups.
        window.shell().panels.world.parameters.filter = ".".into();
        window.harness.run_steps(4);
        let control = |parameter: &Parameter| {
            let name = parameter.group_and_name().1.replace('_', " ");
            let role = match parameter.kind {
                Kind::Float { .. } | Kind::Integer { .. } => Role::Slider,
                Kind::Switch => Role::CheckBox,
                Kind::Choice(_) => Role::ComboBox,
                Kind::File => Role::TextInput,
                Kind::Array(..) => Role::SpinButton,
            };
            (role, parameter.unit.as_ref().map_or(name.clone(), |unit| format!("{name} ({unit})")))
        };
        let wanted: Vec<_> =
            window.shell().draft.scenario.declaration.parameters.iter().map(control).collect();
        assert!(!wanted.is_empty());
        // Groups may share a name, so the controls are counted.
        for entry @ (role, label) in &wanted {
            // An array has a box for each number, with no label of its own.
            if *role == Role::SpinButton {
                assert!(window.harness.query_all_by_role(*role).count() >= 36);
                continue;
            }
            let found = window.harness.query_all_by_role_and_label(*role, label).count();
            let declared = wanted.iter().filter(|other| *other == entry).count();
            assert_eq!(found, declared, "{label} in {}", world.name);
        }
    }
}

#[test]
fn a_text_field_keeps_its_letters_but_not_the_commands() {
    let mut window = Window::new("circles", "width=2");
    window.click("Step");
    window.click("World");
    window.harness.get_all_by_role(Role::TextInput).last().unwrap().focus();
    window.settle();
    window.press(Key::R);
    assert_eq!(window.shell().session.step, 1);
    for opens_dialog in [false, true] {
        if opens_dialog {
            window.command(Key::S);
        }
        assert_eq!(window.shell().panels.dialogs.is_asking(), opens_dialog);
        window.command(Key::Q);
        assert!(std::mem::take(&mut window.shell().window.quit));
    }
}

#[test]
fn a_refused_population_keeps_the_run() {
    let mut window = Window::new("primordial", STILL);
    window.click("Step");
    window.click("World");
    window.until(|window| !window.shows("measuring"));
    set_slider(&mut window, "Population", 2e9);
    assert!(window.shows("The largest population that fits"));
    assert_eq!(
        (window.shell().session.step, window.shell().draft.scenario.scale.population),
        (1, None)
    );

    set_slider(&mut window, "Population", 90.0);
    assert!(window.shows("90 alive"));
}

#[test]
fn switching_worlds_fifty_times_leaves_nothing_behind() {
    let instance = crate::GpuOptions::default().instance().unwrap();
    let gpu = Gpu::open(&Default::default(), &instance, None).wait().unwrap();
    let source = |turn: usize| {
        Source::Fresh(testing::scenario(["circles", "craigles"][turn % 2], "population=20"))
    };
    let mut window = Window::open(&gpu, &source(0), tempfile::tempdir().unwrap(), 0.25);
    let mut held = Vec::new();
    for turn in 1..=50 {
        window.shell().requests.push(Request::Start(Box::new(source(turn))));
        window.settle();
        let hub = instance.generate_report().unwrap().hub;
        held.push(
            [hub.buffers, hub.textures, hub.bind_groups, hub.query_sets]
                .map(|kind| kind.num_allocated),
        );
    }
    assert!(held[0][0] > 0 && held[49] == held[3], "{held:?}");
}

#[test]
fn any_size_of_window_is_drawn() {
    let mut window = Window::new("primordial", STILL);
    window.click("Graphs");
    for (size, scale) in [([1.0, 1.0], 1.0), ([333.0, 40.0], 1.25), ([50.0, 301.0], 1.75)] {
        window.harness.set_size(size.into()).set_pixels_per_point(scale);
        window.target = target(testing::gpu(), (Vec2::from(size) * scale).as_uvec2());
        window.settle();
        assert!(
            window.shell().notices.shown.is_empty()
                && window.shell().panels.picture.1.min_element() > 0
        );
    }
}

#[test]
fn a_menu_closes_on_escape_or_a_choice_and_space_then_pauses() {
    let mut window = Window::new("circles", "width=2");
    let is_open = |window: &Window| egui::Popup::is_any_open(&window.harness.ctx);
    for key in [Key::Escape, Key::Enter] {
        window.harness.get_by_value("1×").click();
        window.settle();
        window.harness.get_by_label("2×").focus();
        window.settle();
        assert!(is_open(&window));
        window.press(key);
        assert!(!is_open(&window), "{key:?}");
        assert_eq!(SPEEDS[window.shell().pace.speed], if key == Key::Enter { 2.0 } else { 1.0 });
        window.harness.key_press(Key::Space);
        window.frame();
        assert!(!is_open(&window) && !window.shell().pace.paused, "{key:?}");
        window.press(Key::Space);
    }
}
