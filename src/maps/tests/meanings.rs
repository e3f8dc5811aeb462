use super::*;

#[test]
fn a_picture_spans_the_range_of_a_float() {
    for (name, bytes) in fixtures("shades") {
        let heights = expected(&name, |level| f64::from(level) * 100.0 - 500.0);
        let rounded = |cells: Vec<Option<f64>>| {
            Vec::from_iter(cells.into_iter().map(|cell| cell.map(|it| (it * 1e3).round() / 1e3)))
        };
        for (field, options) in
            [(float(-500.0, 1000.0), ""), (float(f32::MIN, f32::MAX), "black=-500 white=1000")]
        {
            assert_eq!(
                load(&bytes, &field, SIZE, options).map(rounded),
                Ok(heights.clone()),
                "{name}"
            );
        }
    }
}

#[test]
fn ink_is_on_in_a_switch_and_so_is_the_one_of_a_mask() {
    let walls = expected("", |level| f64::from(level >= 8));
    for (name, bytes) in fixtures("plan") {
        for field in [switch(), choice("floor wall")] {
            assert_eq!(load(&bytes, &field, SIZE, ""), Ok(walls.clone()), "{name}");
        }
    }
    assert_eq!(load(&fixture("shades-8"), &switch(), SIZE, "black=0 white=1"), Ok(walls));
}

#[test]
fn a_picture_with_two_readings_must_be_given_one() {
    let (plan, scan) = (fixture("unsure-plan"), fixture("plan-scan"));
    assert_refused(load(&plan, &switch(), SIZE, ""), "a drawing or a mask");
    for bytes in [plan, scan] {
        let walls = expected("", |level| f64::from(level >= 8));
        assert_eq!(load(&bytes, &switch(), SIZE, "black=1 white=0"), Ok(walls));
    }
    let grey = fixture("unsure-grey-4");
    assert_refused(load(&grey, &count(), SIZE, ""), "give white=15");
    for (option, step) in [("white=15", 1), ("white=255", 17)] {
        let levels = expected("", |level| f64::from(level * step));
        assert_eq!(load(&grey, &count(), SIZE, option), Ok(levels));
    }
}

#[test]
fn a_legend_names_colours_and_numbers() {
    let land = choice("sand water forest");
    let classes = expected("", |level| [1.0, 2.0].get(level as usize).copied().unwrap_or(0.0));
    for (name, legend) in [
        ("colours", "#00FF28=water #10ef28=forest other=sand"),
        ("levels-palette.png", "#00ff28=water 1=2 other=sand"),
        ("levels-lzw", "0=water 1=forest other=0"),
    ] {
        assert_eq!(load(&fixture(name), &land, SIZE, legend), Ok(classes.clone()), "{name}");
    }
    for (name, options, words) in [
        ("colours", "", "row 0, column 0 (from 0 at the top left): #00ff28 is a colour"),
        ("colours", "#00ff28=water", "column 1 (from 0 at the top left): #10ef28 is not in the"),
        ("colours", "#00ff28=lava", "is not one of sand, water, forest"),
        ("levels-lzw", "#00ff28=water", "goes by number"),
        ("levels-deflate", "white=2", "for pictures"),
        ("levels-lzw", "other=0 resample=mean", "no mean"),
        ("levels-lzw", "resampel=true", "did you mean 'resample'"),
    ] {
        assert_refused(load(&fixture(name), &land, SIZE, options), words);
    }
}

#[test]
fn a_value_that_the_field_cannot_hold_is_refused_with_its_place() {
    for (field, value) in [
        (float(0.0, 1.0), 1.5),
        (float(f32::MIN, f32::MAX), 1e39),
        (float(f32::MIN, f32::MAX), f64::INFINITY),
        (count(), -1.0),
        (count(), 0.5),
        (count(), 2f64.powi(32)),
        (switch(), 2.0),
    ] {
        let map = array(&[2, 3], &[0.0, 0.0, 0.0, 0.0, 0.0, value]);
        let words = "row 1, column 2 (from 0 at the top left): level cannot be";
        assert_refused(load(&map, &field, UVec3::new(3, 2, 1), ""), words);
        assert_refused(load(&map, &field, UVec3::ONE, "resample=true"), words);
    }
}

#[test]
fn each_kind_of_field_is_resampled_in_its_own_way() {
    let row = |values: &[f64], field: Scalar, cells, options| {
        let loaded =
            load(&array(&[1, values.len()], values), &field, UVec3::new(cells, 1, 1), options);
        Vec::from_iter(loaded.unwrap().into_iter().map(|cell| cell.unwrap_or(-1.0)))
    };
    let (any, nan) = (|| float(0.0, 99.0), f64::NAN);
    assert_eq!(row(&[3.0, 6.0, 12.0], any(), 2, "resample=true"), [4.0, 10.0]);
    assert_eq!(row(&[0.0, 8.0], any(), 4, "resample=true"), [0.0, 2.0, 6.0, 8.0]);
    assert_eq!(row(&[0.0, 8.0], any(), 4, "resample=nearest"), [0.0, 0.0, 8.0, 8.0]);
    assert_eq!(row(&[1.0, nan, 3.0, nan, nan, 5.0], any(), 2, "resample=true"), [2.0, -1.0]);
    assert_eq!(row(&[nan, nan, 5.0], any(), 1, "resample=true nodata=7"), [7.0]);
    assert_eq!(row(&[2.0, 9.0, 2.0, 0.0, 4.0, 4.0], count(), 2, "resample=true"), [2.0, 4.0]);
    assert_eq!(row(&[0.0, 1.0], switch(), 4, "resample=true"), [0.0, 0.0, 1.0, 1.0]);
    for wall in 0..23 {
        let plan = Vec::from_iter((0..23).map(|pixel| f64::from(pixel == wall)));
        assert_eq!(row(&plan, switch(), 5, "resample=true").iter().sum::<f64>(), 1.0);
    }
}

#[test]
fn clones_of_a_map_share_what_was_decoded() {
    let map = Map::from_bytes(fixture("levels-lzw"));
    let [one, other] =
        [map.clone(), map].map(|it| it.fitted(&count(), SIZE, &Inputs::none()).unwrap());
    assert!(std::sync::Arc::ptr_eq(&one, &other));
}
