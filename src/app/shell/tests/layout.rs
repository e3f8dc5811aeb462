//! What the interface shows, and where.

use egui::{Id, Key, Rect, epaint::Shape};

use super::*;
use crate::app::panels::Tab;
use crate::platform::MIN_POINTS;

fn resize(window: &mut Window, points: Vec2) {
    window.harness.set_size(points.to_array().into());
    window.target = target(testing::gpu(), points.as_uvec2());
    window.settle();
    window.harness.run_steps(3);
}

/// Every text that is painted, with its place.
fn texts(window: &Window) -> Vec<(String, Rect)> {
    let text = |clipped: &egui::epaint::ClippedShape| match &clipped.shape {
        Shape::Text(text) => Some((text.galley.text().to_owned(), text.visual_bounding_rect())),
        _ => None,
    };
    window.harness.output().shapes.iter().filter_map(text).collect()
}

#[track_caller]
fn assert_apart(window: &mut Window, names: &[&str]) {
    let (corner, size) = window.shell().panels.picture;
    let [min, max] = [corner, corner + size].map(|at| at.as_vec2().to_array().into());
    let place = |name: &&str| window.harness.ctx.memory(|m| m.area_rect(Id::unique(name))).unwrap();
    let cards: Vec<Rect> = names.iter().map(place).collect();
    for (index, card) in cards.iter().enumerate() {
        assert!(Rect { min, max }.contains_rect(*card), "{names:?} are at {cards:?}");
        assert!(!cards[..index].iter().any(|c| c.intersects(*card)), "{names:?} are at {cards:?}");
    }
}

#[test]
fn no_card_covers_another_or_a_panel_down_to_the_minimum_size() {
    for (world, settings) in [("primordial", STILL), ("island", "population=50")] {
        let mut window = Window::new(world, settings);
        let sizes = [MIN_POINTS, Vec2::new(902.0, 464.0), Vec2::new(1280.0, 720.0)];
        window.shell().panels.tab = Some(Tab::Graphs);
        window.shell().notices.error("An error that goes on for some time. ".repeat(2));
        for size in sizes {
            window.shell().panels.shows_welcome = true;
            resize(&mut window, size);
            assert_apart(&mut window, &["tools", "welcome", "notices"]);
        }
        window.shell().session.probe.click((Vec2::splat(150.0), 1000.0));
        window.press(Key::C);
        window.press(Key::K);
        window.press(Key::Num3);
        for size in sizes {
            resize(&mut window, size);
            assert_apart(&mut window, &["tools", "selected", "legend", "notices"]);
        }
    }
}

#[test]
fn a_graph_has_labels_on_its_y_axis_whatever_its_range() {
    for top in (0..60).map(|power| 1.17_f64.powi(power)) {
        let mut harness = Harness::new_ui(|ui| {
            let plot = crate::app::panels::style::plot("plot", 76.0).include_y(0.0).include_y(top);
            plot.x_axis_formatter(|_, _| "x".to_owned())
                .include_x(0.0)
                .include_x(1.0)
                .show(ui, |_| ());
        });
        harness.run_steps(3);
        let is_label = |shape: &Shape| matches!(shape, Shape::Text(t) if t.galley.text() != "x");
        let labels = harness.output().shapes.iter().filter(|c| is_label(&c.shape)).count();
        assert!(labels >= 2, "{labels} labels up to {top}");
    }
}

#[test]
fn a_graph_tells_one_value_and_its_time() {
    let mut window =
        Window::of(testing::start_from("primordial", STILL, "x,y,species\n9,9,4\n"), 1.0);
    window.click("Graphs");
    let shown = texts(&window);
    let place = |text: &str| shown.iter().find(|(found, _)| found == text).expect(text).1;
    // The only point of species 4 is at the height of the label 1, and over the label 0:00.
    let plot_top = place("Population").bottom();
    let (_, time) = shown.iter().find(|(t, at)| t == "0:00" && at.top() > plot_top).unwrap();
    let (_, one) = shown.iter().find(|(t, at)| t == "1" && at.top() > plot_top).unwrap();
    window.harness.hover_at(egui::pos2(time.center().x, one.center().y));
    window.harness.run_steps(4);
    let shown = texts(&window);
    assert!(shown.iter().any(|(text, _)| text == "Sunspots: 1 at 0:00"), "{shown:?}");
}

#[test]
fn an_extinction_is_announced() {
    let cast = "x,y,species,energy\n100,200,0,30\n300,150,1,0.001\n";
    let mut window = Window::of(testing::start_from("primordial", STILL, cast), 1.0);
    window.shell().session.playback.until = 8;
    window.settle();
    assert!(window.shows("Ambers died out at 0:00") && !window.shows("Rosettes died"));
    window.click("Erase");
    window.stroke(&[[100.0, 200.0]]);
    assert!(window.shows("Every creature has died"));
    window.click("Graphs");
    assert!(window.shows("Azurites: died out at 0:00"));
    window.press(Key::R);
    assert!(!window.shows("Every creature has died") && !window.shows("Azurites: died out"));
}

#[test]
fn the_advice_after_an_extinction_is_not_a_restart_with_its_cause() {
    let mut window = Window::new("primordial", STILL);
    window.set("body.lifespan", 1.0);
    window.step_to(150);
    assert!(window.shows("undoes your last change, body.lifespan = 1"));
    window.press(Key::R);
    window.step_to(150);
    assert!(window.shows("A restart keeps your settings, so first reset"));
}

#[test]
fn no_card_hides_the_followed_creature() {
    let mut window = Window::new("brains", "width=24 height=24 count=2");
    window.shell().panels.tab = Some(Tab::Graphs);
    window.shell().session.probe.click((Vec2::splat(150.0), 1000.0));
    window.settle();
    window.press(Key::F);
    window.shell().notices.error("An error");
    for size in [Vec2::new(1000.0, 600.0), MIN_POINTS, Vec2::new(1280.0, 720.0)] {
        resize(&mut window, size);
        window.harness.run_steps(20);
        assert!(window.shows("An error"), "{size}");
        let selection = window.shell().session.probe.selection.as_ref().unwrap();
        let [x, y, _] = selection.creature.sighting.position;
        let around = Rect::from_center_size(window.point_of([x, y]), egui::Vec2::splat(40.0));
        for corner in [around.min, around.max, around.left_bottom(), around.right_top()] {
            let layer = window.harness.ctx.layer_id_at(corner);
            assert!(layer.is_none_or(|layer| layer.order == egui::Order::Background), "{size}");
        }
    }
}

#[test]
fn a_hover_card_stays_within_the_picture() {
    let cast = "x,y,species\n200,300,0\n";
    let mut window = Window::of(testing::start_from("primordial", STILL, cast), 1.0);
    window.press(Key::Home);
    let place = window.point_of([200.0, 300.0]);
    window.harness.hover_at(place);
    window.until(|window| window.shows("Click to select"));
    window.harness.run_steps(3);
    assert_apart(&mut window, &["hovered"]);
}

#[test]
fn the_last_time_label_is_whole() {
    let mut window = Window::new("primordial", STILL);
    window.shell().panels.tab = Some(Tab::Graphs);
    for (seconds, label) in [(20, "0:20"), (600, "10:00"), (7200, "2:00:00")] {
        let mut last = window.simulation().history().samples[0].clone();
        last.step = 60 * seconds;
        window.simulation().history_mut().samples.push(last);
        resize(&mut window, Vec2::new(1000.0, 600.0));
        let is_whole = |clipped: &egui::epaint::ClippedShape| match &clipped.shape {
            Shape::Text(text) if text.galley.text() == label => {
                Some(text.visual_bounding_rect().right() <= clipped.clip_rect.right())
            }
            _ => None,
        };
        let found: Vec<_> = window.harness.output().shapes.iter().filter_map(is_whole).collect();
        assert!(!found.is_empty() && !found.contains(&false), "{label}: {found:?}");
    }
}
