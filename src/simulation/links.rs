//! A world's links, as its user sees them: with the ids of their ends.

use super::{Agents, Simulation};
use crate::engine::Column;
use crate::engine::links::{ENDS, LINKS};
use crate::engine::{Population, Scalar, ScalarKind};
use crate::error::Result;

/// The fields of `links`, with ends that are ids.
pub(crate) fn with_ids(links: &Population) -> Population {
    let member = |column: Column, (_, field): (usize, &Scalar)| {
        let is_end = ENDS.contains(&&*field.name);
        let field = if is_end { Scalar::new(&field.name, ScalarKind::Id) } else { field.clone() };
        // As single words, so that no padding follows.
        column.member(&field.name.clone(), "u32", [field])
    };
    let column = links.scalars().fold(Column::new("link_rows", "LinkRow"), member);
    Population::unsorted(LINKS, 0, links.capacity, vec![column])
}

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
        Ok(Agents { population: with_ids(links), columns: vec![words] })
    }
}
