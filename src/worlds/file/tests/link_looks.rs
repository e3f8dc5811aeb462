//! Links in the picture.

use super::*;

/// A link from a place to the point of the space that lies opposite.
fn pair(space: &str, place: &str, rest: &str) -> String {
    format!(
        "//! {space} @founders(2) @links(1)
        struct Agent {{ position: Vector }}
        fn found() -> Agent {{ return Agent(select({place}, 16.0 - {place}, id() == 1)); }}
        fn act(me: ptr<function, Agent>) {{}}
        fn look(me: Agent) -> Look {{ return sized(disc(vec3f()), 0.0); }}
        {rest}"
    )
}

const FLAT: &str = "@space(16, 16)";
const RED: &str =
    "fn look_link(a: Agent, b: Agent) -> Look { return sized(line(vec3f(1, 0, 0)), 1.0); }";

/// Four pixels to a unit of a flat world.
fn picture(text: &str) -> impl Fn(usize, usize) -> [u8; 3] + use<> {
    let mut world = start(text, "");
    let hash = world.state_hash().unwrap();
    let image = world.render(64, 64).unwrap();
    assert_eq!(world.state_hash().unwrap(), hash);
    move |x, y| [0, 1, 2].map(|channel| image.rgba[4 * (64 * y + x) + channel])
}

#[test]
fn a_link_runs_from_the_look_of_its_source_to_that_of_its_target() {
    let rules = "struct Link { radius: f32 }
        fn found_link(link: ptr<function, Link>) {
            join(agent_with_id(1), agent_with_id(0));
            link.radius = 2.0;
        }
        fn end(agent: Agent) -> Look { return line(vec3f(vec3u(id_of(agent)) == vec3u(0, 1, 2))); }
        fn look_link(link: Link, a: Agent, b: Agent) -> Look {
            return tapered(sized(end(a), link.radius), sized(end(b), 0.5 * f32(degree_of(b))));
        }";
    let at = picture(&pair(FLAT, "vec2f(3, 8)", rules));
    let (thin, wide) = (at(12, 31), at(52, 31));
    assert!(thin[0] > thin[1] + 50 && wide[1] > wide[0] + 50, "{thin:?} {wide:?}");
    assert!(at(12, 26)[0] < 90 && at(52, 26)[1] > 150 && at(57, 31)[1] > 90);
}

#[test]
fn a_link_takes_the_short_way_round_a_torus_and_through_its_corner() {
    let at = picture(&pair("@space(16, 16) @wrap", "vec2f(3, 8)", RED));
    assert_eq!([2, 32, 61].map(|x| at(x, 31)[0] > 150), [true, false, true]);
    let at = picture(&pair("@space(16, 16) @wrap", "vec2f(3, 2)", RED));
    let places = [(5, 3), (32, 32), (58, 60)];
    assert_eq!(places.map(|(x, y)| at(x, y)[0] > 150), [true, false, true]);
}

#[test]
fn a_link_shows_in_a_box_and_fades_where_it_is_thinner_than_a_pixel() {
    assert!(picture(&pair("@space(16, 16, 16)", "vec3f(3, 8, 8)", RED))(32, 32)[0] > 100);
    let red = |rules: &str| picture(&pair(FLAT, "vec2f(3, 8.125)", rules))(32, 32)[0];
    let reds = ["0.0)", "0.02)", "0.1)"].map(|radius| red(&RED.replace("1.0)", radius)));
    assert!(reds[0] < 20 && reds[1] > 40 && reds[2] > reds[1] + 30, "{reds:?}");
    assert!(red("") > reds[0] + 10, "links show without `look_link`");
}
