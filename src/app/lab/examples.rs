//! The example protocols fitted to the running world, and what a protocol would change in it.

use serde_json::Value;

use crate::scenario::Scenario;

const BLANK: &str = "\
hypothesis = \"What do you expect?\"
duration_seconds = 10
replicates = 4
metrics = [\"population\"]

[changes]
";

/// Each example's name and text, and last a blank protocol.
pub fn examples(scenario: &Scenario) -> Vec<(&'static str, String)> {
    let fitted = |&(name, text): &(&'static str, &str)| {
        let lines = text.lines().skip_while(|line| !line.starts_with("hypothesis"));
        let fit = |line: &str| in_proportion(line, scenario).unwrap_or_else(|| line.to_owned());
        (name, lines.map(|line| fit(line) + "\n").collect())
    };
    scenario
        .model
        .entry()
        .iter()
        .flat_map(|world| world.protocols)
        .map(fitted)
        .chain([("blank", BLANK.to_owned())])
        .collect()
}

/// An example is written against the world's defaults. For "half as many" to stay true, its
/// `key = value` must keep that proportion to the running value.
fn in_proportion(line: &str, scenario: &Scenario) -> Option<String> {
    let (key, written) = line.split_once(" = ")?;
    let (parameter, running) = scenario.settings().find(|(parameter, _)| parameter.key == key)?;
    let value = written.parse::<f64>().ok()? * running.as_f64()? / parameter.default.as_f64()?;
    let rounded = format!("{value:.4e}").parse::<f64>().ok()?.to_string();
    parameter.parse(&rounded).ok().map(|_| format!("{key} = {rounded}"))
}

/// A line for each parameter that differs, with both its values.
pub fn changes(control: &Scenario, treatment: &Scenario) -> Vec<String> {
    let text = |value: &Value| value.as_f64().map_or(value.to_string(), |n| n.to_string());
    let pairs = control.settings().zip(&treatment.values);
    let pairs = pairs.map(|((parameter, old), new)| (&parameter.key, text(old), text(new)));
    let differing = pairs.filter(|(_, old, new)| old != new);
    differing.map(|(key, old, new)| format!("{key}: from {old} to {new}")).collect()
}
