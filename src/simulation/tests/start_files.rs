use super::{SMALL, world_names};
use crate::error::Result;
use crate::simulation::start::Start;
use crate::testing::{scenario, start, start_from};

fn parse(world: &str, csv: &str) -> Result<Start> {
    Start::parse(csv, scenario(world, "").blueprint().unwrap().agents())
}

#[test]
fn exported_agents_read_back_exactly() {
    let export = |simulation: &mut crate::Simulation| {
        let mut csv = Vec::new();
        simulation.agents().unwrap().write_csv(&mut csv).unwrap();
        String::from_utf8(csv).unwrap()
    };
    for world in world_names() {
        let mut original = start(world, SMALL);
        original.step(30).unwrap();
        let csv = export(&mut original);
        assert!(csv.starts_with("id,x,y,"));
        assert!(export(&mut start_from(world, SMALL, &csv)) == csv, "{world}");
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
        "sep=;\nx;y;species;\n1.5;2;1;\n30;4.25;0;\n",
    ] {
        assert_eq!(
            parse("primordial", variant).unwrap_or_else(|error| panic!("{variant}: {error}")),
            clean,
            "{variant}"
        );
    }
    assert_eq!(parse("primordial", "x,y,enrgy\n1,2,3").unwrap().ignored, ["enrgy"]);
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
        ("circles", "1,2,3\n4,5,6", "line 1: found no header"),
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
