//! The wall of variations.

use egui::Key;
use serde_json::Value;

use super::*;
use crate::scenario::Scenario;
use crate::simulation::Viewfinder;

/// Waits for a wall that has just been asked for, and keeps it at step 0.
fn hold(window: &mut Window) {
    window.harness.run_steps(2);
    window.shell().explore.pace.paused = true;
    window.settle();
}

fn press(window: &mut Window, key: Key) {
    window.harness.key_press(key);
    hold(window);
}

fn click(window: &mut Window, label: &str) {
    window.harness.get_by_label(label).click_accesskit();
    hold(window);
}

fn exploring() -> Window {
    let mut window = Window::new("slime", "count=300 width=48 height=27");
    window.step_to(2);
    press(&mut window, Key::X);
    window
}

fn wall(window: &mut Window) -> Vec<Vec<Value>> {
    window.shell().explore.tiles.iter().map(|tile| tile.scenario.values.clone()).collect()
}

fn parent(window: &mut Window) -> Vec<Value> {
    window.shell().explore.trail().last().unwrap().parent.values.clone()
}

#[test]
fn a_variation_becomes_the_parent_and_back_gives_the_same_nine() {
    let mut window = exploring();
    let first = wall(&mut window);
    assert!(first.len() == 9 && (1..9).all(|place| !first[..place].contains(&first[place])));
    click(&mut window, "Variation 3");
    assert_eq!(parent(&mut window), first[2]);
    let second = wall(&mut window);
    press(&mut window, Key::ArrowRight);
    press(&mut window, Key::Enter);
    assert_eq!(parent(&mut window), second[5]);
    press(&mut window, Key::Backspace);
    click(&mut window, "Back");
    assert_eq!(wall(&mut window), first);
    press(&mut window, Key::Comma);
    assert!(wall(&mut window) != first && window.shell().explore.trail().len() == 1);

    // The window's own run has waited, and the wall does too.
    let nearer = wall(&mut window);
    press(&mut window, Key::Escape);
    assert_eq!((window.state().0, wall(&mut window).len()), (2, 0));
    press(&mut window, Key::X);
    assert_eq!(wall(&mut window), nearer);
    window.harness.get_by_label("Open 7").click_accesskit();
    window.until(|window| window.shell().scenario().values == nearer[6]);
    assert_eq!(window.shell().earlier.runs[0].snapshot.step, 2);
}

#[test]
fn a_starred_variation_gives_the_same_picture_by_itself() {
    let mut window = exploring();
    window.shell().explore.goal = 40;
    window.harness.hover_at(egui::pos2(150.0, 130.0));
    window.harness.event(egui::Event::Zoom(1.5));
    window.settle();
    window.frame();
    click(&mut window, "Star 4");
    let tile = &window.harness.state().explore.tiles[3];
    let (name, shown) = (format!("slime-{}.toml", tile.name.to_lowercase()), tile.picture());
    assert!(window.shows(&format!("{name} --screenshot")));

    let kept = Scenario::from_file(window.path(&name)).unwrap();
    assert_eq!(kept.run_steps, Some(40));
    let mut alone = Simulation::new(testing::gpu(), &kept).unwrap();
    alone.step(40).unwrap();
    let size = UVec2::new(shown.width, shown.height);
    let mut viewfinder = Viewfinder::for_stills(&alone, &kept.view, size).unwrap();
    let again = viewfinder.take(&mut alone).wait().unwrap();
    let worst = shown.rgba.iter().zip(&again.rgba).map(|(a, b)| a.abs_diff(*b)).max();
    assert!(worst <= Some(2) && shown.rgba.chunks(4).any(|pixel| pixel[0] > 100), "{worst:?}");
}
