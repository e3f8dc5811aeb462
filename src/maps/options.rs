//! What a user may say about a map, in the same words in every front end.

use super::resample::Method;
use crate::engine::{Scalar, ScalarKind};
use crate::error::{Error, Result};
use crate::units::parse_number;

const NAMES: [&str; 5] = ["resample", "nodata", "black", "white", "other"];
const METHODS: [(&str, Method); 4] = [
    ("mean", Method::Mean),
    ("mode", Method::Mode),
    ("max", Method::Max),
    ("nearest", Method::Nearest),
];

/// Each with its value, sorted. A value for a cell is checked once its field is known.
#[derive(Clone, Default, PartialEq)]
pub struct Options(pub Vec<(String, String)>);

/// What an entry of a legend stands for.
#[derive(Clone, Copy, PartialEq)]
pub enum Class {
    Colour([u8; 3]),
    Number(f64),
}

impl Class {
    pub fn parse(key: &str) -> Option<Self> {
        let Some(hex) = key.strip_prefix('#') else { return parse_number(key).map(Self::Number) };
        let is_hex = hex.len() == 6 && hex.bytes().all(|digit| digit.is_ascii_hexdigit());
        let [_, colour @ ..] = u32::from_str_radix(hex, 16).ok().filter(|_| is_hex)?.to_be_bytes();
        Some(Self::Colour(colour))
    }
}

impl Options {
    pub fn set(&mut self, key: &str, value: &str) -> Result<()> {
        let (key, mut value) = (key.trim().to_lowercase(), value.trim().to_owned());
        match &*key {
            "resample" => {
                value = value.to_lowercase();
                let words = METHODS.map(|(name, _)| name).into_iter().chain(["true", "false"]);
                if !words.clone().any(|word| word == value) {
                    return Err(Error::unknown("way to resample", &value, words));
                }
            }
            "black" | "white" if parse_number::<f64>(&value).is_none() => {
                return Err(Error::input(format!("{key} = '{value}' is not a number")));
            }
            _ if NAMES.contains(&&*key) || Class::parse(&key).is_some() => {}
            _ if key.starts_with('#') => {
                return Err(Error::input(format!("'{key}' is not a colour such as #20a040")));
            }
            _ => return Err(Error::unknown("option of a map", &key, NAMES)),
        }
        self.0.retain(|(known, _)| *known != key);
        self.0.push((key, value));
        self.0.sort();
        Ok(())
    }

    pub fn get(&self, key: &str) -> Option<&str> {
        self.0.iter().find(|(known, _)| known == key).map(|(_, value)| &**value)
    }

    pub fn resampling(&self, field: &Scalar) -> Option<Method> {
        match self.get("resample")? {
            // A thin wall must not get gaps.
            "true" if field.kind.is_bool() => Some(Method::Max),
            "true" if matches!(field.kind, ScalarKind::Float(_)) => Some(Method::Mean),
            "true" => Some(Method::Mode),
            name => METHODS.iter().find(|(known, _)| *known == name).map(|(_, method)| *method),
        }
    }
}
