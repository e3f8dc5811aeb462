//! The inspector's list of links, and the tools for them.

use super::*;
use crate::app::saving::Purpose;
use crate::scenario::Scenario;

/// Two chains of five, one above the other. Each goes round the seam at its last link.
const CHAINS: &str = "//! @space(40, 30) @wrap @founders(10) @links(9)
    struct Agent { position: vec2f }
    struct Link { weight: f32 }
    fn found() -> Agent { return Agent(vec2f(22 + 5 * f32(id() % 5), 10 + 10 * f32(id() / 5))); }
    fn found_link(link: ptr<function, Link>, number: u32) {
        if number != 4 { join(agent_with_id(number), agent_with_id(number + 1)); }
        link.weight = f32(number) + 0.25;
    }
    fn act(me: ptr<function, Agent>) {}";

fn chains() -> Window {
    let source = Source::Fresh(Scenario::from_world_text("chains.wgsl", CHAINS).unwrap());
    Window::open(testing::gpu(), &source, tempfile::tempdir().unwrap(), 1.0)
}

#[test]
fn the_inspector_lists_links_and_goes_along_them() {
    let mut window = chains();
    window.shell().apply(Command::Select(Some(6)));
    window.until(|window| window.shows("2 links"));
    assert!(["From", "#5", "5.25", "#7", "6.25"].iter().all(|text| window.shows(text)));
    window.click("#5");
    window.until(|window| window.shows("1 link"));
    assert!(window.shows("#6") && !window.shows("From"));
}

#[test]
fn links_are_cut_and_a_body_is_dragged_and_both_replay() {
    let mut window = chains();
    window.click("Cut links");
    window.shell().panels.pointer.brush_points = 5.0;
    window.stroke(&[[29.5, 10.0]]);
    let mut sources = window.simulation().links().unwrap().field("source").unwrap();
    sources.sort_by(f64::total_cmp);
    assert_eq!(sources, [0.0, 2.0, 3.0, 5.0, 6.0, 7.0, 8.0]);

    window.click("Drag body");
    window.stroke(&[[2.5, 10.0], [4.0, 12.0], [7.5, 14.0]]);
    let [ids, x, y] = ["id", "x", "y"].map(|name| window.simulation().field(name));
    let moved = [(2, [37.0, 14.0]), (3, [2.0, 14.0]), (4, [7.0, 14.0])];
    for (id, place) in moved.into_iter().chain([(1, [27.0, 10.0]), (9, [2.0, 20.0])]) {
        let slot = ids.iter().position(|it| *it == f64::from(id)).unwrap();
        testing::assert_close(&[x[slot] as f32, y[slot] as f32], &place, 0.01);
    }

    window.step_to(2);
    window.shell().ask_for_path(Purpose::SaveScenario);
    window.answer("played.toml", "Save");
    let played = Scenario::from_file(window.path("played.toml")).unwrap();
    let mut replay = Simulation::new(testing::gpu(), &played).unwrap();
    replay.step(2).unwrap();
    assert_eq!(window.state(), (2, replay.state_hash().unwrap()));
}
