//! No run is lost: autosaves, going back, and runs that fail to start.

use std::time::SystemTime;

use egui::Key;

use super::*;
use crate::app::autosave::{self, RunId};
use crate::app::shell::request::Request;
use crate::platform::Wait;
use crate::{GpuOptions, Snapshot};

#[test]
fn a_run_rotates_its_own_autosaves_and_no_others() {
    let folder = tempfile::tempdir().unwrap();
    let mut simulation = testing::start("circles", "width=2");
    let first = simulation.snapshot().unwrap();
    for _ in 0..20 {
        autosave::write(folder.path(), RunId::fresh(), &first).wait().unwrap();
    }
    let run = RunId::fresh();
    for _ in 0..5 {
        simulation.step(1).unwrap();
        autosave::write(folder.path(), run, &simulation.snapshot().unwrap()).wait().unwrap();
    }
    assert_eq!(saved_steps(folder.path().to_owned()), [&[0; 20][..], &[3, 4, 5]].concat());
}

#[test]
fn old_autosaves_expire_except_the_newest() {
    let folder = tempfile::tempdir().unwrap();
    let write = |name: &str, days: u64| {
        let file = std::fs::File::create(folder.path().join(name)).unwrap();
        file.set_modified(SystemTime::now() - Duration::from_secs(days * 24 * 3600)).unwrap();
    };
    let name = |days| format!("autosave-circles-seed1-step{days:012}.teem");
    (100..120).for_each(|days| write(&name(days), days));
    write("mine.teem", 200);
    let options = AutosaveOptions { folder: Some(folder.path().into()), every: Duration::MAX };
    let autosave = Autosave::new(options, Default::default());
    assert_eq!(autosave.latest, Some(folder.path().join(name(100))));
    let left: Vec<_> = (100..112).map(name).chain(["mine.teem".to_owned()]).collect();
    assert_eq!(files_in(folder.path().to_owned()), left);
}

#[test]
fn a_run_is_saved_when_it_is_left_even_if_only_a_tool_changed_it() {
    let mut window = Window::new("primordial", STILL);
    window.autosave_every(Duration::MAX);
    window.press(Key::R);
    assert!(!window.path("saves").exists(), "an untouched run is not worth a save");
    window.click("Step");
    window.press(Key::R);
    window.click("Food");
    window.stroke(&[[200.0, 200.0]]);
    window.shell().close().wait().unwrap();
    assert_eq!(saved_steps(window.path("saves")), [0, 1]);
}

#[test]
fn every_way_of_replacing_a_run_can_be_undone() {
    let mut window = Window::new("circles", "width=3");
    let (own, other) = (window.path("own.toml"), window.path("other.toml"));
    std::fs::write(&own, "preset = 'circles'\nwidth = 3").unwrap();
    std::fs::write(&other, "preset = 'circles'\nwidth = 2").unwrap();
    window.watch(&own);
    window.click("Step");
    let before = window.state();
    let ways: [&dyn Fn(&mut Window); 6] = [
        &|window| window.press(Key::R),
        &|window| window.press(Key::N),
        &|window| {
            window
                .shell()
                .requests
                .push(Request::Preset(testing::scenario("primordial", STILL).into(), None))
        },
        &|window| window.shell().open(other.clone(), false),
        &|window| {
            window.shell().draft.scenario.set("width", 4).unwrap();
            window.shell().requests.push(Request::Restart);
        },
        &|_| std::fs::write(&own, "preset = 'circles'\nwidth = 5 # edited").unwrap(),
    ];
    for (index, replace) in ways.into_iter().enumerate() {
        replace(&mut window);
        window.until(|window| window.shows("goes back to circles, seed 1"));
        assert_eq!(window.shell().session.step, 0, "way {index}");
        window.command(Key::Z);
        assert_eq!(window.state(), before, "way {index}");
        assert_eq!(window.shell().files.watched.as_ref().unwrap().path, own, "way {index}");
        assert_eq!(window.shell().session.simulation.history().samples[0].step, 0, "way {index}");
    }
}

#[test]
fn a_burst_of_restarts_does_not_push_out_a_long_run() {
    let mut window = Window::new("circles", "width=2");
    window.shell().session.playback.until = 60;
    window.settle();
    let long = window.state();
    for _ in 0..12 {
        window.press(Key::R);
        window.click("Step");
    }
    window.click("World");
    window.click("Earlier runs");
    window.harness.run_steps(2);
    window.click("circles, seed 1, at 0:01");
    assert_eq!(window.state(), long);
}

#[test]
fn going_back_again_goes_further_back() {
    let mut window = Window::new("circles", "width=2");
    for steps in 1..=3 {
        window.press(Key::R);
        window.shell().session.playback.until = steps;
        window.settle();
    }
    for step in [2, 1, 3] {
        window.command(Key::Z);
        assert_eq!(window.shell().session.step, step);
    }
}

#[test]
fn a_new_run_that_takes_the_gpu_with_it_gives_way_to_the_old_one() {
    let source = Source::Fresh(testing::scenario("circles", "width=3"));
    let doomed = Gpu::new(&GpuOptions::default()).unwrap();
    let mut window = Window::open(&doomed, &source, tempfile::tempdir().unwrap(), 0.5);
    window.click("Step");
    let before = window.state();
    window.press(Key::N);

    let fault = doomed.give_up("the new world is at fault");
    let handover = window.shell().hand_over();
    let mut window =
        Window::open(testing::gpu(), &handover.fallback_source().unwrap(), window.folder, 0.5);
    window.shell().take_over(handover, &fault);
    window.settle();
    assert!(
        window.shows("the new world is at fault") && !window.shell().panels.dialogs.is_asking()
    );
    assert_eq!(window.state(), before);
}

#[test]
fn after_the_gpu_is_lost_the_last_autosave_is_offered() {
    let source = Source::Fresh(testing::scenario("circles", "width=3"));
    let doomed = Gpu::new(&GpuOptions::default()).unwrap();
    let mut window = Window::open(&doomed, &source, tempfile::tempdir().unwrap(), 0.5);
    window.autosave_every(Duration::from_nanos(1));
    window.click("Step");
    window.until(|window| window.shell().files.autosave.latest.is_some());
    let hash = window.simulation().state_hash().unwrap();

    doomed.device.destroy();
    window.shell().pace.paused = false;
    let fault =
        std::iter::repeat_with(|| window.shell().advance().wait()).find_map(Result::err).unwrap();
    let handover = window.shell().hand_over();
    let mut window = Window::open(testing::gpu(), &source, window.folder, 0.5);
    window.shell().take_over(handover, &fault);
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
    autosave::write(&folder.path().join("saves"), RunId::fresh(), &large).wait().unwrap();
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
