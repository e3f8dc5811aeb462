//! Shapes that a file draws itself, and colours that it names.

use super::*;

/// One agent in the middle, which heads along y.
const LONE: &str = "//! @space(16, 16) @founders(1)
    struct Agent { position: vec2f, mark: f32 }
    fn found() -> Agent { return Agent(vec2f(8.0), 1.0); }
    fn act(me: ptr<function, Agent>) {}";
const SHAPED: &str =
    "fn look(me: Agent) -> Look { return sized(shaped(vec2f(0, 1), vec3f(1, 0, 0), 3.0), 2.0); }";

#[test]
fn a_shape_turns_with_its_agent_and_paints_one_part_over_another() {
    let drawn = "fn shape(me: Agent, point: vec2f, colour: vec3f) {
            fill(to_line(point, vec2f(), vec2f(2.5, 0.0), 0.4), colour);
            fill(to_ellipse(point, vec2f(), vec2f(0.3, 0.5)), vec3f(0.0, me.mark, 0.0));
            shine(to_circle(point, vec2f(0.0, 2.0), 0.5), vec3f(0.0, 0.0, 1.0));
        }
        fn ground(position: vec2f) -> vec3f {
            fill(to_circle(position, vec2f(2.0), 4.0 * pixel_width()), vec3f(1.0));
            return vec3f();
        }";
    let image = start(&format!("{LONE}\n{SHAPED}\n{drawn}"), "").render(64, 64).unwrap();
    let lit = |x: usize, y: usize| [0, 1, 2].map(|i| image.rgba[4 * (64 * y + x) + i] > 180);
    assert_eq!(lit(32, 32), [false, true, false]);
    assert_eq!((lit(32, 50), lit(32, 14)), ([true, false, false], [false; 3]));
    assert_eq!((lit(16, 32), lit(48, 32)), ([false, false, true], [false; 3]));
    assert_eq!((lit(10, 8), lit(14, 8)), ([true; 3], [false; 3]));
}

#[test]
fn species_and_measures_take_the_colours_that_they_name() {
    let text = "//! @space(16, 16) @founders(1)
        struct Agent {
            position: vec2f,
            species: u32, /// @choices(sheep, wolf) @colour(white, red)
        }
        fn found() -> Agent { return Agent(vec2f(8.0), WOLF); }
        fn act(me: ptr<function, Agent>) {}
        /// @count @colour(green)
        fn all(me: Agent) -> bool { return true; }";
    let (mut world, colours) = (start(text, ""), crate::render::SPECIES_COLOURS);
    assert_eq!(world.interaction().species_colours[..3], [7, 5, 0].map(|it| colours[it]));
    assert_eq!(world.interaction().measure_colours, [("all".to_owned(), colours[3])]);
    let middle = &world.render(16, 16).unwrap().rgba[4 * (16 * 8 + 8)..];
    assert!(middle[0] > 200 && middle[1] < 110, "{:?}", &middle[..3]);
    let error = |old, new| scenario(&text.replace(old, new), "").unwrap_err().to_string();
    assert!(error("white, red", "white").contains("one for each of the `species`"));
    assert!(error("green", "lime").contains("choose from: blue, orange"));
}

#[test]
fn shape_is_a_hook_only_beside_shaped() {
    let own = "fn shape(size: f32) -> Look { return sized(disc(vec3f(1.0)), size); }
        fn look(me: Agent) -> Look { return shape(me.mark); }
        fn shapes() {}";
    start(&format!("{LONE}\n{own}"), "").render(8, 8).unwrap();
    let error = |rest: &str| scenario(&format!("{LONE}\n{rest}"), "").unwrap_err().to_string();
    assert!(error(SHAPED).contains("this needs fn shape(me: Agent, point: vec2f, colour: vec3f)"));
    let misplaced = "fn look(me: Agent) -> Look { fill(0.0, vec3f()); return disc(vec3f()); }";
    assert!(error(misplaced).contains("it is for: ground, shape"));
}
