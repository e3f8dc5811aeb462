//! The families' tab, and a creature's relatives.

use egui::Key;

use super::*;
use crate::platform::Wait;
use crate::render::{FAMILY, Lit};

fn selected(window: &mut Window) -> u64 {
    window.shell().session.probe.selection.as_ref().unwrap().id
}

#[test]
fn the_largest_family_is_lit_and_a_member_is_followed_through_deaths() {
    let mut window = Window::new("wolf-sheep", "");
    // Close up, each frame would take long to draw.
    window.press(Key::Home);
    window.step_to(240);
    window.click("Families");
    window.click("Colour");
    window.click("By family");
    assert_eq!(window.shell().presentation.look.colouring.field.as_deref(), Some(FAMILY));
    let plot = window.harness.get_by_label("Muller plot").rect();
    let at = plot.lerp_inside([0.94, 0.9]);
    window.harness.hover_at(at);
    window.harness.drag_at(at);
    window.harness.drop_at(at);
    window.settle();
    let family = window.shell().presentation.lit_family.unwrap();
    let name = window.simulation().history().families[&family].name();
    assert!(window.shows(&format!("The family {name}")));
    assert!(matches!(window.shell().presentation.look.colouring.lit, Some(Lit::Families(_))));

    window.click("Follow a member");
    window.until(|window| window.shows("Of the family"));
    let first = selected(&mut window);
    window.simulation().remove_agents(&[first]).unwrap();
    window.until(|window| selected(window) != first);
    window.settle();
    let notices: Vec<_> =
        window.shell().notices.shown.iter().map(|notice| notice.text.clone()).collect();
    assert!(notices[0].contains(&format!("of #{first}, which has died")), "{notices:?}");
    assert!(window.shell().session.follows);
    window.simulation().memory().check_canaries().wait().unwrap();
}

#[test]
fn the_camera_passes_to_a_child_or_else_the_killer_and_relatives_can_be_clicked() {
    // The first is about to breed and then die of age, and the last to be eaten.
    let cast =
        "x,y,species,size,energy,age\n100,100,0,17,900,1.9\n200,260,2,11,54,0\n204,260,3,4,7,0\n";
    let settings = format!("{STILL} body.lifespan=2");
    for (place, relation, successors) in
        [([100.0, 100.0], "child", 3..99), ([205.0, 260.0], "killer", 1..2)]
    {
        let mut window = Window::of(testing::start_from("primordial", &settings, cast), 1.0);
        window.stroke(&[place]);
        window.press(Key::F);
        window.step_to(12);
        window.until(|window| window.shows(&format!("Following the {relation}")));
        window.settle();
        assert!(successors.contains(&selected(&mut window)), "{relation}");
    }

    let mut window = Window::of(testing::start_from("primordial", &settings, cast), 1.0);
    window.stroke(&[[100.0, 100.0]]);
    window.step_to(1);
    window.click("#3");
    assert_eq!(selected(&mut window), 3);
    window.click("Ancestors");
    window.harness.run_steps(3);
    assert!(window.shows("alive, since 0:00"));
    window.click("Find");
    window.click("The one with most children");
    assert_eq!(selected(&mut window), 0);
}

#[test]
fn a_graphs_line_is_switched_off_by_its_name() {
    let mut window = Window::new("primordial", STILL);
    window.click("Graphs");
    let lines = |window: &Window| {
        let colour = crate::app::panels::style::colour(crate::render::SPECIES_COLOURS[1]);
        let is_it = |shape: &egui::Shape| matches!(shape, egui::Shape::Path(path) if path.stroke.color == egui::epaint::ColorMode::Solid(colour));
        window.harness.output().shapes.iter().filter(|clipped| is_it(&clipped.shape)).count()
    };
    window.step_to(60);
    let before = lines(&window);
    window.harness.get_by_label_contains("Ambers: ").click();
    window.settle();
    assert_eq!(lines(&window) + 1, before);
}

#[test]
fn the_camera_stays_in_a_followed_family_until_that_has_nobody_left() {
    let mut window = Window::new("wolf-sheep", "");
    // Close up, each frame would take long to draw.
    window.press(Key::Home);
    window.step_to(240);
    let families = window.shell().session.census.families.clone();
    let family = families.iter().min_by_key(|family| family.population).unwrap().id;
    window.shell().apply(Command::FollowFamily(family));
    window.settle();
    let mut followed = 0;
    while !window.shows("its family has nobody left") {
        window.until(|window| !window.shell().session.probe.is_looking());
        let session = &window.shell().session;
        let own = session.probe.selection.as_ref().unwrap().family_in(&session.census).unwrap();
        assert!(session.simulation.history().line_of(own.id).any(|above| above.id == family));
        let id = selected(&mut window);
        window.simulation().remove_agents(&[id]).unwrap();
        window.until(|window| selected(window) != id || !window.shell().session.follows);
        window.settle();
        followed += 1;
    }
    assert!(followed > 1 && !window.shell().session.follows);
}
