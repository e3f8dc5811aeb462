//! A scenario's `[view]`: where the camera is and how the picture looks. It never changes the run.

use serde_json::{Value, json};

use super::Scenario;
use super::file::Entry;
use super::file::toml_count;
use crate::error::{Error, Result};
use crate::render::{Colouring, Viewpoint};
use crate::units::{parse_count, parse_number};

/// The first that no parameter has taken is the table's name.
const NAMES: [&str; 2] = ["view", "camera"];

/// Each key, its type in JSON Schema, and its meaning.
const KEYS: [(&str, &str, &str); 8] = [
    ("centre", "array", "The place in the middle of the picture."),
    ("height", "number", "The height of the picture there, in the world's units."),
    ("yaw", "number", "In 3D, how far the camera has gone round, in degrees."),
    ("pitch", "number", "In 3D, how far it looks down, in degrees."),
    ("follow", "integer", "The id of an agent that the camera stays on while it lives."),
    ("colour", "string", "The field that colours the agents."),
    ("trails", "boolean", "Whether agents leave trails."),
    ("glow", "boolean", "Whether they glow."),
];

fn read_entry(view: &mut Viewpoint, key: &str, entry: &Entry<'_>) -> Result<()> {
    let invalid = |wanted: &str| {
        Error::input(format!("{} = {} is not valid; it must be {wanted}", entry.key, entry.source))
    };
    let number = |range: std::ops::RangeInclusive<f32>, wanted| {
        let number = parse_number(entry.source).filter(|number| range.contains(number));
        number.map(Some).ok_or_else(|| invalid(wanted))
    };
    let switch =
        || entry.source.to_lowercase().parse().map(Some).map_err(|_| invalid("true or false"));
    match key {
        "centre" | "center" => {
            let list = entry.source.parse::<toml::Value>().ok();
            let place = list.and_then(|list| list.try_into::<Vec<f32>>().ok());
            let is_place = |place: &Vec<f32>| {
                matches!(place.len(), 2 | 3) && place.iter().all(|n| n.is_finite())
            };
            view.centre = place.filter(is_place).ok_or_else(|| invalid("[x, y] or [x, y, z]"))?;
        }
        "height" => view.height = number(f32::MIN_POSITIVE..=f32::MAX, "a number above 0")?,
        "yaw" => view.yaw = number(-360.0..=360.0, "a number from -360 to 360")?,
        "pitch" => view.pitch = number(-90.0..=90.0, "a number from -90 to 90")?,
        "follow" => view.follow = Some(parse_count(entry.text()).map_err(|_| invalid("an id"))?),
        "colour" | "color" => view.colour = Some(entry.text().trim().to_lowercase()),
        "trails" => view.trails = switch()?,
        "glow" => view.glow = switch()?,
        _ => return Err(Error::unknown("key of the view", key, KEYS.map(|(key, ..)| key))),
    }
    Ok(())
}

impl Scenario {
    fn view_table(&self) -> Option<&'static str> {
        let keys = self.declaration.parameters.iter().map(|it| it.key.split('.').next());
        NAMES.into_iter().find(|name| keys.clone().all(|key| key != Some(name)))
    }

    /// The entry's key within the view's table, if it is in that.
    pub(super) fn key_in_view<'a>(&self, entry: &'a Entry<'_>) -> Option<&'a str> {
        let (table, key) = entry.key.split_once('.')?;
        (Some(table) == self.view_table()).then_some(key)
    }

    /// A view among `entries` replaces the whole of the one that it had.
    pub(super) fn read_view(&mut self, entries: &[Entry<'_>]) -> Result<()> {
        let mut own = None;
        for entry in entries {
            let Some(key) = self.key_in_view(entry) else { continue };
            read_entry(own.get_or_insert_default(), key, entry)
                .map_err(|error| entry.blame(error))?;
        }
        own.into_iter().for_each(|own| self.view = own);
        Ok(())
    }

    /// The table with its heading, or nothing for the world's own view.
    pub(super) fn view_lines(&self) -> Vec<String> {
        let Viewpoint { centre, height, yaw, pitch, follow, colour, trails, glow } = &self.view;
        let number = |number: &Option<f32>| number.map(|number| format!("{number:?}"));
        let values = [
            (!centre.is_empty()).then(|| format!("{centre:?}")),
            number(height),
            number(yaw),
            number(pitch),
            follow.map(toml_count),
            colour.as_deref().map(|field| toml::Value::from(field).to_string()),
            trails.map(|is_on| is_on.to_string()),
            glow.map(|is_on| is_on.to_string()),
        ];
        let lines = KEYS
            .iter()
            .zip(values)
            .filter_map(|((key, ..), value)| Some(format!("{key} = {}", value?)));
        let Some(table) = self.view_table().filter(|_| self.view != Viewpoint::default()) else {
            return Vec::new();
        };
        let heading = format!("\n# How the window, pictures and videos show it.\n[{table}]");
        [heading].into_iter().chain(lines).collect()
    }

    /// The table's name and its JSON Schema.
    pub(super) fn view_schema(&self) -> Option<(&'static str, Value)> {
        let key = |(key, kind, doc): (&str, _, _)| {
            (key.to_owned(), json!({ "description": doc, "type": kind }))
        };
        let schema = json!({
            "description": "How the window, pictures and videos show the world.",
            "type": "object",
            "properties": serde_json::Map::from_iter(KEYS.map(key)),
            "additionalProperties": false,
        });
        Some((self.view_table()?, schema))
    }

    /// That the view names a field which the agents lack. An event may yet give it to them.
    pub(crate) fn view_warning(&self) -> Option<String> {
        let field = self.view.colour.as_deref()?;
        let why = Colouring::field_named(self.blueprint().ok()?.agents(), field).err()?;
        Some(format!("the view's colour is left out: {why}"))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_view_is_written_as_it_was_read() {
        let text = "preset = 'primordial'\n[View]\ncenter = [1, 2.5]\nheight = 300\nyaw = -10\n\
                    pitch = 20\nfollow = 7\ncolor = 'Speed'\ntrails = true\nglow = false";
        let scenario = Scenario::from_toml(text).unwrap();
        let expected = Viewpoint {
            centre: vec![1.0, 2.5],
            height: Some(300.0),
            yaw: Some(-10.0),
            pitch: Some(20.0),
            follow: Some(7),
            colour: Some("speed".into()),
            trails: Some(true),
            glow: Some(false),
        };
        assert_eq!((&scenario.view, scenario.view_warning()), (&expected, None));
        assert_eq!(Scenario::from_toml(&scenario.to_toml()).unwrap().view, expected);
    }

    #[test]
    fn a_mistake_in_a_view_is_named() {
        let read =
            |line: &str| Scenario::from_toml(&format!("preset = 'primordial'\n[view]\n{line}"));
        for (line, message) in [
            ("centre = [1]", "line 3: view.centre = [1] is not valid; it must be [x, y] or"),
            ("centre = [1, nan]", "it must be [x, y] or"),
            ("height = 0", "a number above 0"),
            ("pitch = 91", "from -90 to 90"),
            ("follow = -1", "an id"),
            ("trails = 1", "true or false"),
            ("hieght = 1", "did you mean 'height'?"),
        ] {
            let error = read(line).unwrap_err().to_string();
            assert!(error.contains(message), "{error}");
        }
        let warning = read("colour = 'sped'").unwrap().view_warning().unwrap();
        assert!(warning.contains("did you mean 'speed'?"), "{warning}");
    }

    #[test]
    fn a_parameter_called_view_keeps_its_name() {
        let world = "//! @space(9, 9) @founders(1)
            struct Params {
                /// @default(1)
                view: f32,
            }
            struct Agent { position: vec2f }
            fn found() -> Agent { return Agent(random_position()); }
            fn act() {}";
        let mut scenario = Scenario::from_wgsl(world).unwrap();
        scenario.set("view", 2).unwrap().view.height = Some(3.0);
        let again = Scenario::from_toml(&scenario.to_toml()).unwrap();
        assert_eq!((again.value_of("view"), again.view.height), (2.0.into(), Some(3.0)));
    }
}
