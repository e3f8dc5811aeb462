//! The Lab tab, driven as a user would.

use std::time::Duration;

use egui_kittest::Harness;
use egui_kittest::kittest::Queryable;

use super::{Change, Command, Shell, Source};
use crate::app::AutosaveOptions;
use crate::app::lab::START_FILE;
use crate::app::panels::Tab;
use crate::app::playback::SPEEDS;
use crate::app::shell::request::Request;
use crate::platform::Wait;
use crate::simulation::{Simulation, Snapshot};
use crate::testing;

const PROTOCOL: &str = "hypothesis = 'Less food.'\nwarmup_seconds = 9\nduration_seconds = 0.2\n\
                        replicates = 2\nmetrics = ['food']\n[changes]\nfood.spawn_rate = 0";

fn open(preset: &str) -> Harness<'static, Shell> {
    let source = Source::Fresh(testing::scenario(preset, "population=50"));
    let autosave = AutosaveOptions { folder: None, every: Duration::ZERO };
    let format = wgpu::TextureFormat::Rgba8Unorm;
    let mut shell = Shell::new(testing::gpu(), format, &source, autosave).wait().unwrap();
    (shell.pace.paused, shell.pace.speed) = (true, SPEEDS.len() - 1);
    shell.lab.talk.settings.endpoint.clear();
    (shell.panels.tab, shell.panels.shows_welcome) = (Some(Tab::Lab), false);
    let builder = Harness::builder().with_size([900.0, 1500.0]);
    builder.build_ui_state(|ui, shell: &mut Shell| shell.interface(ui), shell)
}

fn click(tab: &mut Harness<'_, Shell>, label: &str) {
    tab.run_steps(2);
    tab.get_by_label(label).click();
    tab.run_steps(2);
}

#[track_caller]
fn wait_for(tab: &mut Harness<'_, Shell>, is_done: impl Fn(&Shell) -> bool) {
    for _ in 0..20_000 {
        tab.state_mut().advance().wait().unwrap();
        if is_done(tab.state()) {
            return tab.run_steps(2);
        }
        std::thread::sleep(Duration::from_millis(5));
    }
    panic!("it never came");
}

fn hash(tab: &mut Harness<'_, Shell>) -> u64 {
    tab.state_mut().session.simulation.state_hash().unwrap()
}

#[test]
fn an_experiment_ends_on_its_step_and_can_be_saved_and_undone() {
    let (mut tab, folder) = (open("primordial"), tempfile::tempdir().unwrap());
    let (before, values) = (hash(&mut tab), tab.state().scenario().values.clone());
    (tab.state_mut().lab.text, tab.state_mut().files.folder) =
        (PROTOCOL.into(), folder.path().into());
    click(&mut tab, "Run");
    wait_for(&mut tab, |shell| shell.lab.trial.is_some());
    tab.get_by_label("0.2 s left");
    assert_ne!(tab.state().scenario().values, values);

    wait_for(&mut tab, |shell| shell.lab.trial.as_ref().is_some_and(|t| t.result.is_some()));
    assert!(tab.state().pace.paused && tab.state().session.step == 12);
    tab.get_by_label("food: lower");
    click(&mut tab, "Save results");
    tab.state_mut().files.finish().wait().unwrap();
    // What the user watched is the first treatment.
    let saved = folder.path().join("teem-primordial-0-experiment");
    let ends = std::fs::read_to_string(saved.join("end.csv")).unwrap();
    assert!(ends.contains(&format!("treatment,1,1,{:016x}", hash(&mut tab))), "{ends}");
    // And beside it, the first control.
    wait_for(&mut tab, |shell| !shell.is_busy());
    let control = tab.state_mut().comparison.as_mut().unwrap().other.as_mut().unwrap();
    let control = control.simulation.state_hash().unwrap();
    assert!(ends.contains(&format!("control,1,1,{control:016x}")), "{ends}");
    tab.get_by_label("A (control)");
    tab.get_by_label("Means over the pairs, with 95% intervals");
    let start = Snapshot::load(saved.join(START_FILE)).unwrap();
    assert_eq!(Simulation::restore(testing::gpu(), &start).unwrap().state_hash().unwrap(), before);

    click(&mut tab, "Put the world back");
    wait_for(&mut tab, |shell| shell.session.step == 0);
    assert_eq!((hash(&mut tab), &tab.state().scenario().values), (before, &values));
}

#[test]
fn a_bad_protocol_changes_nothing_and_a_restart_ends_a_countdown() {
    let mut tab = open("circles");
    tab.state_mut().lab.text = PROTOCOL.into();
    click(&mut tab, "Run");
    wait_for(&mut tab, |shell| shell.lab.problem.is_some());
    tab.get_by_label_contains("unknown metric 'food'");
    assert!(tab.state().lab.trial.is_none() && tab.state().pace.paused);

    tab.state_mut().lab.text =
        "hypothesis = 'h'\nduration_seconds = 999\nreplicates = 2\nmetrics = ['population']".into();
    click(&mut tab, "Run");
    wait_for(&mut tab, |shell| shell.lab.trial.is_some());
    tab.state_mut().requests.push(Request::Restart);
    wait_for(&mut tab, |shell| shell.lab.trial.is_none());
}

#[test]
fn an_example_keeps_its_meaning_in_a_changed_world_and_shows_both_values() {
    let mut tab = open("primordial");
    tab.state_mut()
        .apply(Command::Change(Change::Set(vec![("food.spawn_rate".into(), 400.0.into())])));
    wait_for(&mut tab, |shell| !shell.is_busy());
    assert!(tab.state().lab.text.contains("half as many"));
    tab.get_by_label("food.spawn_rate: from 400 to 200");
    tab.state_mut().lab.text = PROTOCOL.into();
    tab.run_steps(2);
    tab.get_by_label("food.spawn_rate: from 400 to 0");
}

#[cfg(feature = "assistant")]
#[test]
fn a_design_waits_for_the_user_and_its_results_go_back_to_the_model() {
    use crate::lab::assistant::mock::{Mock, chat};

    let design = r#"{"hypothesis": "It moves.", "changes": {"strength": 0.5},
        "duration_seconds": 1, "replicates": 2, "metrics": ["population"]}"#;
    let mock = Mock::new(vec![chat(design, "stop"), chat("It did not.", "stop"), String::new()]);
    let mut tab = open("circles");
    tab.state_mut().lab.talk.question = "Why?".into();
    click(&mut tab, "Ask");
    tab.get_by_label_contains("nothing was sent");

    let settings = &mut tab.state_mut().lab.talk.settings;
    (settings.endpoint, settings.model) = (mock.address.clone(), "mock".into());
    settings.api.clear();
    click(&mut tab, "Design an experiment");
    wait_for(&mut tab, |shell| shell.lab.talk.call.is_none());
    assert!(tab.state().lab.text.contains("strength = 0.5") && tab.state().lab.trial.is_none());
    click(&mut tab, "Run");
    wait_for(&mut tab, |shell| shell.lab.talk.exchanges.len() == 2);
    tab.get_by_label("It did not.");
    let outcome = tab.state().lab.trial.as_ref().unwrap().outcome().unwrap();
    assert_eq!(outcome.analysis.as_ref().unwrap().text, "It did not.");

    click(&mut tab, "Analyse");
    click(&mut tab, "Cancel");
    tab.get_by_label("Ask");
}
