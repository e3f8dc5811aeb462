//! What beginners do, and what they are told. None of it needs a GPU.

use super::scenario;

const GOOD: &str = "\
//! A test. @space(width, 10) @wrap @founders(20) @reach(1)
struct Params {
    /// How wide. @default(10) @range(1, 100)
    width: f32,
}
struct Agent { position: vec2f, energy: f32 }
struct Senses { count: f32 }
fn found() -> Agent { return Agent(random_position(), 1.0); }
fn meet(me: Agent, other: Agent, offset: vec2f, senses: ptr<function, Senses>) {
    senses.count += 1.0;
}
fn act(me: ptr<function, Agent>, senses: Senses) {
    me.energy += senses.count;
}
";

fn error_after(old: &str, new: &str) -> String {
    assert!(GOOD.contains(old), "{old}");
    match scenario(&GOOD.replacen(old, new, 1), "") {
        Ok(_) => panic!("{new} is accepted"),
        Err(error) => error.to_string(),
    }
}

#[test]
fn an_error_shows_the_users_line_with_a_caret() {
    let expected = "mine.wgsl:13:8: invalid field accessor `enrgy`\n   |\n\
                    13 |     me.enrgy += senses.count;\n   |        ^^^^^\n   |\n   = did you mean `energy`?";
    assert_eq!(error_after("me.energy", "me.enrgy"), expected);
}

#[test]
fn each_usual_mistake_is_named_at_its_line() {
    let body = "me.energy += senses.count;";
    for (old, new, line, words) in [
        ("random_position", "random_positon", 8, "did you mean `random_position`?"),
        (body, "me.energy = lenght(me.position);", 13, "did you mean `length`?"),
        (body, "me.energy = width;", 13, "the parameter is `params.width`"),
        (body, "me.energy = energy;", 13, "`me.energy`"),
        (body, "me.energy = params.widht;", 13, "did you mean `width`?"),
        (body, "me.energy = me.energy * id();", 13, "write f32(n) for a whole number"),
        (body, "me.energy = max(1.0 - me.energy && 1e-30, 0.0);", 13, "join bools"),
        (
            body,
            "me.energy = less(&me.energy); }\nfn less(x: ptr<function, f32>) -> f32 { return *x;",
            13,
            "`var`",
        ),
        (body, "let active = 1.0;", 13, "rename it"),
        (body, "me.energy = 1.0", 14, "expected `;`"),
        (body, "me.energy = (1.0;", 13, "`(` is never closed"),
        (body, "me.energy = \u{2212}1.0;", 13, "a typographic minus sign"),
        (body, "me.energy = random_between(1.0);", 13, "random_between"),
        (body, "params.width = 2.0;", 13, "cannot change `params`"),
        (body, "claim(1.0);", 13, "`claim` cannot be used in `act`"),
        (body, "die(1);", 13, "@deaths"),
        (body, "workgroupBarrier();", 12, "barriers"),
        ("senses.count += 1.0;", "me.energy = 2.0;", 10, "assign"),
        ("senses.count += 1.0;", "claim(1.0);", 10, "this needs fn settle("),
        ("@wrap", "@warp", 1, "did you mean `wrap`?"),
        ("@wrap", "@wrap @walls", 1, "contradicts"),
        ("@reach(1)", "", 9, "this needs //! @reach(distance)"),
        ("@space(width", "@space(widht", 1, "did you mean `width`?"),
        ("@space(width, 10)", "@space(width)", 1, "@space(width, height)"),
        ("@space(width, 10)", "@space(width, 0)", 1, "this is 0, and must be from"),
        ("@default(10)", "@defualt(10)", 3, "did you mean `default`?"),
        ("@default(10)", "@default(200)", 3, "from 1 to 100"),
        ("@default(10)", "@default(1,5)", 3, "a decimal number has a point"),
        ("@default(10)", "@wrap", 3, "belongs in a `//!` comment"),
        ("/// How", "// How", 4, "after three slashes"),
        ("    width: f32", "    @default(1) width: f32", 4, "stands in a comment"),
        (
            "fn act(me: ptr<function, Agent>",
            "fn atc(me: ptr<function, Agent>",
            12,
            "did you mean `act`?",
        ),
        (
            "offset: vec2f, ",
            "",
            9,
            "write: fn meet(me: Agent, other: Agent, offset: vec2f, senses:",
        ),
        ("@space(width, 10)", "@space(width, 10, 10)", 6, "needs `position: vec3f`"),
        ("energy: f32 }", "energy: f32, age: f32 }", 8, "takes 3 values, not 2"),
        ("struct Senses", "var<storage> all: array<f32>;\nstruct Senses", 7, "no `var` outside"),
        ("struct Senses", "#import common/math\nstruct Senses", 7, "#"),
        (
            "struct Senses",
            "/// @count\nfn births(me: Agent) -> bool { return true; }\nstruct Senses",
            8,
            "census has a column",
        ),
        (
            "struct Senses",
            "/// @count\nfn fed(me: Agent) -> f32 { return 1.0; }\nstruct Senses",
            8,
            "-> bool",
        ),
    ] {
        let error = error_after(old, new);
        let is_ours_alone =
            ["user_", "helper_", "teem_"].iter().all(|inner| !error.contains(inner));
        assert!(error.starts_with(&format!("mine.wgsl:{line}:")), "{new}: {error}");
        assert!(error.contains(words) && error.contains('^') && is_ours_alone, "{new}: {error}");
    }
}

#[test]
fn what_is_missing_is_named_with_an_example() {
    for (old, words) in [
        ("@space(width, 10)", "//! @space(100, 100)"),
        ("@founders(20)", "//! @founders(1000)"),
        ("struct Agent { position: vec2f, energy: f32 }", "struct Agent { position: vec2f }"),
        (
            "fn found() -> Agent { return Agent(random_position(), 1.0); }",
            "add: fn found() -> Agent",
        ),
    ] {
        let error = error_after(old, "");
        assert!(error.starts_with("mine.wgsl: ") && error.contains(words), "{error}");
    }
}

#[test]
fn an_example_names_no_struct_that_the_file_lacks() {
    let text = "//! @space(10, 10) @founders(1)
        struct Agent { position: vec2f }
        fn found() -> Agent { return Agent(random_position()); }";
    let error = scenario(text, "").unwrap_err().to_string();
    assert!(error.ends_with("add: fn act(me: ptr<function, Agent>) { ... }"), "{error}");
}

#[test]
fn a_file_past_a_limit_is_refused_before_any_compiler_sees_it() {
    let doubling: String =
        (0..30).map(|i| format!("fn f{i}() {{ f{0}(); f{0}(); }}\n", i + 1)).collect();
    for (new, words) in [
        (doubling + "fn f30() {}\nstruct Senses", "with every call written out"),
        (format!("const A = 1{};\nstruct Senses", "+1".repeat(5000)), "operators in one statement"),
        ("//".repeat(60_000), "at most 100 kB"),
        (
            "fn big() { var a: array<f32, 100000>; a[0] = 1.0; }\nstruct Senses".into(),
            "bytes in one value",
        ),
    ] {
        assert!(error_after("struct Senses", &new).contains(words), "{words}");
    }
    assert!(error_after("count: f32", "count: f32, all: array<f32, 40>").contains("limit of 32"));
}

#[test]
fn a_wide_array_is_not_copied_for_each_neighbour_or_vertex() {
    let wide = |rest: &str| {
        let head = "//! @space(9, 9) @founders(3)\nstruct Agent { position: vec2f, w: array<f32, 40> }\n\
                    fn act(me: ptr<function, Agent>) {}\n";
        scenario(&format!("{head}{rest}"), "").map(drop).map_err(|error| error.to_string())
    };
    let found = "fn found() -> Agent { var me: Agent; me.w[3] = 1.0; return me; }\n";
    assert_eq!(wide(found), Ok(()));
    let looking =
        |body| format!("{found}fn look(me: Agent) -> Look {{ {body} return disc(vec3f()); }}");
    for (rest, words) in [
        (looking("let copy = Agent(me.position, array<f32, 40>());"), "`var new_one: Agent;`"),
        (looking("let all = me.w;"), "w[index]"),
        (looking("var copy = me; copy.w[0] = 2.0;"), "`look` cannot change"),
        (looking("var copy = me; let item = &copy.w[3];"), "too slow in `look`"),
        (
            format!("{found}/// @network(w)\nfn think(me: Agent) -> f32 {{ return 0.0; }}"),
            "-> Neurons",
        ),
        (
            format!(
                "{found}struct N {{ a: array<f32, 7>, b: array<f32, 6> }}\n/// @network(w)\nfn think() -> N {{ return N(); }}"
            ),
            "with 42 weights",
        ),
        (
            format!(
                "{found}struct N {{ a: array<f32, 2>, b: array<f32, 2> /// @neurons(turn)\n}}\n/// @network(w)\nfn think() -> N {{ return N(); }}"
            ),
            "names 1 of 2 neurons",
        ),
        (
            format!(
                "{found}struct N {{ a: array<f32, 2>, b: array<f32, 2> }}\n/// @network(w)\nfn think() -> N {{ breed(1); return N(); }}"
            ),
            "`breed` cannot be used in `think`",
        ),
    ] {
        assert!(wide(&rest).is_err_and(|error| error.contains(words)), "{words}");
    }
}

#[test]
fn no_prefix_or_changed_sign_of_a_file_panics_or_shows_generated_code() {
    let cuts = (0..GOOD.len()).map(|end| GOOD[..end].to_owned());
    let signs = ["", "{", ")", "@", ":", "é", "///", "."];
    let changes = (0..GOOD.len()).map(|at| [&GOOD[..at], signs[at % 8], &GOOD[at + 1..]].concat());
    let mut refused = 0;
    for error in cuts.chain(changes).filter_map(|text| scenario(&text, "").err()) {
        assert!(!error.to_string().contains("cannot build"), "{error}");
        refused += 1;
    }
    assert!(refused > GOOD.len());
}

#[test]
fn a_comment_may_follow_its_member_and_an_unused_function_is_a_warning() {
    let trailing = GOOD.replace(
        "    /// How wide. @default(10) @range(1, 100)\n    width: f32,",
        "width: f32, /// @default(7)",
    );
    let scenario = scenario(&(trailing + "fn spare() {}"), "").unwrap();
    assert_eq!(scenario.nested_values()["width"], 7.0);
    assert_eq!(scenario.warnings(), ["mine.wgsl: nothing calls `spare`"]);
}

#[test]
fn any_slip_in_a_real_world_is_told_at_a_line_and_without_nagas_insides() {
    let slips = ["&&", "1", "1u", "true", "me", "vec3f()", "*", "&", ",", "<", "=", "params", "!"];
    let text = crate::gpu::shader_file("worlds/wolf-sheep").unwrap().1;
    let spans = crate::worlds::file::read::Tokens::of(text).unwrap().spans;
    let mut random = rand_mt::Mt::new(1);
    let mut below = |count: usize| random.next_u32() as usize % count;
    let mut wrong = std::collections::BTreeSet::new();
    for _ in 0..crate::testing::cases(300) {
        let mut edited = text.to_owned();
        edited.replace_range(spans[below(spans.len())].clone(), slips[below(slips.len())]);
        let Err(error) = scenario(&edited, "").map_err(|error| error.to_string()) else { continue };
        let message = error.lines().next().unwrap();
        let is_placed = error.contains('^') || message.contains("there is no");
        let insides = ["Abstract", "user_", "helper_", "Handle", " { kind", "cannot build"];
        if !is_placed || insides.iter().any(|inside| error.contains(inside)) {
            wrong.insert(message.to_owned());
        }
    }
    assert!(wrong.is_empty(), "{wrong:#?}");
}
