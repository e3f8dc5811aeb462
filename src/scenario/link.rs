//! A run as the fragment of an address: `#world=vicsek&seed=7`, or `#run=` and a packed scenario.
//!
//! A link is a stranger's file. It is read as a scenario file is, and it can reach no other file.

use std::path::Path;

use base64::prelude::{BASE64_URL_SAFE_NO_PAD, Engine};
use miniz_oxide::deflate::compress_to_vec_zlib;
use miniz_oxide::inflate::{TINFLStatus, decompress_to_vec_zlib_with_limit};
use percent_encoding::percent_decode_str;

use super::Scenario;
use crate::error::{Error, Result};
use crate::inputs::{Inputs, decode};
use crate::units::{byte_size, grouped, parse_count};

/// Every browser takes an address of this length.
const MAX_CHARACTERS: usize = 60_000;
const MAX_UNPACKED_BYTES: usize = 2_000_000;
const CUT_SHORT: &str = "it is cut short or damaged; ask for the whole of it";

/// How a window opens a link's run.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Opening {
    /// The step that it goes to, and pauses at.
    pub step: Option<u64>,
    /// Whether the panels are hidden.
    pub is_embedded: bool,
}

#[derive(Clone, Debug)]
pub struct RunLink {
    pub scenario: Scenario,
    pub opening: Opening,
}

fn unpack(packed: &str) -> Result<Scenario> {
    let bytes = BASE64_URL_SAFE_NO_PAD.decode(packed).map_err(|_| Error::input(CUT_SHORT))?;
    let unpacked = decompress_to_vec_zlib_with_limit(&bytes, MAX_UNPACKED_BYTES);
    let unpacked = unpacked.map_err(|error| match error.status {
        TINFLStatus::HasMoreOutput => Error::input(format!(
            "it unpacks to more than the limit of {}",
            byte_size(MAX_UNPACKED_BYTES as u64)
        )),
        _ => Error::input(CUT_SHORT),
    })?;
    Scenario::from_toml_in(&decode(&unpacked)?, Some(Path::new("")), &Inputs::none())
}

/// Without the line breaks and reply marks of a mail, or the sentence round it.
fn as_sent(fragment: &str) -> String {
    let lines = fragment.lines().map(|line| line.trim_start_matches(['>', ' ']).trim_end());
    let mut whole: String = lines.collect();
    let is_stray = |text: &str| match text.chars().last() {
        Some(')') => !text.contains('('),
        Some(']') => !text.contains('['),
        Some(quote @ ('"' | '\'')) => text.matches(quote).count() % 2 == 1,
        last => last.is_some_and(|mark| ".,;!?>\u{203a}\u{bb}\u{201d}".contains(mark)),
    };
    // No sentence ends in more marks than this.
    for _ in 0..4 {
        if is_stray(&whole) {
            whole.pop();
        }
    }
    whole
}

/// A `+` is a plus, as in `1e+6`.
fn pairs_of(fragment: &str) -> Result<Vec<(String, String)>> {
    let plain = |part: &str| percent_decode_str(part).decode_utf8_lossy().trim().to_owned();
    let mut pairs: Vec<(String, String)> = Vec::new();
    for part in fragment.replace("&amp;", "&").split('&').filter(|part| !part.trim().is_empty()) {
        let (key, value) = part.split_once('=').unwrap_or((part, ""));
        let (key, mut value) = (plain(key).to_lowercase(), plain(value));
        if pairs.iter().any(|(known, _)| *known == key) {
            return Err(Error::input(format!("{key} is set twice")));
        }
        if key == "run" {
            value.retain(|letter| !letter.is_whitespace());
        }
        pairs.push((key, value));
    }
    Ok(pairs)
}

impl Scenario {
    fn file_it_needs(&self) -> Option<&Path> {
        let starts = [&self.start_from, &self.start_links].into_iter().flatten();
        starts.map(|path| &**path).chain(self.files()).next()
    }
}

impl RunLink {
    pub fn is_meant(text: &str) -> bool {
        let text = text.trim_start().to_lowercase();
        ["#", "http://", "https://"].iter().any(|start| text.starts_with(start))
            || ["#world=", "#run="].iter().any(|key| text.contains(key))
    }

    /// Only what follows the `#` counts, so nothing is fetched.
    pub fn read(text: &str) -> Result<Self> {
        let parts = text.split_once('#').or_else(|| text.split_once("%23"));
        Self::from_fragment(parts.map_or("", |(_, fragment)| fragment))
            .map_err(|error| error.at("the link"))
    }

    fn from_fragment(fragment: &str) -> Result<Self> {
        if fragment.len() > MAX_CHARACTERS {
            let most = grouped(MAX_CHARACTERS as u64);
            return Err(Error::input(format!("it is over the limit of {most} characters")));
        }
        let mut pairs = pairs_of(&as_sent(fragment))?;
        let mut take = |key: &str| {
            pairs.iter().position(|(own, _)| own == key).map(|place| pairs.remove(place).1)
        };
        let mut scenario = match (take("world"), take("run")) {
            (Some(preset), None) => Scenario::preset(&preset)?,
            (None, Some(packed)) => unpack(&packed)?,
            (Some(_), Some(_)) => return Err(Error::input("it has both `world` and `run`")),
            (None, None) => {
                return Err(Error::input(
                    "it names no run; write one as in #world=vicsek&seed=7. teem fetches nothing.",
                ));
            }
        };
        let step = take("step").map(|step| parse_count(&step).map_err(|error| error.at("step")));
        let is_embedded = match take("embed").as_deref() {
            None | Some("0" | "false") => false,
            Some("" | "1" | "true") => true,
            Some(_) => return Err(Error::input("embed takes no value")),
        };
        let opening = Opening { step: step.transpose()?, is_embedded };
        pairs.iter().try_for_each(|(key, value)| scenario.set(key, value).map(drop))?;
        if let Some(file) = scenario.file_it_needs() {
            let file = file.display();
            return Err(Error::input(format!(
                "it names the file {file}, and a link can name none"
            )));
        }
        scenario.run_steps = opening.step.or(scenario.run_steps);
        // From here on, only the user names files.
        scenario.inputs = Inputs::default();
        Ok(Self { scenario, opening })
    }

    /// The fragment that holds a scenario, with its `#`. It fails for one that no link can hold.
    pub fn fragment_of(scenario: &Scenario) -> Result<String> {
        if let Some(file) = scenario.file_it_needs() {
            return Err(Error::input(format!("This run needs the file {}.", file.display())));
        }
        let text = scenario.to_brief_toml();
        let packed = BASE64_URL_SAFE_NO_PAD.encode(compress_to_vec_zlib(text.as_bytes(), 9));
        // It leaves 50 characters for `&step=N&embed`.
        if text.len() > MAX_UNPACKED_BYTES || packed.len() + 50 > MAX_CHARACTERS {
            return Err(Error::input("This run holds more than a link can."));
        }
        Ok(format!("#run={packed}"))
    }
}

/// `&step=N` and `&embed`, to be appended to a link.
impl std::fmt::Display for Opening {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.step.iter().try_for_each(|step| write!(f, "&step={step}"))?;
        f.write_str(if self.is_embedded { "&embed" } else { "" })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn packed(text: &str) -> String {
        format!("#run={}", BASE64_URL_SAFE_NO_PAD.encode(compress_to_vec_zlib(text.as_bytes(), 6)))
    }

    #[test]
    fn a_typed_link_sets_what_it_names_however_it_was_passed_on() {
        let mut wanted = Scenario::preset("vicsek/bands").unwrap();
        wanted.set("seed", 7).unwrap().set("noise", 2.5).unwrap().set("population", 1000).unwrap();
        for text in [
            "localhost:8000/#world=vicsek/bands&seed=7&noise=2.5&population=1k",
            " https://example.org/teem/?a=1#World=vicsek%2Fbands&amp;seed=7&noise=2.5&population=1e+3&\n",
            "> Look (https://example.org/%23world=vic\n> sek/bands&seed=7&noise=2.5&population=1k).",
        ] {
            let link = RunLink::read(text).unwrap();
            assert_eq!(link.scenario.to_toml(), wanted.to_toml());
            assert_eq!(link.opening, Opening::default());
        }
    }

    #[test]
    fn a_shared_link_gives_its_scenario_again() {
        let events = "[[events]]\nstep = 5\nset = { seed = 9 }\n";
        let own = toml::Value::from(crate::gpu::shader_file("world_file/starter").unwrap().1);
        for head in [
            "preset = 'primordial/famine'\npopulation = 3000\nmutation.rate = 0.3".to_owned(),
            "preset = 'particle-life/eyes'\ndescription = '<b>\"mine\"</b>'".to_owned(),
            format!("world = 'mine.wgsl'\nworld_source = {own}"),
        ] {
            let text = format!("{head}\nseed = '18446744073709551615'\nview.height = 50\n{events}");
            let mut scenario = Scenario::from_toml(&text).unwrap();
            let opening = Opening { step: Some(30), is_embedded: true };
            let mut link = format!("{}{opening}", RunLink::fragment_of(&scenario).unwrap());
            link.insert_str(40, "\r\n");
            let link = RunLink::read(&link).unwrap();
            scenario.run_steps = Some(30);
            assert_eq!((link.scenario.to_toml(), link.opening), (scenario.to_toml(), opening));
        }
    }

    #[test]
    fn a_link_that_was_shared_with_a_release_opens_whole() {
        let RunLink { scenario, opening } =
            RunLink::read(include_str!("../../tests/fixtures/slime-v3.link")).unwrap();
        let run = (&*scenario.preset, scenario.seed, scenario.scale.population, opening.step);
        assert_eq!(run, ("slime", Some(3), Some(12_000), Some(37)));
        assert_eq!(
            (&scenario.view.centre[..], scenario.view.glow),
            (&[240.0, 135.0][..], Some(true))
        );
        let last = scenario.events.all()[2].to_toml();
        assert_eq!(last.trim(), "[[events]]\nstep = 30\nset = { turn = 67.0 }");
    }

    #[test]
    fn a_bad_link_is_refused_with_its_cause() {
        let whole = packed("preset = 'vicsek'\nseed = 7");
        for end in 6..whole.len() {
            assert!(RunLink::read(&whole[..end]).unwrap_err().to_string().contains("cut short"));
        }
        let life =
            toml::Value::from(Scenario::preset("life").unwrap().model.file().unwrap().text());
        let later_map = format!(
            "preset = 'life'\n[[events]]\nstep = 1\nworld_source = {life}\n\
             [[events]]\nstep = 2\nlattices = {{ alive = 'Cargo.toml' }}"
        );
        for (text, cause) in [
            (packed(&"\n".repeat(MAX_UNPACKED_BYTES + 1)), "unpacks to more"),
            (format!("#world={}", "x".repeat(MAX_CHARACTERS)), "over the limit"),
            ("https://example.org/run.toml".to_owned(), "fetches nothing"),
            ("#world=vicsek&seed=1&seed=2".to_owned(), "set twice"),
            ("#world=vicsek&endpoint=http://localhost".to_owned(), "unknown"),
            ("#world=primordial&land.map=docs/a.png".to_owned(), "can name none"),
            (packed("preset = 'vicsek'\nstart_from = 'a.teem'"), "can name none"),
            (packed("world = 'wgsl/world_file/starter.wgsl'"), "not among the files"),
            (packed(&later_map), "not among the files"),
        ] {
            let error = RunLink::read(&text).unwrap_err().to_string();
            assert!(error.starts_with("the link: ") && error.contains(cause), "{cause}: {error}");
        }
    }
}
