//! WGSL and annotations in all the forms that people write them.

use super::{rows, scenario, start};
use crate::worlds::file::WorldFile;

/// One cell, which starts with 1 of food.
fn pasture(world: &str, above: &str, below: &str) -> String {
    format!(
        "//! @space(1, 1) @founders(1) @cell(1)
        {world}
        struct Agent {{ position: vec2f }}
        struct Cell {{
            {above}
            food: f32,
            {below}
        }}
        fn found() -> Agent {{ return Agent(); }}
        fn found_cell() -> Cell {{ return Cell(1.0); }}
        fn act() {{}}"
    )
}

fn food_after_a_step(text: &str) -> f64 {
    let mut simulation = start(text, "");
    simulation.step(1).unwrap();
    simulation.resource("lattice").unwrap().field("food").unwrap()[0]
}

#[test]
fn a_number_in_an_annotation_means_what_it_says() {
    for (annotation, food) in [
        ("@regrow(0x1f, 1000)", 32.0),
        ("@regrow(0x10u / 0x20, 1_000)", 1.5),
        ("@regrow(1.5k, 2M)", 1501.0),
        ("@decay(.5f)@regrow(2e+0, 9)", 2.5),
    ] {
        let text = pasture("", &format!("/// {annotation}"), "");
        assert_eq!(food_after_a_step(&text), food, "{annotation}");
    }
}

#[test]
fn an_annotation_that_would_be_misread_is_an_error_and_an_old_snapshot_keeps_its_meaning() {
    let flag = "struct Params { on: bool } /// @default(true, false)";
    let rate = "struct Params { rate: f32 } /// @default(3)";
    for (text, line, words, food) in [
        (pasture("", "/// @decay(-0.1)", ""), 5, "must be from 0 to 1", 1.0),
        (pasture("", "/// @diffuse(1.5)", ""), 5, "must be from 0 to 1", 1.0),
        (pasture(rate, "/// @decay(rate)", ""), 5, "this is 3", 0.0),
        (pasture("", "/// @regrow(-1, 9)", ""), 5, "must be from 0", 1.0),
        (pasture("", "/// @regrow(2m, 1e9)", ""), 5, "2M for the large", 2_000_001.0),
        (pasture("", "/** @decay(0.5) */", ""), 5, "block comment", 1.0),
        (pasture("/*! @wrap @trails */", "", ""), 2, "block comment", 1.0),
        (pasture("", "", "/// @decay(0.5)"), 7, "not on anything", 1.0),
        (pasture("fn one() -> f32 { return 1.0; } /// @mean", "", ""), 2, "not on anything", 1.0),
        (pasture(flag, "", ""), 2, "nothing can follow", 1.0),
    ] {
        let error = scenario(&text, "").unwrap_err().to_string();
        assert!(
            error.starts_with(&format!("mine.wgsl:{line}:")) && error.contains(words),
            "{error}"
        );
        assert_eq!(food_after_a_step(&WorldFile::migrated(&text)), food, "{error}");
    }
    let harmless =
        pasture("/** By me@wrap.org, @author me. */ /* @wrap */", "// @decay(1)", "/// Done.");
    assert_eq!((WorldFile::migrated(&harmless), food_after_a_step(&harmless)), (harmless, 1.0));
}

#[test]
fn a_whole_number_stays_within_a_range_whose_ends_are_not_whole() {
    let text = "//! @space(1, 1) @founders(2)
        struct Agent { position: vec2f, n: i32 } /// @range(0.5, 2.5)
        fn found() -> Agent { return Agent(vec2f(), 9 * i32(id())); }
        fn act() {}";
    assert_eq!(rows(&mut start(text, ""), ["n"]), [[1.0], [2.0]]);
    let empty = scenario(&text.replace("2.5", "0.7"), "").unwrap_err().to_string();
    assert!(empty.contains("no whole number"), "{empty}");
}

#[test]
fn every_form_of_wgsl_reaches_the_gpu_as_it_was_written() {
    let text = "//! @space(1, 1) @founders(1)
        alias Pair = vec2<f32>;;
        alias Pairs = array<vec2<f32>, 2>;
        alias Same = Pairs;
        alias Crowd = array<Agent, 1>;
        fn two(crowd: Crowd) -> Same { return array(vec2f(), vec2f(crowd[0].a * 0.0)); }
        const_assert 1 < 2;
        const TABLE: array<vec2<u32>,2>= array(vec2u(1u), vec2u(0x2u));
        struct Agent { position: Pair, a: f32, b: u32, c: i32, }
        fn found() -> Agent { return Agent(Pair(), 0x1.8p1f, 0, 0,); }
        fn act(me: ptr<function, Agent>) {
            let n = i32(id()) + 3;\u{a0}/* a /* nested */ comment */
            var<function> pairs: array<vec2<f32>, 2>;
            pairs = two(array(*me));
            me.a = - -me.a * 2.0 - -1.0 + pairs[1].y + bitcast<f32>(0u);
            if n < 5 && (n + 1) > 0 || n == 9 && false { me.b |= 1u << 1u + 1u | TABLE[1].x & 3u; }
            else if n >= 9 { me.b = 99; } else { ; }
            var i = 0;
            loop { if i == 1 { continue; } me.c += 10; continuing { i++; break if i >= n; } }
            while i > 0 { i--; { me.c += 100; } }
            for (;;) { break; }
            switch n { case 1, 2: { me.c = 0; } case 3, default { me.c += ~n >> 1u; } }
            { let vec2 = n; if vec2 < 0 || vec2 > 9 { me.b = 98; } }
            _ = id();
            return;
        }";
    let mut simulation = start(text, "");
    simulation.step(1).unwrap();
    assert_eq!(rows(&mut simulation, ["a", "b", "c"]), [[7.0, 6.0, 318.0]]);
}
