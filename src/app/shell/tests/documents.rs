//! Scenario files, snapshots and exports.

use egui::Key;

use super::*;
use crate::Snapshot;
use crate::app::saving::Purpose;
use crate::platform::Wait;

#[test]
fn a_snapshot_is_saved_and_opened_again() {
    let mut window = Window::new("primordial", STILL);
    window.click("Step");
    let hash = window.simulation().state_hash().unwrap();
    window.command(Key::S);
    window.answer("mine.teem", "Save");
    window.press(Key::N);
    assert_ne!(window.simulation().state_hash().unwrap(), hash);

    window.shell().ask_for_path(Purpose::Open);
    window.answer("mine.teem", "Open file");
    assert_eq!((window.shell().session.step, window.simulation().state_hash().unwrap()), (1, hash));

    window.shell().ask_for_path(Purpose::ExportGraphs);
    window.answer("graphs.csv", "Export");
    let exported = std::fs::read_to_string(window.path("graphs.csv")).unwrap();
    assert!(exported.starts_with("step,population,") && exported.contains("\n1,"), "{exported}");
}

#[test]
fn an_edited_file_reloads_and_a_broken_one_keeps_the_run() {
    let mut window = Window::new("circles", "width=3");
    window.shell().ask_for_path(Purpose::SaveScenario);
    window.answer("mine.toml", "Save");
    window.click("Step");
    let path = window.path("mine.toml");
    let edit = |text: &str| std::fs::write(&path, format!("preset = 'circles'\n{text}")).unwrap();

    edit("width = 3\nradius = oops");
    window.until(|window| window.shows("line 3"));
    edit("width = 3\nradius = 1.5");
    window.until(|window| window.simulation().scenario().nested_values()["radius"] == 1.5);
    assert!(window.shell().session.step == 1 && !window.shows("line 3"));
    edit("width = 4");
    window.until(|window| window.shows("64 alive"));
    assert_eq!((window.shell().session.step, window.simulation().seed()), (0, 1));
}

#[test]
fn a_save_holds_the_moment_at_which_it_was_asked_for() {
    let mut window = Window::new("primordial", STILL);
    let mut save_later = |purpose| {
        window.shell().pace.paused = false;
        window.until(|window| window.shell().session.step > 0);
        window.shell().ask_for_path(purpose);
        let path = PathBuf::from(&window.shell().panels.dialogs.request.as_ref().unwrap().text);
        let later = window.simulation().steps_begun() + 40;
        window.until(|window| window.shell().session.step > later);
        window.shell().pace.paused = true;
        window.shell().use_path(path.clone());
        window.settle();
        let stem = path.file_stem().unwrap().to_str().unwrap();
        (stem.rsplit('-').next().unwrap().parse::<u64>().unwrap(), path.clone())
    };
    let (named, path) = save_later(Purpose::SaveSnapshot);
    assert_eq!(Snapshot::load(path).unwrap().step, named);
    let (named, path) = save_later(Purpose::ExportGraphs);
    let table = std::fs::read_to_string(path).unwrap();
    assert!(table.lines().last().unwrap().starts_with(&format!("{named},")), "{table}");
}

#[test]
fn no_save_destroys_a_file_of_another_kind() {
    let mut window = Window::new("circles", "width=2");
    let text = "preset = 'circles'\nwidth = 2";
    for name in ["open", "other.toml", "run.teem"] {
        std::fs::write(window.path(name), text).unwrap();
    }
    std::fs::hard_link(window.path("open"), window.path("link.csv")).unwrap();
    let open = window.path("open");
    window.watch(&open);
    for (purpose, name, why) in [
        (Purpose::SaveSnapshot, "open", "is the open scenario file"),
        (Purpose::ExportGraphs, "link.csv", "is the open scenario file"),
        (Purpose::SaveSnapshot, "other.toml", "is a scenario file"),
        (Purpose::ExportGraphs, "run.teem", "is a snapshot"),
        (Purpose::SaveScenario, "run.teem", "is a name for a snapshot"),
    ] {
        window.shell().ask_for_path(purpose);
        window.answer(name, "Replace");
        assert!(
            window.shows(why) && window.shell().panels.dialogs.is_asking(),
            "{purpose:?} to {name}"
        );
        assert_eq!(std::fs::read_to_string(window.path(name)).unwrap(), text);
    }
}

#[test]
fn a_video_of_a_paused_world_has_its_picture() {
    let mut window = Window::new("circles", "width=2");
    window.harness.key_press(Key::V);
    window.frame();
    window.shell().close().wait().unwrap();
    let video = std::fs::metadata(window.path("teem-circles-0.mp4")).unwrap();
    assert!(video.len() > 1000, "{} bytes hold no frame", video.len());
}

#[test]
fn an_edited_world_file_goes_into_the_running_world_and_a_broken_one_leaves_it_running() {
    let mut window = Window::new("circles", "width=2");
    let path = window.path("mine.wgsl");
    let edit = |fields: &str, act: &str| {
        let text = format!(
            "//! @space(9, 9) @founders(30)
            struct Params {{
                /// @default(1)
                gain: f32,
            }}
            struct Agent {{ position: vec2f, {fields} }}
            fn found() -> Agent {{ var me: Agent; me.position = random_position(); return me; }}
            fn act(me: ptr<function, Agent>) {{ {act} }}"
        );
        std::fs::write(&path, text).unwrap();
    };
    edit("a: f32", "me.a += params.gain;");
    window.shell().open(path.clone(), false);
    window.until(|window| window.shows("30 alive"));
    window.set("gain", 5.0);
    window.click("Step");
    let places = window.simulation().field("x");

    edit("a: f32", "me.b += 1.0;");
    window.until(|window| window.shows("mine.wgsl:8:"));
    window.click("Step");
    edit("b: f32, a: f32", "me.b = me.a + params.gain;");
    window.until(|window| window.shows("Reloaded"));
    assert!(!window.shows("mine.wgsl:8:") && !window.shows("needed a restart"));
    window.click("Step");
    assert_eq!((window.shell().session.step, window.simulation().field("x")), (3, places));
    assert_eq!(window.simulation().field("b"), [15.0; 30]);

    edit("b: f32, a: f32", "me.a *= 1e38;");
    window.until(|window| window.simulation().scenario().to_whole_toml().contains("1e38"));
    window.shell().pace.paused = false;
    window.until(|window| window.shows("makes `a` NaN or infinite"));
    assert!(window.shell().pace.paused);
}
