//! The editor and the browser of worlds.

use egui::accesskit::Role;
use egui::{Key, Modifiers};

use super::*;
use crate::app::editor::Order;
use crate::app::store::Store;

const WORLD: &str = "//! Three that count. @space(9, 9) @founders(3)
struct Agent { position: vec2f, a: f32 }
fn found() -> Agent { return Agent(random_position(), 0.0); }
fn act(me: ptr<function, Agent>) { me.a += 1.0; }
";

impl Window {
    fn text(&mut self) -> String {
        self.shell().editor.as_ref().unwrap().document.text.clone()
    }

    fn replace(&mut self, old: &str, new: &str) {
        let text = self.text();
        assert!(text.contains(old), "{text}");
        self.shell().apply(Command::Editor(Order::Type(text.replace(old, new))));
        self.frame();
    }

    /// Opens what it has written so far, as a window does after a crash.
    fn reopen_store(&mut self) {
        let folder = self.path("store");
        self.shell().store.finish().wait().unwrap();
        self.shell().open_store(Store::open(Some(folder)));
        self.shell().editor = None;
        self.frame();
    }
}

#[test]
fn a_built_in_world_is_found_edited_mended_and_kept_without_a_restart() {
    let mut window = Window::new("circles", "width=2");
    window.reopen_store();
    window.press(Key::W);
    window.harness.event(egui::Event::Text("life".into()));
    window.frame();
    window.command(Key::Enter);
    assert_eq!(window.shell().scenario().world(), "life");
    window.step_to(2);

    window.press(Key::E);
    window.harness.event(egui::Event::Text("oops\n".into()));
    window.command(Key::Enter);
    assert!(window.shows("Line 1: ") && window.shell().scenario().model.users_file().is_none());
    window.reopen_store();
    window.replace("oops\n", "// Mine.\n");
    window.command(Key::Enter);
    assert!(window.shows("Applied the text") && !window.shows("Line 1: "));
    assert!(window.shell().running_text().unwrap().starts_with("// Mine."));

    window.command(Key::S);
    window.answer("mine.wgsl", "Save");
    window.replace("Mine.", "Ours.");
    window.command(Key::Enter);
    window.until(|window| window.shell().running_text().unwrap().starts_with("// Ours."));
    assert_eq!(std::fs::read_to_string(window.path("mine.wgsl")).unwrap(), window.text());
    assert!(window.shell().session.step == 2 && !window.shows("differs from"));

    window.press(Key::Escape);
    window.click("Worlds");
    assert!(window.harness.query_by_role_and_label(Role::Button, "mine.wgsl").is_some());
    assert!(window.shell().store.records::<serde_json::Value>("drafts").is_empty());
}

#[test]
fn the_editor_follows_its_file_and_asks_when_both_have_changed() {
    let mut window = Window::new("circles", "width=2");
    window.reopen_store();
    let path = window.path("mine.wgsl");
    let save = |gain: &str| std::fs::write(&path, WORLD.replace("1.0", gain).replace('\n', "\r\n"));
    save("1.0").unwrap();
    window.shell().open(path.clone(), false);
    window.settle();
    window.press(Key::E);
    save("broken").unwrap();
    window.until(|window| window.shows("Line 4: "));

    window.replace("broken", "2.0");
    save("3.0").unwrap();
    window.until(|window| window.shows("Keep mine"));
    window.reopen_store();
    window.command(Key::Enter);
    assert!(std::fs::read_to_string(&path).unwrap().contains("3.0"));
    window.click("Take the file's");
    assert!(window.text().contains("3.0"));
    window.click("Bring back");
    window.command(Key::Enter);
    window.until(|window| window.shell().running_text().unwrap().contains("2.0"));
    assert!(std::fs::read_to_string(&path).unwrap().contains("2.0; }\r\n"));
}

#[test]
fn a_new_line_is_indented_and_typing_is_no_shortcut() {
    let source = Source::Fresh(crate::Scenario::from_wgsl(WORLD).unwrap());
    let mut window = Window::open(testing::gpu(), &source, tempfile::tempdir().unwrap(), 1.0);
    window.press(Key::E);
    window.harness.key_press_modifiers(Modifiers::COMMAND, Key::End);
    window.harness.event(egui::Event::Text("fn more() {".into()));
    [Key::Enter, Key::Tab, Key::Space].into_iter().for_each(|key| window.press(key));
    assert_eq!(window.text(), format!("{WORLD}fn more() {{\n        "));
    assert!(window.shell().pace.paused);
}
