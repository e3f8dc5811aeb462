//! The inspector and the tools.

use egui::Key;

use super::*;
use crate::platform::Wait;
use crate::simulation::probe::Question;

/// Organism 1 is about to starve, and organism 3 to be eaten by organism 2.
const CAST: &str = "x,y,species,size,energy,age\n100,200,0,9,36,1\n300,150,1,3,0.01,1\n\
    200,260,2,11,54,1\n204,260,3,4,7,1\n";

fn cast(scale: f32) -> Window {
    Window::of(testing::start_from("primordial", STILL, CAST), scale)
}

fn selected(window: &mut Window) -> Option<u64> {
    Some(window.shell().session.probe.selection.as_ref()?.id)
}

#[test]
fn a_click_selects_the_creature_under_it_at_any_scale() {
    for scale in [1.0, 1.5, 2.0] {
        let mut window = cast(scale);
        let place = window.point_of([100.0, 200.0]);
        window.harness.hover_at(place);
        window.settle();
        assert!(window.shows("Azurites") && window.shows("36.00"), "at scale {scale}");
        for (place, id) in
            [([101.0, 201.0], Some(0)), ([198.0, 260.0], Some(2)), ([130.0, 200.0], None)]
        {
            window.stroke(&[place]);
            assert_eq!(selected(&mut window), id, "at scale {scale}");
        }
    }
}

#[test]
fn the_camera_follows_a_creature_and_its_death_is_told() {
    let mut window = cast(1.0);
    window.stroke(&[[300.0, 150.0]]);
    window.click("Follow");
    window.until(|window| {
        window.shell().session.camera.focus.distance([300.0, 150.0, 0.0].into()) < 0.01
    });
    window.shell().session.playback.until = 8;
    window.settle();
    assert!(window.shows("Died: starvation") && !window.shell().session.follows);
}

#[test]
fn a_kill_in_view_is_heard_with_the_size_of_its_prey() {
    let mut window = cast(1.0);
    let Shell { session, .. } = window.shell();
    let (probe, simulation) = (&mut session.probe, &mut session.simulation);
    let mut listen = |steps| {
        simulation.step(steps).unwrap();
        probe.ask(simulation, Question { listens: true, ..Question::default() }, true).unwrap();
        simulation.memory().flush().wait().unwrap();
        while !probe.poll().unwrap() {}
        probe.kills.clone()
    };
    assert!(listen(0).is_empty());
    testing::assert_close(&listen(3), &[4.0 / 18.0], 1e-5);
    assert!(listen(3).is_empty());
}

#[test]
fn the_ramp_spans_the_living() {
    let mut window = cast(1.0);
    window.click("Look");
    window.click("Energy");
    assert_eq!(window.shell().presentation.look.colouring.range, [0.01, 54.0]);
}

#[test]
fn tools_drop_and_erase_and_the_books_balance() {
    let mut window = cast(1.0);
    window.stroke(&[[100.0, 200.0]]);
    window.click("Food");
    window.stroke(&[[100.0, 200.0]]);
    let food = window.simulation().resource("food").unwrap();
    assert!(!food.is_empty() && food.field("x").unwrap().iter().all(|x| (x - 100.0).abs() < 26.0));

    window.click("Creatures");
    window.click("Sunspots");
    window.stroke(&[[200.0, 130.0]]);
    let dropped = window.shell().session.census.species[4].population;
    assert!(dropped > 0);

    window.press(Key::Num4);
    window.stroke(&[[100.0, 200.0]]);
    assert!(window.shows("Died: erased"));
    let census = window.simulation().census().unwrap();
    assert_eq!((census.births, census.population), (dropped.into(), 3 + dropped));
    assert_eq!(
        (&census.deaths[3], &census.resources[0]),
        (&("erased".into(), 1), &("food".into(), 0))
    );
    let mut ids = window.simulation().field("id");
    ids.sort_by(f64::total_cmp);
    assert_eq!(ids, (1..4 + dropped).map(f64::from).collect::<Vec<_>>());
    window.click("Step");
    window.simulation().memory().check_canaries().wait().unwrap();
}

#[test]
fn food_is_gathered_when_the_world_is_full_of_it() {
    let mut window = Window::new("primordial", &format!("{STILL} food.initial=100 food.max=100"));
    window.click("Food");
    window.stroke(&[[100.0, 200.0]]);
    let food = window.simulation().resource("food").unwrap();
    let near = food.field("x").unwrap().into_iter().zip(food.field("y").unwrap());
    assert!(near.filter(|(x, y)| (x - 100.0).hypot(y - 200.0) < 26.0).count() >= 24);
    assert_eq!(food.len(), 100);
}

#[test]
fn an_oasis_is_placed_moved_and_resized() {
    let mut window = cast(1.0);
    let mut use_tool = |tool: &str, places: &[[f32; 2]]| {
        window.click(tool);
        window.stroke(places);
        let oases = window.simulation().resource("oases").unwrap();
        assert_eq!(oases.len(), 1);
        ["x", "y", "radius"].map(|field| oases.field(field).unwrap()[0] as f32)
    };
    testing::assert_close(&use_tool("New oasis", &[[150.0, 180.0]]), &[150.0, 180.0, 25.6], 0.01);
    let moved = use_tool("Move oasis", &[[160.0, 180.0], [200.0, 190.0], [260.0, 200.0]]);
    testing::assert_close(&moved, &[250.0, 200.0, 25.6], 0.01);
    let resized = use_tool("Resize oasis", &[[270.0, 200.0], [310.0, 200.0]]);
    testing::assert_close(&resized, &[250.0, 200.0, 60.0], 0.01);
}

#[test]
fn the_inspector_shows_what_a_network_senses_and_does() {
    // The second creature is straight ahead of the first, across the seam.
    let cast = "x,y,heading_x,heading_y,size,energy\n23,12,1,0,1,1.5\n1,12,0,1,2,1\n";
    let mut window =
        Window::of(testing::start_from("brains", "width=24 height=24 count=2", cast), 1.0);
    window.stroke(&[[23.0, 12.0]]);
    window.until(|window| window.shows("Its network"));
    window.settle();
    let neurons = window.shell().session.probe.selection.as_ref().unwrap().neurons.clone();
    assert_eq!(neurons[6..14], [0.0, 0.5, 0.0, 0.0, 0.0, 0.5, 0.0, 0.0]);
    assert_eq!([neurons[18], neurons[23]], [0.75, 1.0]);
    let simulation = window.simulation();
    let (slot, agents) =
        (usize::from(simulation.field("id")[0] != 0.0), simulation.agents().unwrap());
    let weight = |index: usize| agents.field(&format!("weights_{index}")).unwrap()[slot] as f32;
    for (to, value) in (24..40).map(|to| (to, neurons[to])) {
        let sources = if to < 32 { 0..24 } else { 24..32 };
        let sum: f32 = sources.map(|from| neurons[from] * weight(8 * from + to % 8)).sum();
        assert!((value - sum / (1.0 + sum.abs())).abs() < 1e-5, "neuron {to}");
    }
    window.click("Network");
    assert!(!window.shows("Its network"));
}

#[test]
fn a_stroke_within_one_frame_has_no_gaps_and_a_stamp_leaves_one_mark() {
    let mut window = cast(1.0);
    let corners = [[40.0, 100.0], [360.0, 100.0], [360.0, 300.0]];
    let mut flick = |tool: &str| {
        window.click(tool);
        let [from, corner, to] = corners.map(|place| window.point_of(place));
        let button = |pos, pressed| {
            let (button, modifiers) = (egui::PointerButton::Primary, egui::Modifiers::NONE);
            egui::Event::PointerButton { pos, button, pressed, modifiers }
        };
        let moved = egui::Event::PointerMoved;
        let before = window.shell().scenario().events.all().len();
        window.harness.input_mut().events =
            vec![moved(from), button(from, true), moved(corner), moved(to), button(to, false)];
        window.settle();
        let touch = |event: &crate::scenario::Event| match &event.change {
            Change::Touch(touch) => touch.clone(),
            other => panic!("{other:?}"),
        };
        window.shell().scenario().events.all()[before..].iter().map(touch).collect::<Vec<_>>()
    };
    let touches = flick("Food");
    assert!(touches.windows(2).all(|pair| pair[0].at.distance(pair[1].at) < 0.51 * pair[0].radius));
    for corner in corners {
        assert!(touches.iter().any(|touch| touch.at.distance(corner.into()) < 0.51 * touch.radius));
    }
    assert_eq!(flick("New oasis").len(), 1);
    window.command(Key::Z);
    window.command(Key::Z);
    assert!(window.shell().scenario().events.all().is_empty());
}

#[test]
fn a_creature_of_another_world_is_refused_by_that_worlds_name() {
    let mut brains = Window::new("brains", "width=24 height=24 count=2");
    brains.shell().session.probe.click((Vec2::splat(150.0), 1000.0));
    brains.settle();
    brains.click("Keep");
    brains.click("To a file");
    brains.answer("kept.csv", "Save");
    let (kept, unnamed) = (brains.path("kept.csv"), brains.path("unnamed.csv"));
    brains.simulation().agents().unwrap().save_csv(&unnamed).unwrap();
    for path in [kept, unnamed] {
        let mut window = cast(1.0);
        window.shell().open(path.clone(), false);
        window.settle();
        assert!(window.shows("is from brains") && window.shell().panels.pointer.creature.is_none());
        brains.shell().open(path, false);
        brains.settle();
        assert!(brains.shell().panels.pointer.creature.take().unwrap().remark.is_none());
    }
}

#[test]
fn a_cell_is_inspected_edited_and_painted_and_an_empty_board_is_no_extinction() {
    let mut window = Window::new("life", "width=40 height=30 density=0");
    let alive = |window: &mut Window| window.shell().session.census.measures[0].1;
    let place = window.point_of([5.5, 12.5]);
    window.harness.hover_at(place);
    window.settle();
    assert!(window.shows("Cell 5, 12") && window.shows("false") && window.shows("1,200 cells"));

    window.click("Paint alive");
    window.stroke(&[[5.5, 12.5]]);
    let painted = alive(&mut window);
    assert!(painted > Some(9.0), "{painted:?}");
    window.click("Inspect");
    window.stroke(&[[5.5, 12.5]]);
    assert!(window.shows("true"));
    window.click("Edit");
    window.harness.get_by_value("true").click_accesskit();
    window.settle();
    window.click("false");
    assert_eq!(alive(&mut window), painted.map(|count| count - 1.0));
    window.click("Close");

    window.click("Paint alive");
    window.click("false");
    window.stroke(&[[5.5, 12.5]]);
    window.step_to(31);
    assert_eq!(alive(&mut window), Some(0.0));
    assert!(window.shell().notices.shown.is_empty() && !window.shows("died"));
}
