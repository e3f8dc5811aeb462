use super::{SMALL, world_names};
use crate::error::Result;
use crate::simulation::start::Start;
use crate::testing::{assert_close, scenario, start, start_from};

fn parse(world: &str, csv: &str) -> Result<Start> {
    Start::parse(csv, &scenario(world, "").blueprint().unwrap())
}

#[test]
fn exported_agents_read_back_exactly() {
    let export = |simulation: &mut crate::Simulation| {
        let mut csv = Vec::new();
        simulation.agents().unwrap().write_csv(&mut csv).unwrap();
        String::from_utf8(csv).unwrap()
    };
    for world in world_names() {
        // The temperature would follow the season, and a start file begins a year anew.
        let seasons =
            if world.ends_with("continents") { "climate.temperature_swing=0" } else { "" };
        let settings = &format!("{SMALL} {seasons}");
        let mut original = start(world, settings);
        if original.blueprint.agents().is_absent {
            continue;
        }
        original.step(30).unwrap();
        let csv = export(&mut original);
        assert!(csv.starts_with("id,x,y,"));
        assert!(export(&mut start_from(world, settings, &csv)) == csv, "{world}");
    }
}

#[test]
fn ids_follow_the_rows_or_the_file_and_children_get_new_ones() {
    assert_eq!(start_from("primordial", "", "x,y\n5,6\n1,2").field("id"), [0.0, 1.0]);
    let mut named = start_from("primordial", "", "id,x,y,energy,age\n70,5,6,100,0");
    named.step(1).unwrap();
    assert_eq!([named.field("id"), named.field("founder")], [[70.0, 71.0, 72.0], [70.0; 3]]);
}

#[test]
fn files_as_spreadsheets_save_them_give_the_same_founders() {
    let clean = parse("primordial", "x,y,species\n1.5,2,1\n30,4.25,0\n").unwrap();
    for variant in [
        "x\ty\tspecies\n1.5\t2\t1\n30\t4.25\t0",
        "x;y;species\n1,5;2;1\n30;4,25;0\n",
        "\"x\",\"y\",\"species\"\n\"1,5\",2,1\n30,\"4,25\",0\n",
        ",x,y,species\n0,1.5,2,1\n1,30,4.25,0\n",
        "\"x\",\"y\",\"species\"\n\"1\",1.5,2,1\n\"2\",30,4.25,0\n",
        " X , Y , Species \n 1.5 , 2.0 , 1.0 \n3e1, 4.25, 0\n",
        "My founders, with x\n\nx,y,species\n\n1.5,2,1\n,,\n30,4.25,0\n\n\n",
        "# x,y,species\n1.5,2,1\n# the second\n30,4.25,0\n#1,2,3\n",
        "# Made with x and y\n# x y species\n1.5e+00 2.0e+00 1.0e+00\n 30\t4.25   0\n",
        "# x,y,species\n1.5 2 1\n30 4.25 0\n",
        "# x y species\n1.5,2,1\n30,4.25,0\n",
        "#,x,y,species\n#1,1.5,2,1\n#2,30,4.25,0\n",
        "//X Y Species\n1,5 2 1\n30 4,25 0\n",
        "\"x\" \"y\" \"species\"\n\"1\" 1.5 2 1\n\"2\" 30 4.25 0\n",
        "x\ty\tspecies\n1,500\t2,000\t1\n30,000\t4,25\t0",
        "sep=;\nx;y;species;\n1.5;2;1;\n30;4.25;0;\n",
    ] {
        assert_eq!(
            parse("primordial", variant).unwrap_or_else(|error| panic!("{variant}: {error}")),
            clean,
            "{variant}"
        );
    }
}

#[test]
fn what_is_left_out_or_assumed_is_said() {
    for (csv, warning) in [
        ("x,y,enrgy\n1,2,3", "no field \"enrgy\""),
        ("1 2", "read as x, y"),
        ("id,x,y\n,m,m\n1,10,20", "line 2 of the start file looks like units"),
        ("x,y,energy\n1,2,NA", "energy is missing in 1 of"),
        ("x;y\n1,300;2", "x = '1,300' is read as a decimal"),
        ("x\ty\n950,125\t2", "x = '950,125' is read as a decimal"),
    ] {
        let Start { rows, warnings, .. } = parse("primordial", csv).unwrap();
        assert!(matches!(&warnings[..], [only] if only.contains(warning)), "{warnings:?}");
        assert_eq!(rows, 1, "{csv}");
    }
    assert!(parse("primordial", "x,y\n#1,2").unwrap().warnings[0].contains("no rows"));
}

#[test]
fn bare_points_are_positions() {
    for text in
        ["1.5 2.25 \u{2212}3\n4 5 6", "# a cloud\n1.5, 2.25, -3\n4, 5, 6", "1,5;2,25;-3\n4;5;6"]
    {
        let mut world = start_from("circles", "", text);
        let found = ["x", "y", "z"].map(|axis| world.field(axis));
        assert_eq!(found, [[1.5, 4.0], [2.25, 5.0], [-3.0, 6.0]], "{text}");
    }
}

#[test]
fn a_missing_cell_gets_what_a_founder_has() {
    let founders = start_from("primordial", "", "x,y\n10,20\n30,40").field("energy");
    let csv = "# species,x,y,energy,id,founder\n2,10,20,NA,,\n2,30,40,12,7,3";
    let mut world = start_from("primordial", "", csv);
    assert_eq!(world.field("energy"), [founders[0], 12.0]);
    let found = ["species", "id", "founder"].map(|name| world.field(name));
    assert_eq!(found, [[2.0, 2.0], [8.0, 7.0], [8.0, 3.0]]);
}

#[test]
fn an_animal_without_a_height_stands_on_the_ground() {
    let mut founded = start("island", "");
    let [x, y, z] = ["x", "y", "z"].map(|axis| founded.field(axis));
    let rows =
        |row: &dyn Fn(usize) -> String| (0..20).rev().map(row).collect::<Vec<_>>().join("\n");
    let ground: Vec<_> = y[..20].iter().rev().map(|y| *y as f32).collect();
    let heights = |csv: String| -> Vec<_> {
        start_from("island", "", &csv).field("y").iter().map(|y| *y as f32).collect()
    };
    let found = heights(format!("x,z\n{}", rows(&|i| format!("{},{}", x[i], z[i]))));
    assert_close(&found, &ground, 1e-4);
    let found = heights(format!("x,y,z\n0,29,0\n{}", rows(&|i| format!("{},,{}", x[i], z[i]))));
    assert_close(&found, &[&[29.0], &ground[..]].concat(), 1e-4);
}

#[test]
fn a_bad_row_is_an_error_that_names_its_line() {
    for (world, csv, expected) in [
        (
            "primordial",
            "x,y\n1,2\n\n9000,2",
            "line 4: x = '9000' is not a number from 0 to 2560, inside the world",
        ),
        ("craigles", "x,y,z\n1,2,-51", "line 2: z = '-51' is not a number from -50 to 50"),
        ("circles", "x,y,z\n1,NaN,3", "line 2: y = 'NaN'"),
        ("circles", "x,y,z\n1,,3", "line 2: y = ''"),
        ("circles", "title\nx,y\n1,2", "line 2: the column z is missing"),
        ("circles", "0,1,2,3\n1,4,5,6", "line 1: found no header"),
        (
            "circles",
            "who,xcor,ycor\n0,10,20",
            "line 1: found no header that names a position. The file has: who, xcor, ycor. This \
             world needs x, y, z, and also takes neighbours, id.",
        ),
        ("primordial", "# x,z\n1,2", "line 1: the column y is missing. The file has: x, z."),
        ("primordial", "x,y\n1,2\n#N/A,3", "line 3: x = '#N/A'"),
        ("primordial", "x,y\n1,2\nm,m", "line 3: x = 'm'"),
        ("primordial", "x\ty\n1,300\t200.5\n950.5\t1,100", "line 2: x = '1,300' is ambiguous"),
        ("primordial", "x\ty\n1,300\t200", "line 2: x = '1,300' is ambiguous"),
        ("primordial", "x;y\n200,5;1.300", "line 2: y = '1.300' is ambiguous"),
        ("primordial", "id;x;y\n1,000;0.5;2", "line 2: id = '1,000' is ambiguous"),
        ("primordial", "x;y\n1 300;2", "line 2: x = '1 300' has a thousands separator"),
        ("circles", "", "line 1: found no header"),
        ("circles", "x,y,z\n1,2,3\n1,2", "line 3: the row has 2 cells and the header has 3"),
        ("circles", "x,y,z\n1,2,3,4\n2,2,3,4", "line 2: the row has 4 cells and the header has 3"),
        ("primordial", "x,y,X\n1,2,3", "line 1: there are two columns named x"),
        ("primordial", "x,y,species\n1,2,5", "line 2: species = '5' is not one of 0, 1, 2, 3, 4"),
        ("primordial", "x,y\n\"1,500\",2", "line 2: x = '1,500' is ambiguous"),
        ("primordial", "x;y\n1.500,75;2", "line 2: x = '1.500,75' has a thousands separator"),
        ("primordial", "id,x,y\n4,1,2\n4,3,4", "line 3: id 4 is also on line 2"),
        ("primordial", "id,x,y\n-1,1,2", "line 2: id = '-1'"),
    ] {
        let error = parse(world, csv).unwrap_err().to_string();
        assert!(error.starts_with(expected), "{error}");
    }
}
