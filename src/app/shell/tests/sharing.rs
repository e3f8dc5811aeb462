//! Links, in and out.

use egui::Key;

use super::*;
use crate::app::editor::{DRAFTS, Document, Order};
use crate::scenario::{RunLink, Scenario};

fn paste(window: &mut Window, link: &str) {
    window.harness.event(egui::Event::Paste(link.to_owned()));
    window.harness.step();
}

#[test]
fn a_pasted_link_repeats_the_shared_run_and_a_distant_step_can_be_given_up() {
    let mut window = Window::new("primordial", STILL);
    window.step_to(3);
    window.set("motion.speed", 30.0);
    window.step_to(65);
    window.press(Key::PageUp);
    let state = window.state();
    window.press(Key::L);
    let link = window.shell().panels.dialogs.share.as_ref().unwrap().link().unwrap();
    assert!(state.0 == 5 && window.shows(&format!("{:016x}", state.1)));
    window.press(Key::Escape);
    window.press(Key::N);
    paste(&mut window, &link);
    window.settle();
    assert_eq!(window.state(), state);

    paste(&mut window, &link.replace("step=5", "step=1e12"));
    window.until(|window| window.shell().session.run_ahead().is_some());
    window.harness.key_press(Key::Space);
    window.frame();
    window.press(Key::Space);
    assert!(window.shell().pace.paused && window.shell().session.run_ahead().is_none());

    let before = window.state();
    paste(&mut window, &link[..30]);
    window.settle();
    assert!(window.shows("cut short") && window.state() == before);
}

#[test]
fn a_strangers_world_leaves_a_draft_of_its_name_alone() {
    let starter = crate::gpu::shader_file("world_file/starter").unwrap().1;
    let mine = Source::Fresh(Scenario::from_world_text("mine.wgsl", starter).unwrap());
    let mut window = Window::open(testing::gpu(), &mine, tempfile::tempdir().unwrap(), 1.0);
    let (typed, theirs) = (format!("{starter}// Mine\n"), format!("{starter}// Theirs\n"));
    window.shell().apply(Command::Editor(Order::Type(typed.clone())));
    let scenario = Scenario::from_world_text("mine.wgsl", &theirs).unwrap();
    paste(&mut window, &(RunLink::fragment_of(&scenario).unwrap() + "&step=0"));
    window.settle();
    assert_eq!(window.shell().editor.as_ref().unwrap().document.text, theirs);
    let drafts = window.shell().store.records::<Document>(DRAFTS);
    let texts: Vec<_> = drafts.iter().map(|(_, draft)| (&*draft.base, &draft.text)).collect();
    assert_eq!(texts, [(starter, &typed)]);
}
