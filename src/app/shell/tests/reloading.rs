//! The running world against its file: undone edits, restarts and faults.

use egui::Key;

use super::*;
use crate::app::saving::Purpose;
use crate::platform::Wait;
use crate::scenario::Scenario;

const DIFFERS: &str = "This world differs from";

fn world(act: &str) -> String {
    format!(
        "//! @space(9, 9) @founders(3)
        struct Params {{
            /// @default(1)
            gain: f32,
        }}
        struct Agent {{ position: vec2f, a: f32 }}
        fn found() -> Agent {{ return Agent(random_position(), 0.0); }}
        fn act(me: ptr<function, Agent>) {{ {act} }}"
    )
}

/// Writes the files, and opens the last.
fn opened(files: &[(&str, &str)]) -> Window {
    let mut window = Window::new("circles", "width=2");
    files.iter().for_each(|(name, text)| std::fs::write(window.path(name), text).unwrap());
    let path = window.path(files[files.len() - 1].0);
    window.shell().open(path, false);
    window.settle();
    window
}

fn save(window: &mut Window, name: &str, text: &str) {
    window.shell().notices.shown.retain(|notice| notice.expires.is_none());
    window.frame();
    std::fs::write(window.path(name), text).unwrap();
    window.until(|window| window.shows("Reloaded"));
    window.settle();
}

/// How much the next step adds to `a`.
fn gain(window: &mut Window) -> f64 {
    let before = window.simulation().field("a")[0];
    window.press(Key::Period);
    window.simulation().field("a")[0] - before
}

#[test]
fn an_undone_edit_shows_and_comes_back_with_a_save_the_button_or_a_restart() {
    let (old, new) = (world("me.a += params.gain;"), world("me.a += 10.0 * params.gain;"));
    let scenario = |gain| format!("world = 'mine.wgsl'\ngain = {gain}");
    let edits = [("mine.wgsl", new), ("mine.toml", scenario(10))];
    for (name, edit) in edits {
        let mut window = opened(&[("mine.wgsl", &old), ("mine.toml", &scenario(1))]);
        window.step_to(2);
        save(&mut window, name, &edit);
        let ways: [&dyn Fn(&mut Window); 3] =
            [&|window| save(window, name, &edit), &|window| window.click("Reload"), &|window| {
                window.press(Key::R)
            }];
        for (index, take_in) in ways.into_iter().enumerate() {
            assert!(!window.shows(DIFFERS));
            window.command(Key::Z);
            assert!(window.shows(DIFFERS) && gain(&mut window) == 1.0, "{name}, way {index}");
            take_in(&mut window);
            assert!(!window.shows(DIFFERS) && gain(&mut window) == 10.0, "{name}, way {index}");
        }
    }
}

#[test]
fn a_large_world_takes_new_rules_or_restarts_behind_the_frames() {
    let large = |act| world(act).replace("@founders(3)", "@founders(3) @capacity(100000)");
    let mut window = opened(&[("mine.wgsl", &large("me.a += 1.0;"))]);
    window.step_to(2);
    let wider = large("me.a += 3.0;").replace("@space(9, 9)", "@space(12, 9)");
    let edits = [(large("me.a += 2.0;"), "Changing the rules", 4.0), (wider, "Starting", 3.0)];
    for (edit, task, a_step_later) in edits {
        std::fs::write(window.path("mine.wgsl"), edit).unwrap();
        window.until(|window| window.shell().requests.task().is_some_and(|t| t.starts_with(task)));
        window.settle();
        assert!(window.shows("Reloaded") && !window.shows(DIFFERS));
        window.press(Key::Period);
        assert_eq!(window.simulation().field("a"), [a_step_later; 3]);
    }
}

#[test]
fn a_reload_after_a_rewind_keeps_the_future() {
    let mut window = opened(&[("mine.wgsl", &world("me.a += 1.0;"))]);
    window.step_to(5);
    save(&mut window, "mine.wgsl", &world("me.a += 2.0;"));
    window.step_to(9);
    let end = window.state();
    window.seek(2);
    assert!(window.shows(DIFFERS));
    save(&mut window, "mine.wgsl", &world("me.a += 3.0;"));
    assert_eq!(gain(&mut window), 3.0);
    window.command(Key::Z);
    window.command(Key::Z);
    assert!(window.state() == end && window.shows(DIFFERS));
}

#[test]
fn a_restart_after_an_edit_keeps_the_sliders_and_the_files_events() {
    let plan = "world = 'mine.wgsl'\n[[events]]\nstep = 1\nset = { gain = 5 }";
    let mut window = opened(&[("mine.wgsl", &world("me.a += params.gain;")), ("mine.toml", plan)]);
    window.set("gain", 3.0);
    save(&mut window, "mine.wgsl", &world("me.a += 2.0 * params.gain;"));
    window.press(Key::R);
    assert_eq!([gain(&mut window), gain(&mut window)], [6.0, 10.0]);
}

#[test]
fn a_faults_message_ends_with_its_run() {
    let mut window = opened(&[("mine.wgsl", &world("me.a = sqrt(me.a - params.gain);"))]);
    window.press(Key::Period);
    assert!(window.shows("NaN"));
    window.press(Key::R);
    assert!(!window.shows("NaN"));
}

/// What `teem run` makes of the saved run.
fn replayed(window: &mut Window, name: &str) -> (u64, u64) {
    window.shell().ask_for_path(Purpose::SaveScenario);
    window.answer(name, "Save");
    let scenario = Scenario::from_file(window.path(name)).unwrap();
    let (mut simulation, steps) =
        (Simulation::new(testing::gpu(), &scenario).unwrap(), scenario.run_steps.unwrap());
    simulation.step(steps).unwrap();
    (steps, simulation.state_hash().unwrap())
}

#[test]
fn a_fault_goes_back_a_step_and_the_mended_run_replays() {
    let sound = "me.a += 1.0; if step_number() % 40u == 0u { breed(1); }";
    for last_sound in [10, 200] {
        let mut window = opened(&[("mine.wgsl", &world(sound))]);
        window.shell().session.timeline.keyframe_interval = Duration::ZERO;
        window.autosave_every(Duration::from_nanos(1));
        window.step_to(10);
        let bad = format!("{sound} if step_number() > {last_sound}u {{ me.a = sqrt(-me.a); }}");
        save(&mut window, "mine.wgsl", &world(&bad));
        for _ in 0..2 {
            window.step_to(400);
            assert!(window.shows("NaN") && window.shows(&format!("back at step {last_sound},")));
            assert_eq!(window.state().0, last_sound);
        }
        let timeline = &window.shell().session.timeline;
        assert!(
            timeline.end == last_sound && timeline.keyframes.0.iter().all(|k| k.step <= last_sound)
        );
        assert_eq!(saved_steps(window.path("saves")).last(), Some(&last_sound));
        assert_eq!(replayed(&mut window, "before.toml"), window.state());

        save(&mut window, "mine.wgsl", &world(sound));
        window.step_to(260);
        let end = window.state();
        assert!(!window.shows("NaN") && replayed(&mut window, "played.toml") == end);
        window.seek(5);
        window.step_to(260);
        assert_eq!(window.state(), end);
    }
}

#[test]
fn a_fault_after_a_rewind_leaves_the_future_that_was_played() {
    let act = "if step_number() % 4u == 0u { breed(1); } link_to(random_agent());
        me.a = sqrt(f32(40 - globals.steps) - 30.0 * (params.gain - 1.0));";
    let text = world(act).replace("@founders(3)", "@founders(3) @links(2)")
        + "struct Globals { steps: i32 }
        fn update_globals(g: ptr<function, Globals>) { g.steps++; }";
    let mut window = opened(&[("mine.wgsl", &text)]);
    window.shell().session.timeline.keyframe_interval = Duration::ZERO;
    window.step_to(36);
    let end = window.state();
    window.seek(3);
    window.set("gain", 2.0);
    window.step_to(36);
    assert!(window.shows("NaN") && window.shows("back at step 11,"));
    assert_eq!(replayed(&mut window, "before.toml"), window.state());

    window.shell().apply(Command::Act(crate::app::command::Action::Undo));
    window.settle();
    window.step_to(36);
    assert_eq!(window.state(), end);
}

#[test]
fn a_window_that_closes_on_a_fault_saves_the_step_before() {
    let act = "me.a += 1.0; if me.a > 4.0 { me.a = sqrt(-me.a); }";
    let mut window = opened(&[("mine.wgsl", &world(act))]);
    window.autosave_every(Duration::MAX);
    window.simulation().step(9).unwrap_err();
    window.shell().close().wait().unwrap();
    assert_eq!(saved_steps(window.path("saves")), [4]);
}

#[test]
fn a_tool_that_makes_a_fault_is_taken_back() {
    let text = world("me.a += 1.0;").replace("0.0); }", "sqrt(params.gain)); }");
    let text = text.replace("@default(1)", "@default(1) @range(-1, 1)");
    let mut window = opened(&[("mine.wgsl", &text)]);
    window.step_to(3);
    window.set("gain", -1.0);
    let before = window.state();
    window.click("Creatures");
    window.stroke(&[[4.0, 4.0]]);
    assert!(window.shows("NaN") && window.state() == before);
}

#[test]
fn a_world_whose_room_has_grown_rewinds_and_takes_new_rules() {
    let doubling = "if step_number() % 16u == 0u && population() < 3000 { breed(1); }";
    let mut window = opened(&[("mine.wgsl", &world(doubling))]);
    window.shell().session.timeline.keyframe_interval = Duration::ZERO;
    window.shell().session.probe.look_for(1);
    let states = [20, 150, 200].map(|step| {
        window.step_to(step);
        window.state()
    });
    for visit in [1, 0, 2] {
        window.seek(states[visit].0);
        assert_eq!(window.state(), states[visit]);
    }
    assert!(window.shell().session.probe.selection.is_some());
    save(&mut window, "mine.wgsl", &world("me.a += 2.0;"));
    assert_eq!((gain(&mut window), window.shell().session.population), (2.0, 3072));
}
