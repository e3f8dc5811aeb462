//! The origins of many runs that differ only in their settings. Their start is read once.

use std::path::Path;
use std::sync::Arc;

use serde_json::Value;

use super::start::{self, Start};
use super::{Origin, Snapshot, Source, snapshot_file};
use crate::error::{Error, Result};
use crate::scenario::Scenario;
use crate::table::Table;

#[derive(Clone)]
pub struct Origins {
    scenario: Scenario,
    beginning: Beginning,
    /// The founders as they were checked for the last run.
    checked: Option<(Settings, Arc<Start>)>,
}

/// A scenario's values and its population.
type Settings = (Vec<Value>, Option<u64>);

/// No snapshot here has a family tree, since these runs only measure.
#[derive(Clone)]
enum Beginning {
    Founded,
    Saved(Arc<Origin>),
    /// The snapshot that a scenario starts from.
    Continued(Arc<Path>, Arc<Snapshot>),
    File(Arc<Path>, Arc<str>),
    Table(Arc<Table>),
}

impl Origins {
    pub fn new(source: &Source) -> Result<Self> {
        let scenario = source.scenario().clone();
        let beginning = match (source, scenario.start_from.as_deref()) {
            (Source::Saved(snapshot), _) => {
                Beginning::Saved(Origin::saved(snapshot.without_tree().into()).into())
            }
            (_, None) => Beginning::Founded,
            (_, Some(path)) if snapshot_file::is_meant(path, &scenario.inputs) => {
                let snapshot = Snapshot { tree: None, ..Snapshot::read(path, &scenario.inputs)? };
                Beginning::Continued(path.into(), snapshot.into())
            }
            (_, Some(path)) => {
                let text = scenario.inputs.text(path, start::MAX_BYTES);
                Beginning::File(path.into(), text.map_err(|e| e.at(path.display()))?.into())
            }
        };
        Ok(Self { scenario, beginning, checked: None })
    }

    /// As [`super::Simulation::with_founders`].
    #[cfg_attr(not(feature = "python"), allow(dead_code))]
    pub fn with_founders(self, founders: Table) -> Result<Self> {
        match self.beginning {
            Beginning::Founded => Ok(Self { beginning: Beginning::Table(founders.into()), ..self }),
            _ => Err(Error::input("the source has its agents already, so it takes no founders")),
        }
    }

    /// That of the source, after [`Source::set`] with each of these.
    pub fn with<'a>(
        &mut self,
        settings: impl IntoIterator<Item = (&'a str, &'a str)>,
    ) -> Result<Origin> {
        let mut settings = settings.into_iter();
        let mut changed = || {
            let mut scenario = self.scenario.clone();
            settings.try_for_each(|(key, value)| scenario.set(key, value).map(drop))?;
            Ok::<_, Error>(scenario)
        };
        match self.beginning.clone() {
            Beginning::Saved(saved) => {
                let Origin { scenario, state } = Origin::clone(&saved);
                let scenario = settings.try_fold(scenario, |old, (k, v)| old.changed_live(k, v))?;
                Ok(Origin { scenario, state })
            }
            Beginning::Founded => changed().map(Origin::founded),
            Beginning::Continued(path, snapshot) => Origin::continuing(changed()?, &path, snapshot),
            Beginning::File(path, text) => {
                let scenario = changed()?;
                let start = self.founders_for(&scenario, |blueprint| {
                    Start::parse(&text, blueprint).map_err(|error| error.at(path.display()))
                })?;
                Ok(Origin::with_start(scenario, start, text))
            }
            Beginning::Table(table) => {
                let scenario = changed()?;
                let start = self.founders_for(&scenario, |world| Start::of_table(&table, world))?;
                Ok(Origin::with_start(scenario, start, Arc::default()))
            }
        }
    }

    /// The settings decide which positions and species there are, so each needs its own check.
    fn founders_for(
        &mut self,
        scenario: &Scenario,
        check: impl Fn(&crate::worlds::Blueprint) -> Result<Start>,
    ) -> Result<Arc<Start>> {
        let settings = (scenario.drawn_values().collect(), scenario.scale.population);
        let start = match self.checked.take() {
            Some((known, start)) if known == settings => start,
            _ => check(&scenario.blueprint()?)?.into(),
        };
        self.checked = Some((settings, start.clone()));
        Ok(start)
    }
}
