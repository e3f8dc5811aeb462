//! Maps that are dropped on the window, or that a scenario names.

use egui::Key;

use super::*;
use crate::app::saving::Purpose;
use crate::scenario::Scenario;

const WORLD: &str = "//! @space(2, 1) @cell(1) @founders(3)
    struct Agent { position: vec2f }
    struct Cell { height: f32, scent: f32 }
    fn found() -> Agent { return Agent(random_position()); }
    fn act(me: ptr<function, Agent>) { me.position.x += 0.01 * sample(me.position).height; }";

/// Writes a file and opens it, as a drop does.
fn drop_file(window: &mut Window, name: &str, text: &str) {
    let path = window.path(name);
    std::fs::write(&path, text).unwrap();
    window.shell().apply(Command::Open(path, false));
    window.settle();
}

fn row(values: &str) -> String {
    format!("ncols {}\nnrows 1\n{values}\n", values.split(' ').count())
}

fn heights(window: &mut Window) -> Vec<f64> {
    window.simulation().resource("lattice").unwrap().field("height").unwrap()
}

#[test]
fn a_dropped_map_is_undone_replayed_and_saved_with_the_run() {
    let mut window = Window::new("circles", "width=2");
    drop_file(&mut window, "height.asc", &row("1 2"));
    assert!(window.shows("has no lattice"));
    drop_file(&mut window, "w.wgsl", WORLD);
    window.step_to(3);
    drop_file(&mut window, "height.asc", &row("1 2"));
    assert_eq!(heights(&mut window), [1.0, 2.0]);
    window.step_to(6);

    drop_file(&mut window, "hills.asc", &row("1 3 5 7"));
    window.click("Load into height");
    assert!(window.shows("4 columns"));
    window.click("Resample it to the lattice's size");
    window.click("Load into height");
    assert_eq!(heights(&mut window), [2.0, 6.0]);
    window.step_to(9);
    let end = window.state();

    ["height.asc", "hills.asc"]
        .iter()
        .for_each(|name| std::fs::remove_file(window.path(name)).unwrap());
    window.seek(0);
    assert_eq!(heights(&mut window), [0.0, 0.0]);
    window.seek(9);
    assert_eq!(window.state(), end);
    window.shell().ask_for_path(Purpose::SaveScenario);
    window.answer("played.toml", "Save");
    let played = Scenario::from_file(window.path("played.toml")).unwrap();
    let mut again = Simulation::new(testing::gpu(), &played).unwrap();
    again.step(9).unwrap();
    assert_eq!(again.state_hash().unwrap(), end.1);

    window.command(Key::Z);
    assert_eq!((window.state().0, heights(&mut window)), (6, vec![1.0, 2.0]));
    window.press(Key::R);
    assert_eq!((window.state().0, heights(&mut window)), (0, vec![1.0, 2.0]));
}

#[test]
fn an_edit_of_a_scenarios_map_restarts_the_run_and_one_of_the_rules_keeps_the_cells() {
    let mut window = Window::new("circles", "width=2");
    std::fs::write(window.path("w.wgsl"), WORLD).unwrap();
    std::fs::write(window.path("hills.asc"), row("1 2")).unwrap();
    drop_file(&mut window, "s.toml", "world = 'w.wgsl'\nlattices.height = 'hills.asc'");
    window.step_to(2);
    std::fs::write(window.path("hills.asc"), row("3 4")).unwrap();
    window.until(|window| window.shows("needed a restart"));
    window.step_to(2);
    std::fs::write(window.path("w.wgsl"), WORLD.replace("@cell(1)", "@cell(0.5)")).unwrap();
    window.until(|window| heights(window).len() == 8);
    assert_eq!((window.state().0, &heights(&mut window)[..4]), (2, &[3.0, 3.0, 4.0, 4.0][..]));
}
