//! One `--vary`, or one column of a design: a key and its values.

use std::collections::HashSet;

use super::store::hash_of_file;
use crate::error::{Error, Result};
use crate::scenario::Kind;
use crate::simulation::Source;
use crate::units::parse_count;

#[derive(Clone, Debug)]
pub struct Varied {
    pub key: String,
    /// Checked, and each in one spelling.
    pub values: Vec<String>,
    /// Where the values name files, a hash of each, so that a run is done again when its file changes.
    pub contents: Vec<u64>,
}

/// `None` for `seed` and `population`, which are counts.
pub fn kind_of<'a>(source: &'a Source, key: &str) -> Result<Option<&'a Kind>> {
    let declaration = &source.scenario().declaration;
    match key {
        "seed" | "population" => Ok(None),
        _ => Ok(Some(&declaration.parameters[declaration.index_of(key)?].kind)),
    }
}

/// Checks that a run from `source` can have this value, and gives it in its one spelling.
pub fn tidy(source: &Source, key: &str, value: &str) -> Result<String> {
    let base = source.scenario();
    if matches!(source, Source::Saved(_)) {
        base.changed_live(key, value)?;
    }
    if kind_of(source, key)?.is_none() {
        return Ok(parse_count(value).map_err(|error| error.at(key))?.to_string());
    }
    Ok(match base.declaration.parameters[base.declaration.index_of(key)?].parse(value)? {
        serde_json::Value::String(choice) => choice,
        other => other.as_f64().map_or_else(|| other.to_string(), |number| number.to_string()),
    })
}

impl Varied {
    pub fn new(key: &str, values: Vec<String>, source: &Source) -> Self {
        let files = values.iter().filter(|_| matches!(kind_of(source, key), Ok(Some(Kind::File))));
        let inputs = &source.scenario().inputs;
        let contents = files.map(|path| hash_of_file(0, path.as_ref(), inputs)).collect();
        Self { key: key.to_owned(), values, contents }
    }

    /// Its values, if all are numbers.
    pub fn numbers(&self) -> Option<Vec<f64>> {
        self.values.iter().map(|value| value.parse().ok().filter(|n: &f64| n.is_finite())).collect()
    }

    /// Reads `key=a,b,c` or `key=lo..hi:count`. A list may hold ranges.
    pub fn parse(text: &str, source: &Source) -> Result<Self> {
        Self::read(text, source).map_err(|error| error.at(format_args!("--vary {text}")))
    }

    fn read(text: &str, source: &Source) -> Result<Self> {
        let (key, list) = (text.split_once('='))
            .ok_or_else(|| Error::input("write key=a,b,c or key=lo..hi:count"))?;
        let key = &key.trim().to_lowercase();
        if key == "seed" {
            return Err(Error::input("--seeds and --seed choose the seeds"));
        }
        kind_of(source, key)?;
        let listed = source.scenario().listed_values(key, list)?;
        let values: Vec<_> = listed.iter().map(|v| tidy(source, key, v)).collect::<Result<_>>()?;
        let mut seen = HashSet::new();
        match values.iter().find(|value| !seen.insert(*value)) {
            Some(value) => Err(Error::input(format!("the value {value} comes twice"))),
            None => Ok(Self::new(key, values, source)),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing;

    fn parse(text: &str) -> Result<Varied> {
        Varied::parse(text, &Source::Fresh(testing::scenario("primordial", "")))
    }

    #[test]
    fn lists_and_ranges_give_tidy_values() {
        for (text, values) in [
            ("mutation.rate=0.1..0.5:5", "0.1 0.2 0.3 0.4 0.5"),
            ("food.spawn_rate=1k, 2e3,10..0:2", "1000 2000 10 0"),
            ("founders.species=1..8:3", "1 5 8"),
            ("population=1k..3k:3", "1000 2000 3000"),
            ("predation.food_chain=TRUE,false", "true false"),
        ] {
            assert_eq!(parse(text).unwrap().values.join(" "), values);
        }
    }

    #[test]
    fn a_bad_axis_is_told_why() {
        for (text, why) in [
            ("mutation.rate", "write key=a,b,c"),
            ("mutation.rat=1", "did you mean 'mutation.rate'"),
            ("mutation.rate=", "not valid"),
            ("mutation.rate=0..2:3", "from 0 to 1"),
            ("mutation.rate=0..1", "as in 0..1:5"),
            ("mutation.rate=0..1:0", "from 2 to"),
            ("mutation.rate=0..inf:3", "not a number"),
            ("founders.species=1..2:5", "comes twice"),
            ("seed=1,2", "--seeds"),
        ] {
            let error = parse(text).unwrap_err().to_string();
            assert!(error.contains(why), "{text}: {error}");
        }
    }
}
