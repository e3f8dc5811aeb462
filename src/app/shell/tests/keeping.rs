//! The shelf, the preferences and Export video.

use egui::Key;

use super::*;
use crate::app::editor::{DRAFTS, Document};
use crate::app::panels::Tab;
use crate::app::saving::Contents;
use crate::app::store::Store;
use crate::app::{pictures, preferences};
use crate::scenario::Scenario;
use crate::simulation::Viewfinder;

fn with_store(folder: &std::path::Path, cast: &str) -> Window {
    let mut window = Window::of(testing::start_from("primordial", STILL, cast), 1.0);
    window.shell().open_store(Store::open(Some(folder.to_owned())));
    window.settle();
    window
}

#[test]
fn a_kept_creature_and_the_preferences_are_there_in_the_next_window() {
    let folder = tempfile::tempdir().unwrap();
    let mut first = with_store(folder.path(), "x,y,speed,size\n100,300,0.75,10\n");
    first.click("Got it");
    first.shell().session.probe.look_for(0);
    first.settle();
    first.click("Shelf");
    first.click("Keep the selected creature");
    first.click("Remove");
    first.click("Put back");
    first.press(Key::B);
    first.shell().close().wait().unwrap();

    let mut second = with_store(folder.path(), "x,y,speed\n10,10,0.25\n");
    let Shell { panels, store, shelf, .. } = second.shell();
    assert!(!panels.shows_welcome && panels.tab == Some(Tab::Shelf));
    assert!(panels.preferences.side_points > preferences::Preferences::default().side_points);
    let portrait = pictures::decode(store.picture(&shelf.specimens[0].0).unwrap()).unwrap();
    let brightness = |at: usize| portrait.pixels()[at].intensity();
    assert!(brightness(84 * 168 + 70) > 2.0 * brightness(0));
    second.click("Drop in");
    let mut speeds = second.simulation().field("speed");
    speeds.sort_by(f64::total_cmp);
    assert_eq!(speeds, [0.25, 0.75]);
}

#[test]
fn what_the_window_of_a_release_kept_opens_whole() {
    let fixture = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fixtures/window-v3");
    let (kept, mut window) = (Store::open(Some(fixture.into())), Window::new("circles", "width=2"));
    let drafts = kept.records::<Document>(DRAFTS);
    assert!(drafts.len() == 1 && drafts[0].1.text.contains("// my edit"));
    assert_eq!(crate::app::library::recent(&kept).len(), 1);

    // The window takes no frame, so it writes nothing.
    window.shell().open_store(kept);
    let Shell { panels, store, shelf, .. } = window.shell();
    assert!(!panels.shows_welcome);
    let [(key, specimen)] = &shelf.specimens[..] else { panic!("{:?}", shelf.specimens) };
    let blueprint = Scenario::preset(&specimen.world).unwrap().blueprint().unwrap();
    assert!(crate::simulation::read_creature(&specimen.table, &blueprint).unwrap().len() > 5);
    assert!(pictures::decode(store.picture(key).unwrap()).is_some());
}

#[test]
fn a_graph_opens_large_until_escape() {
    let mut window = Window::new("circles", "width=2");
    window.click("Graphs");
    window.click("Enlarge Population");
    assert!(window.shows("Close"));
    window.press(Key::Escape);
    assert!(!window.shows("Close"));
}

#[test]
fn an_export_has_every_frame_of_the_chosen_stretch_and_branch() {
    let mut window = Window::new("vicsek", "count=20 width=8");
    window.shell().session.timeline.keyframe_interval = Duration::ZERO;
    window.shell().presentation.look.trails = false;
    window.step_to(130);
    window.step_to(143);
    window.set("noise", 2.0);
    window.step_to(150);
    let (size, viewpoint) = (UVec2::new(48, 32), window.shell().viewpoint());
    let mut viewfinder = Viewfinder::for_stills(window.simulation(), &viewpoint, size).unwrap();
    let mut last = Vec::new();
    viewfinder.take(window.simulation()).wait().unwrap().write_png(&mut last).unwrap();
    assert!(window.shell().session.timeline.keyframes.before(140).is_some());
    window.seek(135);
    window.set("noise", 0.0);
    window.step_to(137);

    window.harness.key_press_modifiers(egui::Modifiers::SHIFT, Key::V);
    window.settle();
    let request = window.shell().panels.dialogs.request.as_mut().unwrap();
    let Some(Contents::Video(clip)) = &mut request.contents else { panic!("no clip") };
    assert_eq!(clip.stretch, [0, 137]);
    (clip.chosen, clip.stretch, clip.size, clip.every) = (1, [140, 150], size, 2);
    window.answer("frames", "Export");
    window.until(|window| window.shows(": 6 frames"));
    assert!(std::fs::read(window.path("frames/frame-000006.png")).unwrap() == last);
    assert_eq!((files_in(window.path("frames")).len(), window.shell().session.step), (6, 137));
}
