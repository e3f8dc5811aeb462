//! What a map's pixels stand for in one field. docs/maps.md has the rules.

use glam::UVec3;

use super::options::{Class, Options};
use super::picture::{Picture, Pixel};
use super::raster::{Look, Raster, places};
use super::resample::Method;
use crate::engine::{Scalar, ScalarKind};
use crate::error::{Error, Result};
use crate::units::{exact, parse_number};

enum Reading {
    /// The stored number, the level of grey, or the place in the palette.
    Number,
    /// From the first value for black to the second for white.
    Shade([f64; 2]),
    /// The values of some classes, and that of any other.
    Legend(Vec<(Class, f64)>, Option<f64>),
}

pub struct Meaning<'a> {
    raster: &'a Raster,
    field: &'a Scalar,
    reading: Reading,
    /// What a cell without data gets. With none it stays as it is.
    no_data: Option<f64>,
}

/// A pixel that has data.
struct Sample {
    number: Option<f64>,
    /// From 0 for black to 1 for white.
    brightness: f64,
}

fn has_two_values(field: &Scalar) -> bool {
    match &field.kind {
        ScalarKind::Label(names) => names.len() == 2,
        ScalarKind::Count | ScalarKind::Integer => field.whole_range() == (0..=1),
        _ => false,
    }
}

/// Whether it is a mask of zeros and ones, which would look all black.
fn is_mask(picture: &Picture) -> bool {
    let pixels = places(picture.size.extend(1)).map(|place| picture.pixel(place).rgba);
    let mut levels = pixels.map(|[red, green, blue, _]| red.max(green).max(blue));
    let highest = levels.try_fold(0, |highest, level| (level <= 1).then_some(level.max(highest)));
    picture.white() > 1 && highest == Some(1)
}

/// Whether dark means on in this field, as ink on paper does.
fn is_drawing(picture: &Picture, field: &Scalar) -> bool {
    (field.kind.is_bool() || (has_two_values(field) && !picture.has_palette())) && !is_mask(picture)
}

/// Refuses a file whose stored numbers may not be what its maker saw.
fn check_numbers_are_meant(raster: &Raster) -> Result<()> {
    match raster {
        // An optimiser stores the greys 0, 85, 170 and 255 as 0 to 3, and a GIS the classes 0 to 3.
        Raster::Picture(picture) if picture.white() < 255 => Err(Error::input(format!(
            "this picture has only {} levels of grey; give white={white} to read them as 0 to \
             {white}, or white=255 to read them as 0 to 255",
            picture.white() + 1,
            white = picture.white(),
        ))),
        Raster::Numbers(it) if it.encoding.bits == 1 && it.look == Look::BlackIsZero => {
            Err(Error::input(
                "this black and white TIFF may be a drawing or a mask; give black=1,white=0 if \
                 ink is on, or black=0,white=1 if white is",
            ))
        }
        _ => Ok(()),
    }
}

impl<'a> Meaning<'a> {
    pub fn new(raster: &'a Raster, field: &'a Scalar, options: &Options) -> Result<Self> {
        let value_of = |key: &str, text: &str| {
            let refusal = || Error::input(format!("{key} = {text} is not {}", field.range()));
            field.parse(text).map(|bits| number_of(field, bits)).ok_or_else(refusal)
        };
        let option = |key| options.get(key).map(|text| value_of(key, text)).transpose();
        let entry = |(key, text): &(String, String)| {
            Class::parse(key).map(|class| Ok((class, value_of(key, text)?)))
        };
        let legend: Vec<_> = options.0.iter().filter_map(entry).collect::<Result<_>>()?;
        let (other, mut no_data) = (option("other")?, option("nodata")?);
        let given = ["black", "white"].map(|key| options.get(key).and_then(parse_number::<f64>));
        let (has_legend, has_shades) = (!legend.is_empty() || other.is_some(), given != [None; 2]);

        let (usual, white) = match (raster, &field.kind) {
            (Raster::Numbers(numbers), _) => (None, numbers.white()),
            (Raster::Picture(picture), _) if is_drawing(picture, field) => {
                no_data = no_data.or(Some(0.0));
                (Some([1.0, 0.0]), Some(1.0))
            }
            (Raster::Picture(picture), ScalarKind::Float(range)) => {
                let ends = [*range.start(), *range.end()].map(f64::from);
                let ends = if *range.end() == f32::MAX { [0.0, 1.0] } else { ends };
                (picture.shades.or(Some(ends)), Some(1.0))
            }
            (Raster::Picture(picture), _) => (picture.shades, Some(picture.white().into())),
        };
        let is_label = matches!(field.kind, ScalarKind::Label(_)) && !field.kind.is_bool();
        let has_colours = legend.iter().any(|(class, _)| matches!(class, Class::Colour(_)));
        let refusal = if has_legend && has_shades {
            Some("a map has a legend or `black` and `white`, and not both")
        } else if has_shades && white.is_none() {
            Some("`black` and `white` are for pictures, and this map holds its own numbers")
        } else if has_colours && matches!(raster, Raster::Numbers(_)) {
            Some("this map holds numbers and no colours, so its legend goes by number")
        } else if is_label && options.resampling(field) == Some(Method::Mean) {
            Some("choices have no mean; resample by mode, max or nearest")
        } else {
            None
        };
        refusal.map_or(Ok(()), |why| Err(Error::input(why)))?;
        let reading = if has_legend {
            Reading::Legend(legend, other)
        } else if has_shades || usual.is_some() {
            let usual = usual.unwrap_or([0.0, white.unwrap_or_default()]);
            Reading::Shade([0, 1].map(|end| given[end].unwrap_or(usual[end])))
        } else {
            check_numbers_are_meant(raster)?;
            Reading::Number
        };
        Ok(Self { raster, field, reading, no_data })
    }

    fn sample(&self, place: UVec3) -> Option<Sample> {
        match self.raster {
            Raster::Numbers(numbers) => numbers.get(place).map(|number| Sample {
                number: Some(number),
                brightness: numbers.brightness(number),
            }),
            Raster::Picture(picture) => {
                let Pixel { rgba, number } = picture.pixel(place);
                let ([red, green, blue, alpha], white) = (rgba.map(f64::from), picture.white());
                // Rec. 601, with whole weights so that a grey stays exact.
                let luma = (299.0 * red + 587.0 * green + 114.0 * blue) / 1000.0;
                let brightness = luma / f64::from(white);
                let sample = Sample { number: number.map(f64::from), brightness };
                (2.0 * alpha > f64::from(white)).then_some(sample)
            }
        }
    }

    fn colour(&self, place: UVec3) -> Option<[u8; 3]> {
        let Raster::Picture(picture) = self.raster else { return None };
        let [colour @ .., _] = picture.rgba(place.truncate());
        Some(colour)
    }

    fn describe(&self, place: UVec3, number: Option<f64>) -> String {
        let colour = self.colour(place).map(|[r, g, b]| format!("#{r:02x}{g:02x}{b:02x}"));
        match (number.map(exact), colour) {
            (Some(number), Some(colour)) => format!("{number} ({colour})"),
            (number, colour) => number.or(colour).unwrap_or_default(),
        }
    }

    /// One that the field can hold, unless the pixel has no data.
    pub fn value(&self, place: UVec3) -> Result<Option<f64>> {
        let Some(Sample { number, brightness }) = self.sample(place) else { return Ok(None) };
        let refusal = |why: &str| Error::input(format!("{} {why}", self.describe(place, number)));
        let value = match &self.reading {
            Reading::Number => number.ok_or_else(|| {
                refusal("is a colour; say what each one stands for, as in #20a040=2")
            })?,
            Reading::Shade([black, white]) => {
                self.nearest(black * (1.0 - brightness) + white * brightness)
            }
            Reading::Legend(legend, other) => {
                let own = [number.map(Class::Number), self.colour(place).map(Class::Colour)];
                let listed = legend.iter().find(|(class, _)| own.contains(&Some(*class)));
                let value = listed.map(|(_, value)| *value).or(*other);
                value.ok_or_else(|| refusal("is not in the legend; add it, or give `other`"))?
            }
        };
        if self.field.bits_of_float(value).is_some_and(|bits| self.field.allows(bits)) {
            return Ok(Some(value));
        }
        let (name, range) = (&self.field.name, self.field.range());
        Err(Error::input(format!("{name} cannot be {}, which is not {range}", exact(value))))
    }

    fn nearest(&self, value: f64) -> f64 {
        if matches!(self.field.kind, ScalarKind::Float(_)) { value } else { value.round() }
    }

    /// For one of its values, or a mean of them.
    pub fn bits(&self, value: Option<f64>) -> Option<u32> {
        let value = match (&self.field.kind, value.or(self.no_data)?) {
            // The rounding of a mean must not take it past the range.
            (ScalarKind::Float(range), value) => {
                (value as f32).max(*range.start()).min(*range.end()).into()
            }
            (_, value) => value.round(),
        };
        self.field.bits_of_float(value).map(|bits| bits as u32)
    }
}

fn number_of(field: &Scalar, bits: u64) -> f64 {
    match field.kind {
        ScalarKind::Float(_) => f32::from_bits(bits as u32).into(),
        ScalarKind::Integer => (bits as i32).into(),
        _ => bits as f64,
    }
}
