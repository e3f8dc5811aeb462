//! The kernels that work out a world file's measures, for a census or for a step.

use super::blueprint::Parts;
use super::shader::Writer;
use super::{imports, lines};
use crate::engine::Population;
use crate::engine::measures::{Measure, Measures, Statistic};
use crate::engine::reduction::NumberType;
use crate::engine::roster::Roster;
use crate::error::Result;
use crate::gpu::{Bindings, DispatchSize, Kernel, Literal};
use crate::worlds::file::language::Site;
use crate::worlds::file::plan::{MeasureColumn, Plan};
use crate::worlds::file::read::Number;
use crate::worlds::file::skeleton::filled;

const OF_A_LINK: [&str; 3] = ["load_link(item)", "agent_at(2u * item)", "agent_at(2u * item + 1u)"];

fn number_type(column: &MeasureColumn) -> NumberType {
    match column.number {
        Number::Float => NumberType::Float,
        Number::Signed => NumberType::Signed,
        Number::Unsigned | Number::Bool => NumberType::Unsigned,
    }
}

/// WGSL for how many items the measures of a site are over.
fn item_count(site: Site) -> &'static str {
    match site {
        Site::AgentMeasures => "agent_counts.live",
        Site::CellMeasures => "lattice_counts.live",
        Site::LinkMeasures => "link_counts.live",
        _ => "1u",
    }
}

impl Plan {
    /// Of the file's own, which its code can read.
    pub(super) fn has_histograms(&self) -> bool {
        self.measures.iter().any(|column| column.first_bin.is_some() && !column.function.is_empty())
    }
}

impl Writer<'_> {
    /// Statements that make `all`, with the wanted ones of its members.
    pub fn all_measures(&self, is_wanted: fn(&MeasureColumn) -> bool) -> Vec<String> {
        let columns = self.plan.measures.iter().enumerate();
        let columns = columns.filter(|(_, it)| it.site != Site::DerivedMeasures && is_wanted(it));
        let columns = columns
            .filter(|(_, it)| !it.function.is_empty() || it.statistic == Statistic::Unlisted);
        let members = columns.map(|(index, it)| {
            let (ty, count) = (number_type(it).wgsl(), item_count(it.site));
            let value = match it.statistic {
                Statistic::Mean => format!("sum_over({index}u, {ty}, max({count}, 1u))"),
                Statistic::Min => format!("extreme_in({index}u, {ty}, false)"),
                Statistic::Max => format!("extreme_in({index}u, {ty}, true)"),
                Statistic::Histogram(bins) => {
                    format!(
                        "histogram_in({index}u, {}u, {bins}u, {count})",
                        it.first_bin.unwrap_or(0)
                    )
                }
                _ => format!("sum_over({index}u, {ty}, 1u)"),
            };
            match it.statistic {
                Statistic::Unlisted => format!("all.{} = {value};", it.name),
                _ => format!("all.{}{} = {value};", it.function, it.part),
            }
        });
        let start = ["var all: helper_Measures;", "all.population = f32(agent_counts.live);"];
        start.map(String::from).into_iter().chain(members).collect()
    }

    /// The statement that adds the variable `bits` to the column's histogram, if it is one.
    fn binning(&self, column: &MeasureColumn) -> Option<String> {
        let (first, overflow) = column.first_bin.zip(column.overflow())?;
        let reason = 1 + self.plan.reasons().iter().position(|it| *it == overflow)?;
        Some(format!("add_to_bin({first}u, {}u, bits, {reason}u);", column.statistic.bins()))
    }

    pub fn measures(&self, site: Site) -> Result<String> {
        let (mut additions, arguments) = match site {
            Site::AgentMeasures => (Vec::new(), &["load_me(item)"][..]),
            Site::CellMeasures => (Vec::new(), &["cell_at(item)", "centre_of(item)"][..]),
            Site::LinkMeasures => (Vec::new(), &OF_A_LINK[..]),
            _ => (self.all_measures(|_| true), &["all"][..]),
        };
        let (mut runs, mut endings) = (String::new(), Vec::new());
        for (index, column) in
            self.plan.measures.iter().enumerate().filter(|(_, it)| it.site == site)
        {
            let value = match column.statistic {
                Statistic::Global => "helper_globals".to_owned(),
                _ if site == Site::LinkMeasures => {
                    let first = &self.plan.parsed.types.signature(&column.function).0[0];
                    self.call(&column.function, &arguments[usize::from(first != "Link")..])
                        .unwrap_or_default()
                }
                _ => self.call(&column.function, arguments).unwrap_or_default(),
            };
            let (bits, ty) = (column.number.bits(&(value + &column.part)), number_type(column));
            let guard = if column.is_in_step { "" } else { "if !IS_IN_STEP " };
            runs += &format!("var<private> run_{index}: Run;\n");
            additions.push(format!(
                "{guard}{{ let bits = {bits}; run_{index} = run_with(run_{index}, {index}u, bits, {}); {} }}",
                ty.wgsl(),
                self.binning(column).unwrap_or_default()
            ));
            endings.push(format!("end_run(run_{index});"));
        }
        let reads_histograms = site == Site::DerivedMeasures && self.plan.has_histograms();
        filled(
            "measures",
            &[
                (
                    "imports",
                    &imports(&[
                        (reads_histograms, "world_file/histograms"),
                        (site == Site::LinkMeasures, "world_file/links/ends"),
                    ]),
                ),
                ("runs", &runs),
                ("count", &item_count(site)),
                ("additions", &lines(additions)),
                ("endings", &lines(endings)),
            ],
        )
    }
}

impl Parts<'_> {
    /// Without their kernels.
    fn measure_columns(&self) -> Measures {
        let measure = |column: &MeasureColumn| Measure {
            name: column.name.clone(),
            number_type: number_type(column),
            statistic: column.statistic,
            population: match column.site {
                Site::LinkMeasures => {
                    1 + usize::from(self.stocks.is_some()) + self.plan.state.globals.len().min(1)
                }
                site => (site == Site::CellMeasures).into(),
            },
        };
        let columns = self.plan.measures.iter().map(measure).collect();
        let can_stop = self.plan.shaders.get(&Site::Globals).is_some_and(|it| it.calls("stop"));
        Measures { columns, kernels: Vec::new(), can_stop }
    }

    pub fn measuring(&self) -> Measures {
        Measures { kernels: self.measuring_kernels(false), ..self.measure_columns() }
    }

    /// With the records of a step, or else with those of a census.
    pub fn measuring_at(&self, site: Site, is_in_step: bool) -> Bindings {
        let measures = self.measure_columns();
        let records = if is_in_step { measures.step_output() } else { measures.output() };
        (self.with(site).and(measures.bindings(&records)))
            .with("lattice_counts", &self.cells().unwrap_or(self.agents()).counts)
            .constant("IS_IN_STEP", is_in_step)
    }

    pub fn measuring_kernels(&self, is_in_step: bool) -> Vec<Kernel> {
        let sizes = [
            (Site::AgentMeasures, Some(self.agents().each_tile())),
            (Site::CellMeasures, self.cells().map(Population::each_tile)),
            (Site::LinkMeasures, self.links.as_ref().map(|links| links.population.each_tile())),
            (Site::DerivedMeasures, Some(DispatchSize::ONE_GROUP)),
        ];
        let kernel = |(site, size): (Site, Option<DispatchSize>)| {
            let is_due = |it: &MeasureColumn| it.site == site && (it.is_in_step || !is_in_step);
            let size = size.filter(|_| self.plan.measures.iter().any(is_due))?;
            let locating = self.roster.iter().filter(move |_| site == Site::LinkMeasures);
            let reducing =
                self.measuring_at(site, is_in_step).kernel("world_file/measure_tiles", size);
            Some(locating.map(Roster::locating).chain([reducing]))
        };
        sizes.into_iter().filter_map(kernel).flatten().collect()
    }
}
