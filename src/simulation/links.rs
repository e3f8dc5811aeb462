//! A world's links, as its user sees them: with the ids of their ends.

use super::growth::Shortage;
use super::start::links::{CheckedLinks, LinkSource, Members};
use super::{Agents, Simulation};
use crate::error::Result;

impl Simulation {
    pub(crate) async fn links_async(&mut self) -> Result<Agents> {
        self.pack().await?;
        let (links, agents) = (self.blueprint.links()?, self.blueprint.agents());
        let rows = links.read_links(&self.memory, agents).await?;
        let (ids, mut words) = (agents.read_ids(&self.memory).await?, Vec::new());
        for row in rows.chunks_exact(links.columns[0].stride() as usize) {
            let ends =
                row[..2].iter().map(|slot| ids.get(*slot as usize).map_or(u64::MAX, |id| *id));
            words.extend(ends.flat_map(|id| [id as u32, (id >> 32) as u32]));
            words.extend(&row[2..]);
        }
        Ok(Agents { population: links.with_ids(), columns: vec![words] })
    }

    /// Returns the warnings.
    pub(crate) async fn set_links_async(&mut self, source: &LinkSource) -> Result<Vec<String>> {
        self.blueprint.links()?;
        self.step_async(0).await?;
        let members = Members::with_ids(&self.blueprint.agents().read_ids(&self.memory).await?);
        let CheckedLinks { count, words, warnings, .. } =
            source.checked(self.blueprint.links()?, &members)?;
        if count > self.blueprint.links()?.capacity {
            self.grow(Shortage::Links(count)).await?;
        }
        self.blueprint.links()?.write_links(&self.memory, self.blueprint.agents(), words).await?;
        self.memory.run(self.blueprint.linking.iter().flat_map(|linking| &linking.indexing))?;
        self.runner.be_cautious();
        self.note_edit().await.map(|()| warnings)
    }
}
