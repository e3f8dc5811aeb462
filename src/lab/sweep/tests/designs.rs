use super::*;
use crate::inputs::decode;
use crate::scenario::Scenario;

const WORLD: &str = "//! @space(9, 9) @founders(1)
    struct Params {
        /// @default(1) @range(-10, 5000)
        rate: f32,
        /// @default(1) @range(0, 5000)
        count: u32,
        /// @default(false)
        wary: bool,
        /// @default(0) @range(-9, 9)
        pair: array<f32, 2>,
    }
    struct Agent { position: vec2f }
    fn found() -> Agent { return Agent(random_position()); }
    fn act() {}";

fn grid(file: impl AsRef<[u8]>, vary: &[String], seeds: Option<u64>) -> Result<Grid> {
    let source = Source::Fresh(Scenario::from_wgsl(WORLD).unwrap());
    let design = Design::parse(&decode(file.as_ref())?, "".as_ref(), &source)?;
    Grid::new(&source, Some(design), vary, seeds)
}

/// Each run in words.
fn runs(grid: &Grid) -> Vec<String> {
    (0..grid.runs()).map(|run| grid.describe(run)).collect()
}

#[test]
fn a_design_reads_as_people_save_it() {
    let utf16 = "\u{feff}rate\tcount\r\n0,5\t100\r\n-2\t7\r\n".encode_utf16();
    let utf16: Vec<_> = utf16.flat_map(u16::to_le_bytes).collect();
    let texts = [
        "rate,count\n0.5,100\n-2,7",
        ",rate,count\n0,0.5,100.0\n1,-2.0,7.0\n",
        "rate,count,remarks\n0.5,100,\n-2,7,as in 1995\n",
        "Unnamed: 0,rate,count\n0,0.5,100\n1,-2,7\n",
        "\"\",\"rate\",\"count\"\n\"1\",0.5,1e+02\n\"2\",-2,7\n",
        "\"rate\" \"count\"\n\"1\" 0.5 100\n\"2\" -2 7\n",
        "\u{feff}sep=;\r\nRate;Count;\r\n0,5;100;\r\n\u{2212}2;7;\r\n;;\r\n",
        "# rate,count\n5.000000000000000000e-01 1.000000000000000000e+02\n-2.0e+00 7.0e+00\n",
        "# rate count\n5e-01,1e+02\n# a note\n-2e+00,7e+00\n",
        "My design\n\nid, count, rate\n#1, 100,\"0,5\"\n#2, 7, -2\n",
    ];
    for file in texts.map(str::as_bytes).into_iter().chain([&utf16[..]]) {
        let read = grid(file, &[], None).map(|grid| runs(&grid)).map_err(|e| e.to_string());
        let expected = ["count=100 rate=0.5 seed=0", "count=7 rate=-2 seed=1"].map(String::from);
        assert_eq!(read, Ok(expected.to_vec()), "{}", String::from_utf8_lossy(file));
    }
    for (file, value) in [
        ("rate\n0,5", "0.5"),
        ("wary\nTRUE", "true"),
        ("wary\n0.000e+00", "false"),
        ("pair,rate\n\"[1, -2.5]\",1", "[1.0,-2.5]"),
        ("pair,rate\n[ 1.  -2.5],1", "[1.0,-2.5]"),
        ("pair;rate\nc(1, -2.5);1", "[1.0,-2.5]"),
        ("pair\n\"(1, -2.5)\"", "[1.0,-2.5]"),
        ("pair\nrandom", "random"),
    ] {
        assert_eq!(grid(file, &[], None).unwrap().axes[0].values, [value], "{file}");
    }
}

#[test]
fn a_bad_design_is_told_its_row_and_column() {
    let (long, wide) = (format!("rate\n{}", "1\n".repeat(1_002_000)), ",".repeat(200_000));
    for (file, why) in [
        ("rate,count\n1,1\n\n2,2.5", "row 2 (line 4), column count: count = 2.5 is not valid"),
        ("rate,count\n6000,1", "row 1 (line 2), column rate: rate = 6000 is not valid"),
        ("rate,count\n1,NA", "row 1 (line 2), column count: it has no value"),
        ("rate,count\n1,1\n2", "row 2 (line 3), column count: the row has 1 cells"),
        ("rate,pair\n1,[1,2]", "row 1 (line 2), column 3: the row has 3 cells"),
        ("rate,seed\n1,-1", "row 1 (line 2), column seed"),
        ("rate\tcount\n1,300\t1", "row 1 (line 2), column rate: '1,300' is ambiguous"),
        ("rate,wary\n1,2", "column wary: wary = 2 is not valid"),
        ("rate,cuont\n1,1", "line 1, column 2: unknown key 'cuont'; did you mean 'count'?"),
        (",rat\n0,1", "line 1, column 2: unknown key 'rat'; did you mean 'rate'?"),
        ("rate,heat\n1,1", "line 1, column 2: unknown key 'heat'"),
        ("rate,RATE\n1,1", "line 1, column 2: there are two columns named rate"),
        ("1.0 2.0\n3.0 4.0", "it has no header"),
        ("", "it has no header"),
        ("rate\n", "it has no rows"),
        (&long, "at most 1,000,000 rows"),
        (&wide, "line 1 is over the limit"),
    ] {
        let error = grid(file, &[], None).err().expect(why).to_string();
        assert!(error.contains(why), "{error}");
    }
    let twice = grid("rate\n1", &["rate=2".to_owned()], None).err().unwrap().to_string();
    assert_eq!(twice, "--vary names rate, which the design has");
}

#[test]
fn each_row_has_seeds_of_its_own_which_the_varied_values_share() {
    let crossed = grid("rate\n2\n2", &["count=1,2".to_owned()], Some(2)).unwrap();
    let seeds: Vec<_> = (0..8).map(|run| crossed.seed_of(run)).collect();
    assert_eq!(seeds, [0, 1_000_000, 0, 1_000_000, 1, 1_000_001, 1, 1_000_001]);
    assert_eq!(crossed.describe(6), "count=2 rate=2 seed=1");

    let given = grid("seed,rate\n18446744073709551615,1\n7,2", &[], None).unwrap();
    assert_eq!(runs(&given), ["rate=1 seed=18446744073709551615", "rate=2 seed=7"]);
}
