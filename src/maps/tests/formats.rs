use super::*;

#[test]
fn every_format_gives_its_numbers_with_north_up() {
    for (name, bytes) in fixtures("levels") {
        assert_eq!(
            load(&bytes, &count(), SIZE, "").expect(&name),
            expected(&name, f64::from),
            "{name}"
        );
    }
}

#[test]
fn an_array_fills_a_lattice_in_three_dimensions() {
    let values = Vec::from_iter((0..24).map(|value| f64::from(value - 5)));
    let signed = Scalar::new("level", ScalarKind::Integer);
    let cells = load(&array(&[2, 3, 4], &values), &signed, UVec3::new(4, 3, 2), "");
    assert_eq!(cells, Ok(values.into_iter().map(Some).collect()));
}

#[test]
fn an_ascii_grid_is_read_as_people_save_it() {
    let clean = "ncols 3\nnrows 2\nxllcorner 0\nyllcorner 0\ncellsize 1\nNODATA_value -1\n1 2.5 3\n4 -1 6\n";
    let utf16 = [0xfeff].into_iter().chain(clean.encode_utf16()).flat_map(u16::to_le_bytes);
    let variants = [
        clean.to_owned(),
        format!("\u{feff}{}", clean.replace('\n', " \r\n\r\n").to_uppercase()),
        format!("Heights\n# in metres\n{}", clean.replace(' ', "\t").replace('.', ",")),
        clean.replace("3\n4", "3 4").replace("1 6", "1\n6"),
        clean.replace("NODATA_value -1\n", "").replace("-1", "-9999"),
        clean.replace("-1", "nan"),
        clean.replace("2.5", "2,500").replace("cellsize 1", "cellsize 0,5"),
    ];
    let read = |bytes: &[u8]| load(bytes, &float(0.0, 9.0), UVec3::new(3, 2, 1), "");
    for bytes in variants.map(String::into_bytes).into_iter().chain([utf16.collect()]) {
        let cells = [Some(1.0), Some(2.5), Some(3.0), Some(4.0), None, Some(6.0)];
        assert_eq!(read(&bytes), Ok(cells.to_vec()), "{}", String::from_utf8_lossy(&bytes));
    }
    for (old, new, words) in [
        ("4 -1 6", "4 6", "2 rows of 3 values, and there are 5 in all; line 8 has 2"),
        ("4 -1 6", "4 -1 6 7", "there are more in all"),
        ("4 -1", "4 1,000", "line 7 has a decimal point and line 8 a comma"),
        ("2.5", "2,500", "'2,500' in line 7 is ambiguous"),
        ("2.5", "2;5", "line 7: '2;5' is not a number"),
        ("nrows 2\n", "", "needs `ncols` and `nrows`"),
        ("nrows 2", "nrows two", "line 2"),
    ] {
        assert_refused(read(clean.replace(old, new).as_bytes()), words);
    }
}

#[test]
fn what_is_no_map_is_refused_with_its_cause() {
    for (bytes, words) in [
        (fixture("refused-rotated"), "rotated"),
        (fixture("refused-rgb"), "3 bands"),
        (b"\xff\xd8\xff\xe0".to_vec(), "none of them"),
        (Vec::new(), "empty"),
        (array(&[1, 1, 1, 1], &[0.0]), "shape"),
        (
            array(&[20, 18], &[0.0; 360]),
            "18 columns and 20 rows, and the lattice has 20 columns and 18 rows; transpose",
        ),
        (array(&[18, 20, 3], &[0.0; 1080]), "the lattice is flat"),
    ] {
        assert_refused(load(&bytes, &count(), SIZE, ""), words);
    }
}
