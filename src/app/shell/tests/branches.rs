//! A change after a rewind makes a branch, and two branches play side by side.

use egui::Key;

use super::*;
use crate::app::panels::Tab;

const SMALL: &str = "world.width=400 world.height=400 founders.count=40";

/// Branch A is played to step 90. B parts from it at 30, and is at 60. Gives A's states at 60 and 90.
fn forked() -> (Window, [(u64, u64); 2]) {
    let mut window = Window::new("primordial", SMALL);
    window.autosave_every(Duration::MAX);
    let states = [60, 90].map(|step| {
        window.step_to(step);
        window.state()
    });
    window.seek(30);
    window.set("drives.hunt", 0.0);
    window.step_to(60);
    (window, states)
}

/// Compares without letting the world run on.
fn compare(window: &mut Window, ask: impl FnOnce(&mut Harness<'static, Shell>)) {
    ask(&mut window.harness);
    window.harness.run_steps(2);
    assert!(!std::mem::replace(&mut window.shell().pace.paused, true));
    window.settle();
}

fn other_state(window: &mut Window) -> (u64, u64) {
    let other = window.shell().comparison.as_mut().unwrap().other.as_mut().unwrap();
    assert_eq!(other.drawn_step(), Some(other.step));
    (other.step, other.simulation.state_hash().unwrap())
}

#[test]
fn two_branches_keep_one_clock_and_one_camera_and_each_replays_exactly() {
    let (mut window, [at_60, at_90]) = forked();
    let own = window.state();
    assert_ne!(own, at_60);
    assert_eq!(saved_steps(window.path("saves")), [90]);
    let whole = window.shell().panels.picture.1;

    compare(&mut window, |harness| harness.get_by_label("Compare with A").click_accesskit());
    assert_eq!((window.state().0, other_state(&mut window).0), (30, 30));
    assert!(window.shows("drives.hunt = 0.0 at 0:01") && window.shows("no change"));
    assert!(window.shell().panels.picture.1.x < whole.x / 2);
    window.step_to(90);
    assert_eq!(other_state(&mut window), at_90);
    window.seek(60);
    assert_eq!((window.state(), other_state(&mut window)), (own, at_60));

    let before = window.shell().session.camera;
    window.harness.hover_at(egui::pos2(500.0, 250.0));
    window.harness.event(egui::Event::Zoom(2.0));
    window.settle();
    let Shell { session, comparison, .. } = window.shell();
    let other = comparison.as_ref().unwrap().other.as_ref().unwrap();
    assert!(session.camera != before && other.camera == session.camera);

    window.shell().panels.tab = Some(Tab::Graphs);
    window.settle();
    assert!(window.shows("| a change"));
    window.shell().panels.tab = None;
    window.click("Swap");
    assert_eq!((window.state(), other_state(&mut window)), (at_60, own));
    assert_eq!(saved_steps(window.path("saves")), [90, 90]);
    window.press(Key::Escape);
    assert_eq!(window.shell().panels.picture.1, whole);
}

#[test]
fn any_branch_can_be_gone_on_in_and_all_come_back_with_their_run() {
    let (mut window, [_, at_90]) = forked();
    let second = window.state();
    window.seek(10);
    window.set("drives.flee", 0.0);
    window.step_to(70);
    let lanes = |window: &mut Window| {
        let branches = &window.shell().branches;
        (branches.present, Vec::from_iter(branches.lanes.iter().map(|it| (it.number, it.span))))
    };
    assert_eq!(lanes(&mut window), (2, vec![(1, [10, 60]), (0, [10, 90])]));
    for expected in [1, 0] {
        compare(&mut window, |harness| harness.key_press(Key::I));
        assert_eq!(window.shell().comparison.as_ref().map(|it| it.number), Some(expected));
    }
    window.press(Key::I);
    assert!(window.shell().comparison.is_none());

    window.seek(70);
    window.click("Switch to B");
    assert_eq!(window.state(), second);
    window.click("Switch to A");
    window.step_to(90);
    assert_eq!(window.state(), at_90);
    let before = lanes(&mut window);
    window.press(Key::N);
    assert_eq!(lanes(&mut window), (0, Vec::new()));
    window.command(Key::Z);
    assert_eq!((window.state(), lanes(&mut window)), (at_90, before));
}
