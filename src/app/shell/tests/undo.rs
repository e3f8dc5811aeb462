//! Neither an undo nor a change after a rewind loses what was played.

use egui::{Key, Modifiers};

use super::*;
use crate::Snapshot;
use crate::platform::Wait;

const SMALL: &str = "world.width=400 world.height=400 founders.count=40";

/// Painted at step 8, and played to 72.
fn painted() -> (Window, (u64, u64)) {
    let mut window = Window::new("primordial", SMALL);
    window.autosave_every(Duration::MAX);
    window.step_to(8);
    window.click("Food");
    window.stroke(&[[200.0, 200.0]]);
    window.step_to(72);
    let end = window.state();
    (window, end)
}

fn autosaved_states(window: &Window) -> Vec<(u64, u64)> {
    let state = |name: &String| {
        let snapshot = Snapshot::load(window.path("saves").join(name)).unwrap();
        let mut restored = Simulation::restore(testing::gpu(), &snapshot).unwrap();
        (snapshot.step, restored.state_hash().unwrap())
    };
    files_in(window.path("saves")).iter().map(state).collect()
}

#[test]
fn an_undo_keeps_and_autosaves_what_came_after_and_both_keys_redo() {
    let (mut window, end) = painted();
    for (modifiers, key) in
        [(Modifiers::COMMAND | Modifiers::SHIFT, Key::Z), (Modifiers::COMMAND, Key::Y)]
    {
        window.command(Key::Z);
        assert_eq!((window.state().0, window.shell().earlier.runs.len()), (8, 1));
        assert_eq!(autosaved_states(&window), [end]);
        window.command(Key::Z);
        assert!(window.shows("nothing to undo") && window.state().0 == 8);
        window.harness.key_press_modifiers(modifiers, key);
        window.settle();
        assert_eq!((window.state(), window.shell().earlier.runs.len()), (end, 0));
    }
    window.command(Key::Y);
    assert!(window.shows("nothing to redo") && window.state() == end);
}

#[test]
fn a_chain_of_undos_is_redone_even_when_its_runs_are_no_longer_held() {
    let mut window = Window::new("primordial", SMALL);
    window.step_to(3);
    let first_run = window.state();
    window.press(Key::N);
    let mut states = vec![window.state()];
    for turn in 1..=3u32 {
        window.set("drives.hunt", 0.1 * f64::from(turn));
        window.step_to(5 * u64::from(turn));
        states.push(window.state());
    }
    let undo = |window: &mut Window, times| (0..times).for_each(|_| window.command(Key::Z));
    undo(&mut window, 4);
    assert_eq!(window.state(), first_run);
    for state in &states {
        window.command(Key::Y);
        assert_eq!(window.state(), *state);
    }

    undo(&mut window, 1);
    window.step_to(20);
    let detour = window.state();
    window.shell().earlier.runs.clear();
    window.command(Key::Y);
    assert_eq!(window.state(), states[3]);
    let kept = window.shell().earlier.runs[0].id;
    window.shell().apply(Command::GoBack(kept));
    window.settle();
    assert_eq!(window.state(), detour);
}

#[test]
fn a_change_after_a_rewind_keeps_the_future_as_a_run_of_its_own() {
    let ways: [&dyn Fn(&mut Window); 3] = [
        &|window| window.stroke(&[[100.0, 100.0]]),
        &|window| window.set("drives.hunt", 0.0),
        &|window| window.press(Key::R),
    ];
    for (index, change) in ways.into_iter().enumerate() {
        let (mut window, end) = painted();
        window.seek(4);
        window.step_to(6);
        change(&mut window);
        // The new run's saves must not rotate the old one's out.
        for step in 7..12 {
            window.step_to(step);
            window.shell().autosave_now().wait().unwrap();
            window.settle();
        }
        assert!(autosaved_states(&window).contains(&end), "way {index}");
        let kept = window.shell().earlier.runs[0].id;
        window.shell().apply(Command::GoBack(kept));
        window.settle();
        assert_eq!(window.state(), end, "way {index}");
        window.seek(4);
        window.step_to(72);
        assert_eq!(window.state(), end, "way {index}");
    }
}

#[test]
fn a_window_that_closes_after_a_rewind_saves_the_end_and_the_moment() {
    let (mut window, end) = painted();
    window.seek(30);
    let moment = window.state();
    window.shell().close().wait().unwrap();
    let mut states = autosaved_states(&window);
    states.sort();
    assert_eq!(states, [moment, end]);
    assert_eq!(window.shell().files.autosave.saved_runs().len(), 2);
}

#[test]
fn a_large_world_is_read_back_behind_the_frames_before_a_rewind() {
    let mut window = Window::new("primordial", "world.capacity=100k founders.count=50");
    window.step_to(3);
    window.shell().apply(Command::Seek(1));
    window.until(|window| window.shell().requests.in_hand.is_some());
    assert_eq!(window.shell().destination(), 1);
    window.settle();
    window.set("drives.hunt", 0.0);
    assert_eq!((window.state().0, window.shell().earlier.runs[0].snapshot.step), (1, 3));
}
