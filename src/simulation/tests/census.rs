//! Means, spreads and measures, at any size of number.

use crate::platform::Wait;
use crate::scenario::Scenario;
use crate::simulation::{Census, Simulation};
use crate::table::Table;
use crate::testing::{for_all, gpu};

const GENE: &str = "//! @space(9, 9) @founders(1)
    struct Agent {
        position: vec2f,
        /// @gene @range(-1e30, 1e30)
        gene: f32,
    }
    fn found() -> Agent { return Agent(); }
    fn act() {}
    /// @mean
    fn measured(me: Agent) -> f32 { return me.gene; }
    /// @derived
    fn derived(all: Measures) -> f32 { return all.measured; }";

fn census_of(text: &str, steps: u64) -> Census {
    let mut scenario = Scenario::from_wgsl(text).unwrap();
    scenario.set("seed", "1").unwrap();
    let mut simulation = Simulation::new(gpu(), &scenario).unwrap();
    simulation.track_lineage().unwrap();
    simulation.step(steps).unwrap();
    simulation.memory.check_canaries().wait().unwrap();
    simulation.census().unwrap()
}

fn cell(census: &Census, name: &str) -> Option<f64> {
    census.cells().into_iter().find(|(known, _)| known == name).unwrap().1
}

#[track_caller]
fn assert_six_digits(found: Option<f64>, expected: f64) {
    assert!(
        (found.unwrap() - expected).abs() <= 1e-6 * expected.abs(),
        "{found:?}, not {expected}"
    );
}

#[test]
fn a_mean_and_a_spread_have_their_digits_at_any_size() {
    // Each is its middle and its width. A middle of 0 makes the terms cancel.
    let cases = (-30..29i32, -7..1i32, -1..=1i32, 2..9000usize);
    for_all(24, cases, |(size, width, sign, count)| {
        let (middle, width) =
            (f64::from(sign) * 10f64.powi(size), 10f64.powi(size + width.max(-30 - size)));
        let value = |index: usize| middle + width * (index as f64).cos();
        let values: Vec<f64> = (0..count).map(|index| (value(index) as f32).into()).collect();
        let table = Table::new().with("x", vec![0.0; count]).with("y", vec![0.0; count]);
        let (scenario, table) =
            (Scenario::from_wgsl(GENE).unwrap(), table.with("gene", values.clone()));
        let census = Simulation::with_founders(gpu(), &scenario, &table).unwrap().census().unwrap();

        let offset = values.iter().map(|value| value - values[0]).sum::<f64>() / count as f64;
        let squares = values.iter().map(|value| (value - values[0] - offset).powi(2));
        assert_six_digits(cell(&census, "sd_gene"), (squares.sum::<f64>() / count as f64).sqrt());
        for name in ["mean_gene", "measured", "derived"] {
            assert_six_digits(cell(&census, name), values[0] + offset);
        }
        let ends = [f64::min, f64::max].map(|pick| values.iter().copied().reduce(pick).unwrap());
        assert_eq!(census.species[0].genes[0].extremes, Some(ends));
    });
}

#[test]
fn sums_are_exact_at_the_ends_of_every_type_and_over_many_tiles() {
    const EACH: usize = 3000;
    let text = "//! @space(9, 9) @founders(1)
        struct Agent {
            position: vec2f,
            /// @choices(one, other, none)
            species: u32,
            /// @gene @range(0, 4)
            gene: f32,
            float: f32, count: u32, signed: i32,
        }
        fn found() -> Agent { return Agent(); }
        fn act() {}";
    let repeated = |values: [f64; 4]| values.repeat(EACH);
    let table = (Table::new().with("x", repeated([0.0; 4])).with("y", repeated([0.0; 4])))
        .with("species", repeated([0.0, 0.0, 0.0, 1.0]))
        .with("gene", repeated([4.0, 4.0, 1.0, 3.999]))
        .with("float", repeated([f32::MAX.into(), -1.5, f32::MIN.into(), 2f64.powi(-140)]))
        .with("count", repeated([u32::MAX.into(), u32::MAX.into(), 0.0, 7.0]))
        .with("signed", repeated([i32::MIN.into(), i32::MAX.into(), -2.0, -65_536.0]));
    let mut simulation =
        Simulation::with_founders(gpu(), &Scenario::from_wgsl(text).unwrap(), &table).unwrap();
    let species = simulation.census().unwrap().species;
    let means =
        |index: usize| species[index].field_means.iter().map(|(_, mean)| *mean).collect::<Vec<_>>();
    assert_eq!(means(0), [-0.5, 2.0 * f64::from(u32::MAX) / 3.0, -1.0].map(Some));
    assert_eq!(means(1), [2f64.powi(-140), 7.0, -65_536.0].map(Some));
    assert_eq!(means(2), [None; 3]);
    let deviations: Vec<_> =
        species.iter().map(|species| species.genes[0].standard_deviation).collect();
    assert!((deviations[0].unwrap() - 2f64.sqrt()).abs() < 1e-12);
    assert_eq!(deviations[1..], [Some(0.0), None]);
}

#[test]
fn a_measure_of_whole_numbers_is_exact_and_one_that_is_not_finite_is_empty() {
    let text = "//! @space(9, 9) @founders(9001)
        struct Agent { position: vec2f, zero: f32 }
        fn found() -> Agent { return Agent(); }
        fn act() {}
        /// @sum
        fn large(me: Agent) -> u32 { return 4294967295u - id(); }
        /// @sum
        fn signed(me: Agent) -> i32 { return -16777217; }
        /// @sum
        fn huge(me: Agent) -> f32 { return 3e38; }
        /// @mean
        fn usual(me: Agent) -> f32 { return 3e38; }
        /// @mean
        fn broken(me: Agent) -> f32 { return select(1.0, me.zero / me.zero, id() == 5000u); }
        /// @sum
        fn endless(me: Agent) -> f32 { return select(1.0, -1.0 / me.zero, id() == 0u); }
        /// @derived
        fn from_broken(all: Measures) -> f32 { return 2.0 * all.broken; }
        /// @derived
        fn from_usual(all: Measures) -> f32 { return all.usual / all.signed; }
        /// @derived
        fn whole(all: Measures) -> u32 { return 4000000001u; }";
    let census = census_of(text, 0);
    let exact = [9001.0 * (4_294_967_295.0 - 4500.0), -9001.0 * 16_777_217.0, 4_000_000_001.0];
    assert_eq!(["large", "signed", "whole"].map(|name| cell(&census, name)), exact.map(Some));
    assert_six_digits(cell(&census, "huge"), 9001.0 * 3e38);
    assert_six_digits(cell(&census, "from_usual"), 3e38 / exact[1]);
    assert_eq!(["broken", "endless", "from_broken"].map(|name| cell(&census, name)), [None; 3]);
}

#[test]
fn a_familys_mean_has_its_digits_at_any_size() {
    let text = "//! @space(9, 9) @founders(2) @capacity(9000)
        struct Agent {
            position: vec2f,
            /// @gene @range(0, 1)
            rate: f32,
            /// @gene @range(-1e9, 1e9)
            debt: f32,
        }
        fn found() -> Agent { return Agent(vec2f(), 2e-7 * f32(id() + 1u), -0.3); }
        fn act() { if step_number() <= 12u { breed(1); } }";
    let census = census_of(text, 60);
    assert_eq!(census.families.iter().map(|family| family.population).sum::<u32>(), 8192);
    for family in &census.families {
        assert!(
            [[2e-7, -0.3], [4e-7, -0.3]].iter().any(|genes| family.genes == genes),
            "{family:?}"
        );
    }
    assert_eq!(census.generation, 12);
}
