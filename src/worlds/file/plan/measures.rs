//! The columns that a world adds to the census: its measures, such as those marked `@sum`, and then
//! the numbers of its state.

use std::collections::HashSet;

use super::formula;
use super::relations::are_of_a_link;
use super::state::State;
use super::usage::Usages;
use crate::engine::links::{LINKS, MAX_DEGREE};
use crate::engine::measures::{MAX_BINS, MAX_MEASURES, Statistic};
use crate::worlds::file::language::{MEASURES, Site};
use crate::worlds::file::limits::check_limit;
use crate::worlds::file::problem::{Checked, Problem, Span};
use crate::worlds::file::read::{Argument, Number, Parsed, SyntaxTree};

/// The census or the lab's tables have columns of these names, or that begin so.
const TAKEN: &[&str] = &[
    "step",
    "population",
    "births",
    "refused_births",
    "sampled_agents",
    "lattice",
    "seed",
    "seconds",
    "run",
    "status",
    "state_hash",
    "adapter",
    "error",
    "arm",
    "replicate",
];

const TAKEN_PREFIXES: [&str; 2] = ["population_", "deaths_"];

/// What the census has of a world with links. The last bin counts all from there up.
const DEGREES: [(&str, Statistic); 3] = [
    ("mean_degree", Statistic::Mean),
    ("max_degree", Statistic::Max),
    ("degrees", Statistic::Histogram(51)),
];

/// One number of a measure.
#[derive(Debug)]
pub struct MeasureColumn {
    pub name: String,
    /// Empty for a number of the world's state, and for a measure of teem's own.
    pub function: String,
    /// Such as `.x`, where the function returns a vector. For one of teem's own, all its WGSL.
    pub part: String,
    pub number: Number,
    pub statistic: Statistic,
    /// For a histogram, the bins of those before it.
    pub first_bin: Option<usize>,
    pub site: Site,
    /// Whether `update_globals` reads it, so that each step must work it out.
    pub is_in_step: bool,
}

impl MeasureColumn {
    /// The fault of a histogram, in words.
    pub fn overflow(&self) -> Option<String> {
        let (name, last) = (&self.function, self.statistic.bins().checked_sub(1)?);
        Some(format!("gives `{name}` a value above {last}, the last bin of its `@histogram`"))
    }
}

fn bins(file: &SyntaxTree, argument: &Argument, earlier: usize) -> Checked<usize> {
    let bins = formula::evaluate(file, argument, &[])?;
    if bins < 1.0 || bins.fract() != 0.0 {
        return Err(Problem::at(&argument.span, "the bins are a whole number, from 1"));
    }
    let all = earlier.saturating_add(bins as usize);
    check_limit(all, MAX_BINS, &argument.span, "bins in all histograms").map(|()| bins as usize)
}

/// Whether `update_globals` reads the measure `name`.
fn is_in_step(parsed: &Parsed, usages: &Usages, name: &str) -> bool {
    let Some(place) = parsed.tree.place_of_measures() else { return false };
    let mut members = parsed.helpers.item("Measures").into_iter().flat_map(|all| &all.members);
    let bit = members.position(|it| it.name == name).and_then(|it| 1u64.checked_shl(it as u32));
    bit.is_some_and(|bit| usages.of_argument("update_globals", place).read & bit != 0)
}

pub fn read(parsed: &Parsed, state: &State, usages: &Usages) -> Checked<Vec<MeasureColumn>> {
    let (file, mut columns) = (&parsed.tree, Vec::<MeasureColumn>::new());
    let fields = state.moving(!state.bit_of("position")).map(|(_, leaf, _)| &*leaf.name);
    let both = |name| [format!("mean_{name}"), format!("sd_{name}")];
    let means: Vec<_> = fields.chain(["generation"]).flat_map(both).collect();
    let mut names: HashSet<_> =
        TAKEN.iter().map(|&name| name.to_owned()).chain(means.clone()).collect();
    if file.hook("update_globals").is_some() {
        names.insert("stopped_at".to_owned());
    }
    names.extend(file.has_links().then(|| LINKS.to_owned()));
    let prefixes = TAKEN_PREFIXES.map(String::from).into_iter();
    let prefixes: Vec<_> = prefixes.chain(means.iter().map(|mean| format!("{mean}_"))).collect();
    let mut claim = |name: &str, span: &Span| {
        let is_free = !prefixes.iter().any(|it| name.starts_with(it)) && names.insert(name.into());
        let message = format!("the census has a column `{name}` of its own; choose another name");
        is_free.then_some(()).ok_or(Problem::at(span, message))
    };
    for item in &file.items {
        let Some(kind) = item.doc.one_of(&MEASURES)?.map(|kind| kind.name) else { continue };
        let (arguments, result) = parsed.types.signature(&item.name);
        let (vector, result) = (parsed.vector(), result.unwrap_or_default());
        let is_of_links = are_of_a_link(parsed, &arguments);
        let arguments: Vec<_> = arguments.iter().map(String::as_str).collect();
        let parts: &[&str] = match (kind, &*result) {
            ("histogram", _) if result != "u32" => &[],
            (_, "bool" | "f32" | "u32" | "i32") if kind != "count" || result == "bool" => &[""],
            ("sum" | "mean" | "min" | "max", "vec2f") => &[".x", ".y"],
            ("sum" | "mean" | "min" | "max", "vec3f") => &[".x", ".y", ".z"],
            _ => &[],
        };
        let is_of_cells = arguments == ["Cell"] || arguments == ["Cell", &vector];
        let fits = if kind == "derived" {
            arguments == ["Measures"]
        } else {
            is_of_cells || is_of_links || arguments == ["Agent"]
        };
        if parts.is_empty() || !fits {
            let name = &item.name;
            let result = match kind {
                "count" => "bool",
                "histogram" => "u32",
                _ => "f32",
            };
            let hint = match kind {
                "derived" => format!("write: fn {name}(all: Measures) -> f32"),
                _ => format!(
                    "write: fn {name}(me: Agent) -> {result}, or fn {name}(cell: Cell) -> {result}"
                ),
            };
            return Err(Problem::at(
                &item.span,
                format!("this is the wrong signature for `@{kind}`"),
            )
            .hint(hint));
        }
        let number = match &*result {
            "bool" => Number::Bool,
            "u32" => Number::Unsigned,
            "i32" => Number::Signed,
            _ => Number::Float,
        };
        let site = match (kind, is_of_cells) {
            ("derived", _) => Site::DerivedMeasures,
            (_, true) => Site::CellMeasures,
            _ if is_of_links => Site::LinkMeasures,
            (_, false) => Site::AgentMeasures,
        };
        let earlier_bins = columns.iter().map(|column| column.statistic.bins()).sum();
        let statistic = match (kind, item.doc.arguments("histogram")) {
            (_, [argument]) => Statistic::Histogram(bins(file, argument, earlier_bins)?),
            ("mean", _) => Statistic::Mean,
            ("min", _) => Statistic::Min,
            ("max", _) => Statistic::Max,
            _ => Statistic::Sum,
        };
        for part in parts {
            let name = format!("{}{}", item.name.to_lowercase(), part.replace('.', "_"));
            claim(&name, &item.span)?;
            check_limit(columns.len() + 1, MAX_MEASURES, &item.span, "measures")?;
            columns.push(MeasureColumn {
                name,
                function: item.name.clone(),
                part: part.to_string(),
                number,
                statistic,
                first_bin: (statistic.bins() > 0).then_some(earlier_bins),
                site,
                is_in_step: is_in_step(parsed, usages, &item.name),
            });
        }
    }
    if let Some(links) = file.doc.get("links") {
        let own = state.fields.iter().find(|field| field.name == "degree");
        let first_bin = columns.iter().map(|column| column.statistic.bins()).sum();
        for (name, statistic) in DEGREES {
            let taken = file.item(name).map(|item| &item.span).or(own.map(|field| &field.span));
            claim(name, taken.unwrap_or(&links.span))?;
            let last = statistic.bins().checked_sub(1);
            columns.push(MeasureColumn {
                name: name.to_owned(),
                function: String::new(),
                part: format!("min(own_degree(), {}u)", last.map_or(MAX_DEGREE, |it| it as u32)),
                number: Number::Unsigned,
                statistic,
                first_bin: last.map(|_| first_bin),
                site: Site::AgentMeasures,
                is_in_step: false,
            });
        }
    }
    for count in file.used_cell_counts() {
        let Some(stock) = state.stocks.iter().find(|it| it.name == count.lattice) else { continue };
        check_limit(columns.len() + 1, MAX_MEASURES, &stock.span, "measures")?;
        let test =
            if stock.choices.is_empty() { String::new() } else { format!(" == {}u", count.value) };
        columns.push(MeasureColumn {
            function: String::new(),
            part: format!("cell_at(item).{}{test}", stock.name),
            number: Number::Bool,
            statistic: Statistic::Unlisted,
            first_bin: None,
            site: Site::CellMeasures,
            is_in_step: is_in_step(parsed, usages, &count.name),
            name: count.name,
        });
    }
    for field in &state.globals {
        for leaf in &field.leaves {
            claim(&leaf.name, &field.span)?;
            columns.push(MeasureColumn {
                name: leaf.name.clone(),
                function: String::new(),
                part: leaf.path.clone(),
                number: leaf.number,
                statistic: Statistic::Global,
                first_bin: None,
                site: Site::DerivedMeasures,
                is_in_step: false,
            });
        }
    }
    Ok(columns)
}
