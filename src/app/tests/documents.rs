//! Scenario files, snapshots, autosaves and exports.

use egui::{Key, Modifiers};

use super::*;
use crate::app::autosave::{self, Autosave};
use crate::app::documents::Purpose;
use crate::{GpuOptions, Snapshot};

fn answer(window: &mut Window, name: &str, button: &str) {
    window.shell().panels.request.as_mut().unwrap().text = String::new();
    window.harness.run_steps(2);
    window.harness.event(egui::Event::Text(window.path(name).display().to_string()));
    window.harness.run_steps(2);
    window.click(button);
}

fn files_in(folder: PathBuf) -> Vec<String> {
    let name = |entry: std::fs::DirEntry| entry.file_name().into_string().unwrap();
    let mut names: Vec<_> = std::fs::read_dir(folder).unwrap().flatten().map(name).collect();
    names.sort();
    names
}

#[test]
fn a_snapshot_is_saved_and_opened_again() {
    let mut window = Window::new("primordial", STILL);
    window.click("Step");
    let hash = window.simulation().state_hash().unwrap();
    window.harness.key_press_modifiers(Modifiers::COMMAND, Key::S);
    window.settle();
    answer(&mut window, "mine.teem", "Save");
    window.press(Key::N);
    assert_ne!(window.simulation().state_hash().unwrap(), hash);

    window.shell().ask_for_path(Purpose::Open);
    answer(&mut window, "mine.teem", "Open file");
    assert_eq!((window.shell().session.step, window.simulation().state_hash().unwrap()), (1, hash));

    window.shell().ask_for_path(Purpose::ExportGraphs);
    answer(&mut window, "graphs.csv", "Export");
    let exported = std::fs::read_to_string(window.path("graphs.csv")).unwrap();
    assert!(exported.starts_with("step,population,") && exported.contains("\n1,"), "{exported}");
}

#[test]
fn an_edited_file_reloads_and_a_broken_one_keeps_the_run() {
    let mut window = Window::new("circles", "width=3");
    window.shell().ask_for_path(Purpose::SaveScenario);
    answer(&mut window, "mine.toml", "Save");
    window.click("Step");
    let path = window.path("mine.toml");
    let edit = |text: &str| std::fs::write(&path, format!("preset = 'circles'\n{text}")).unwrap();

    edit("width = 3\nradius = oops");
    window.until(|window| window.shows("line 3"));
    edit("width = 3\nradius = 1.5");
    window.until(|window| window.simulation().scenario.nested_values()["radius"] == 1.5);
    assert!(window.shell().session.step == 1 && !window.shows("line 3"));
    edit("width = 4");
    window.until(|window| window.shows("64 alive"));
    assert_eq!((window.shell().session.step, window.simulation().seed()), (0, 1));
}

#[test]
fn autosaves_rotate_and_spare_other_runs() {
    let folder = tempfile::tempdir().unwrap();
    let mut other = testing::start("circles", "width=2 seed=7");
    autosave::write(folder.path(), &other.snapshot().unwrap()).unwrap();
    let mut simulation = testing::start("circles", "width=2");
    for _ in 0..5 {
        simulation.step(1).unwrap();
        autosave::write(folder.path(), &simulation.snapshot().unwrap()).unwrap();
    }
    let name = |(seed, step)| format!("autosave-circles-seed{seed}-step{step:012}.teem");
    assert_eq!(files_in(folder.path().to_owned()), [(1, 3), (1, 4), (1, 5), (7, 0)].map(name));
}

#[test]
fn after_the_gpu_is_lost_the_last_autosave_is_offered() {
    let source = Source::Fresh(testing::scenario("circles", "width=3"));
    let doomed = Gpu::new(&GpuOptions::default()).unwrap();
    let mut window = Window::open(&doomed, &source, tempfile::tempdir().unwrap(), 0.5);
    let options =
        AutosaveOptions { folder: Some(window.path("saves")), every: Duration::from_nanos(1) };
    window.shell().autosave = Autosave::new(options, 0);
    window.click("Step");
    window.until(|window| window.shell().autosave.latest.is_some());
    let hash = window.simulation().state_hash().unwrap();

    doomed.device.destroy();
    window.shell().pace.paused = false;
    let fault = std::iter::repeat_with(|| window.shell().advance()).find_map(Result::err).unwrap();
    let mut window = Window::open(testing::gpu(), &source, window.folder, 0.5);
    window.shell().offer_recovery(&fault);
    window.settle();
    window.harness.get_by_label("Go on from the last autosave").click_accesskit();
    window.harness.step();
    window.shell().pace.paused = true;
    window.settle();
    assert_eq!((window.shell().session.step, window.simulation().state_hash().unwrap()), (1, hash));
}

#[test]
fn an_autosave_that_does_not_fit_is_refused_and_kept() {
    let folder = tempfile::tempdir().unwrap();
    let large = testing::start("circles", "population=50k").snapshot().unwrap();
    autosave::write(&folder.path().join("saves"), &large).unwrap();
    let mut small = testing::gpu().clone();
    small.room.total = 1 << 20;
    let source = Source::Fresh(testing::scenario("circles", "width=3"));
    let mut window = Window::open(&small, &source, folder, 0.5);
    window.click("World");
    window.click("Go on from the last autosave");
    assert!(window.shows("does not fit") && window.shows("27 alive"));
    let kept = window.path("saves/kept");
    Snapshot::load(kept.join(&files_in(kept.clone())[0])).unwrap();
}
