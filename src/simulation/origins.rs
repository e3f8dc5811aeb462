//! The origins of many runs that differ only in their settings. Their start is read once.

use std::path::Path;
use std::sync::Arc;

use serde_json::Value;

use super::start::links::{CheckedLinks, LinkSource};
use super::start::{self, Start};
use super::{Origin, Snapshot, Source, snapshot_file};
use crate::error::{Error, Result};
use crate::scenario::Scenario;
use crate::table::Table;

#[derive(Clone)]
pub struct Origins {
    scenario: Scenario,
    beginning: SharedStart,
    /// The founders as they were checked for the last run.
    checked: Option<(Settings, Arc<Start>)>,
    links: Option<LinkSource>,
    /// The links as they were checked for the last run, and the number of its founders.
    checked_links: Option<(u32, Arc<CheckedLinks>)>,
}

/// A scenario's values and its population.
type Settings = (Vec<Value>, Option<u64>);

/// No snapshot here has a family tree, since these runs only measure.
#[derive(Clone)]
enum SharedStart {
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
                SharedStart::Saved(Origin::saved(snapshot.without_tree().into()).into())
            }
            (_, None) => SharedStart::Founded,
            (_, Some(path)) if snapshot_file::is_meant(path, &scenario.inputs) => {
                let snapshot = Snapshot::read(path, &scenario.inputs)?.without_tree();
                SharedStart::Continued(path.into(), snapshot.into())
            }
            (_, Some(path)) => {
                SharedStart::File(path.into(), start::read_text(path, &scenario.inputs)?.into())
            }
        };
        let links = LinkSource::named_by(&scenario)?;
        Ok(Self { scenario, beginning, checked: None, links, checked_links: None })
    }

    /// As [`super::Simulation::with_founders`].
    #[cfg_attr(not(feature = "python"), allow(dead_code))]
    pub fn with_founders(self, founders: Table) -> Result<Self> {
        match self.beginning {
            SharedStart::Founded => {
                Ok(Self { beginning: SharedStart::Table(founders.into()), ..self })
            }
            _ => Err(Error::input("the source has its agents already, so it takes no founders")),
        }
    }

    /// In place of the world's founding links, and of any that the scenario names.
    #[cfg_attr(not(feature = "python"), allow(dead_code))]
    pub fn with_links(self, links: LinkSource) -> Result<Self> {
        match self.beginning {
            SharedStart::Saved(_) | SharedStart::Continued(..) => {
                Err(Error::input("a snapshot holds its own links, so it takes no others"))
            }
            _ => Ok(Self { links: Some(links), ..self }),
        }
    }

    /// That of the source, after [`Source::set`] with each of these.
    pub fn with<'a>(
        &mut self,
        settings: impl IntoIterator<Item = (&'a str, &'a str)>,
    ) -> Result<Origin> {
        let origin = self.without_links(settings)?;
        let Some(source) = &self.links else { return Ok(origin) };
        // No setting changes the fields of a link or the ids in a table.
        let founders = origin.scenario.blueprint()?.agents().founders;
        let links = match self.checked_links.take() {
            Some((known, links)) if known == founders => links,
            _ => origin.checked_links(source)?.into(),
        };
        self.checked_links = Some((founders, links.clone()));
        Ok(origin.with_links(links))
    }

    fn without_links<'a>(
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
            SharedStart::Saved(saved) => {
                let scenario = saved.scenario.clone();
                let scenario = settings.try_fold(scenario, |old, (k, v)| old.changed_live(k, v))?;
                Ok(Origin { scenario, ..Origin::clone(&saved) })
            }
            SharedStart::Founded => changed().map(Origin::founded),
            SharedStart::Continued(path, snapshot) => {
                Origin::continuing(changed()?, &path, snapshot)
            }
            SharedStart::File(path, text) => {
                let scenario = changed()?;
                let start = self.founders_for(&scenario, |blueprint| {
                    Start::parse(&text, blueprint).map_err(|error| error.at(path.display()))
                })?;
                Ok(Origin::with_start(scenario, start, text))
            }
            SharedStart::Table(table) => {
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
