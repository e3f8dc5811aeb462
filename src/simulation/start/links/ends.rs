//! Finds the agents that the ends of links stand for.

use std::collections::HashMap;

use crate::delimited::number::is_missing;
use crate::delimited::number::is_number;
use crate::units::grouped;

/// The agents that links may join.
pub struct Members {
    pub count: u32,
    /// Each id with its slot, rising. Without it, an agent's id is its slot.
    listed: Option<Vec<(u64, u32)>>,
}

impl Members {
    pub fn numbered(count: u32) -> Self {
        Self { count, listed: None }
    }

    /// `ids` are in the order of the slots.
    pub fn with_ids(ids: &[u64]) -> Self {
        let mut listed: Vec<_> = ids.iter().copied().zip(0..).collect();
        listed.sort_unstable();
        Self { count: ids.len() as u32, listed: Some(listed) }
    }

    /// The id that has so many below it.
    fn nth_id(&self, rank: u64) -> Option<u64> {
        match &self.listed {
            Some(listed) => Some(listed.get(usize::try_from(rank).ok()?)?.0),
            None => (rank < self.count.into()).then_some(rank),
        }
    }

    pub fn slot_of(&self, id: u64) -> Option<u32> {
        let Some(listed) = &self.listed else { return self.nth_id(id).map(|slot| slot as u32) };
        listed.binary_search_by_key(&id, |(id, _)| *id).ok().map(|rank| listed[rank].1)
    }

    /// Which ids there are, for one who has named another.
    pub fn extent(&self) -> String {
        let last = u64::from(self.count).checked_sub(1).and_then(|rank| self.nth_id(rank));
        let Some((lowest, highest)) = self.nth_id(0).zip(last) else {
            return "the world has no agents".to_owned();
        };
        format!("the world has {}, with ids from {lowest} to {highest}", grouped(self.count))
    }
}

/// Whether the cell is meant as a number. `Nan` and `Infinity` may be names.
pub fn is_numeral(cell: &str) -> bool {
    cell.contains(|letter: char| letter.is_ascii_digit()) && is_number(cell)
}

/// Gives each name of a node an agent, from the lowest id up, in the order in which they first come.
pub struct Names<'a> {
    members: &'a Members,
    ids: HashMap<String, u64>,
}

impl<'a> Names<'a> {
    /// `None` if the ends of these, the first two links, are ids. One link of names above ids is a
    /// mistake, and no reason to number all the nodes anew.
    pub fn for_links_like(first: &[[&str; 2]], members: &'a Members) -> Option<Self> {
        let has_names = !first.first()?.iter().any(|end| is_numeral(end))
            && first.get(1).is_none_or(|second| !second.iter().all(|end| is_numeral(end)));
        has_names.then(|| Self { members, ids: HashMap::new() })
    }

    /// Or what is wrong with the name.
    pub fn id_of(&mut self, name: &str) -> Result<u64, String> {
        if let Some(id) = self.ids.get(name) {
            return Ok(*id);
        }
        if is_missing(name) {
            return Err(format!("'{name}' stands for no value, and a link needs both its ends"));
        }
        if name.contains(char::REPLACEMENT_CHARACTER) {
            return Err(format!(
                "'{name}' has letters of an older code page; save the file as UTF-8"
            ));
        }
        if name.matches(['(', '[']).count() != name.matches([')', ']']).count() {
            return Err(format!("'{name}' is no id; write the ends of a link without brackets"));
        }
        let id = self.members.nth_id(self.ids.len() as u64).ok_or_else(|| {
            let count = grouped(self.members.count);
            format!("'{name}' is one name more than the world's {count} agents")
        })?;
        self.ids.insert(name.to_owned(), id);
        Ok(id)
    }

    pub fn warning(&self) -> Option<String> {
        let (name, id) = self.ids.iter().min_by_key(|(_, id)| **id)?;
        Some(format!(
            "the links join {} names, which are given to the agents with the lowest ids in the \
             order in which they first come, so {name:?} is {id}",
            grouped(self.ids.len() as u64)
        ))
    }
}
