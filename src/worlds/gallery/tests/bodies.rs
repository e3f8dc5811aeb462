//! `benches/bodies.rs` shows what evolves.

use std::collections::HashMap;

use crate::testing::{start, start_from};

/// The speed of a worm of ten cells, which has grown from one.
fn speed_of_a_worm(lag: f32, settings: &str) -> f64 {
    let head = format!("x,y,energy,age,length,swing,lag,yolk\n32,32,8,0,10,0.9,{lag},8\n");
    let mut sea = start_from("bodies", &format!("width=64 hunting=false {settings}"), &head);
    sea.step(480).unwrap();
    let cells = sea.field("id").into_iter().zip(sea.field("pace"));
    let paces: Vec<_> = cells.filter(|(id, _)| *id < 10.0).map(|(_, pace)| pace).collect();
    assert_eq!(paces.len(), 10);
    paces.iter().sum::<f64>() / 10.0
}

/// A serial program with the same rules gives 0.1058.
#[test]
fn only_a_travelling_wave_swims_and_only_where_drag_is_greater_across() {
    let speeds = [(0.8, ""), (0.0, ""), (0.8, "drag_along=0.6")];
    let speeds = speeds.map(|(lag, settings)| speed_of_a_worm(lag, settings));
    assert!((speeds[0] - 0.1058).abs() < 0.002, "{speeds:?}");
    assert!(speeds[1] < 0.001 && speeds[2] < 0.001, "{speeds:?}");
}

#[test]
fn a_cell_knows_the_size_of_its_body_but_for_the_latest_news() {
    let mut sea = start("bodies/swimmers", "width=64");
    sea.step(400).unwrap();
    let links = sea.links().unwrap();
    let [backs, fronts] = ["source", "target"].map(|end| links.field(end).unwrap());
    let ends = backs.into_iter().zip(fronts).map(|(back, front)| (back as u64, front as u64));
    let fronts: HashMap<_, _> = ends.collect();
    let first =
        |id: f64| std::iter::successors(Some(id as u64), |id| fronts.get(id).copied()).last();
    let bodies: Vec<_> = sea.field("id").into_iter().map(first).collect();
    let sizes = bodies.iter().map(|body| bodies.iter().filter(|other| *other == body).count());
    let sizes: Vec<_> = sizes.map(|size| size as f64).collect();
    let known = sea.field("size");
    let right = sizes.iter().zip(&known).filter(|(size, known)| size == known).count();
    let [sum, known_sum] = [&sizes, &known].map(|all| all.iter().sum::<f64>());
    assert!(sum > 5.0 * sizes.len() as f64 && 10 * right > 7 * sizes.len(), "{right} {sizes:?}");
    assert!((known_sum / sum - 1.0).abs() < 0.05, "{known_sum} for {sum}");
}
