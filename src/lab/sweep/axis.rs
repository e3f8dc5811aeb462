//! One `--vary`: a key and its values.

use super::store::hash_of_file;
use crate::error::{Error, Result};
use crate::scenario::Kind;
use crate::simulation::Source;
use crate::typos;
use crate::units::{list_items, parse_count};

const MAX_VALUES: u64 = 10_000;

#[derive(Debug)]
pub struct Varied {
    pub key: String,
    /// Checked, and each in one spelling.
    pub values: Vec<String>,
    /// Where the values name files, a hash of each, so that a run is done again when its file changes.
    pub contents: Vec<u64>,
}

impl Varied {
    /// Reads `key=a,b,c` or `key=lo..hi:count`. A list may hold ranges.
    pub fn parse(text: &str, source: &Source) -> Result<Self> {
        Self::read(text, source).map_err(|error| error.at(format_args!("--vary {text}")))
    }

    fn read(text: &str, source: &Source) -> Result<Self> {
        let (key, list) = (text.split_once('='))
            .ok_or_else(|| Error::input("write key=a,b,c or key=lo..hi:count"))?;
        let (key, base) = (key.trim(), source.scenario());
        let index = match key {
            "seed" => return Err(Error::input("--seeds and --seed choose the seeds")),
            "population" => None,
            _ => Some(base.declaration.index_of(key)?),
        };
        let kind = index.map(|index| &base.declaration.parameters[index].kind);
        let is_whole = matches!(kind, None | Some(Kind::Integer { .. }));
        let mut values = Vec::new();
        for item in list_items(list) {
            // A path may hold two dots too.
            let is_path = kind == Some(&Kind::File);
            for value in
                if is_path { vec![item.to_owned()] } else { expand(item.trim(), is_whole)? }
            {
                let mut changed = base.clone();
                changed.set(key, &value)?;
                if matches!(source, Source::Saved(_)) {
                    base.check_live_change(&changed)?;
                }
                let value = match index.map(|index| &changed.values[index]) {
                    None => parse_count(&value)?.to_string(),
                    Some(serde_json::Value::String(choice)) => choice.clone(),
                    Some(other) => other.as_f64().map_or(other.to_string(), |n| n.to_string()),
                };
                if values.contains(&value) {
                    return Err(Error::input(format!("the value {value} comes twice")));
                }
                values.push(value);
            }
        }
        let files = values.iter().filter(|_| kind == Some(&Kind::File));
        let contents = files.map(|path| hash_of_file(0, path.as_ref())).collect();
        Ok(Self { key: key.to_owned(), values, contents })
    }
}

/// The evenly spaced values of `lo..hi:count`, both ends included. Anything else is one value.
fn expand(item: &str, is_whole: bool) -> Result<Vec<String>> {
    let Some((low, rest)) = item.split_once("..") else { return Ok(vec![item.to_owned()]) };
    let (high, count) = rest.split_once(':').ok_or_else(|| {
        Error::input(format!("the range needs a number of values, as in {item}:5"))
    })?;
    let number = |text: &str| {
        let plain = text.trim().replace('_', "").parse().ok().filter(|n: &f64| n.is_finite());
        let number = plain.or_else(|| Some(parse_count(text).ok()? as f64));
        let cause = typos::cause(text).map_or(String::new(), |cause| format!(": {cause}"));
        number.ok_or_else(|| Error::input(format!("'{text}' is not a number{cause}")))
    };
    let (low, high, count) = (number(low)?, number(high)?, parse_count(count)?);
    if !(2..=MAX_VALUES).contains(&count) {
        return Err(Error::input(format!("a range has from 2 to {MAX_VALUES} values")));
    }
    let value = |index: u64| {
        let share = index as f64 / (count - 1) as f64;
        let value = low * (1.0 - share) + high * share;
        // Twelve digits turn 0.30000000000000004 into 0.3.
        let tidy = format!("{value:.11e}").parse().unwrap_or(value);
        if is_whole { tidy.round() } else { tidy }.to_string()
    };
    Ok((0..count).map(value).collect())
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
        assert!(list_items("[1,2],3,[[4],[5]]").eq(["[1,2]", "3", "[[4],[5]]"]));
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
