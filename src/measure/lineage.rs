//! Ancestry as text that other programs read: the tree, and the rows of its logs.
//!
//! Cells are numbers and plain names, so only a list of ancestors could need quotes, and it never
//! has a comma.

use std::collections::BTreeSet;
use std::io::{self, Write};

use crate::engine::ancestry::{ALIVE, Birth, Death, Family, Relative, Tree};
use crate::error::{Error, Result};
use crate::simulation::{Census, OpenFamily, Simulation};
use crate::table::{Table, header_of, make_distinct};

impl Simulation {
    pub(crate) async fn tree_and_species(&mut self) -> Result<(Tree, Vec<String>)> {
        let tree = self.tree().await?.ok_or_else(|| {
            Error::input("no family tree is kept; call track_lineage() before the steps")
        })?;
        Ok((tree, self.traits().species_names().to_vec()))
    }

    pub(crate) async fn lineage_async(&mut self) -> Result<Table> {
        let (Tree { relatives, genes, .. }, species) = self.tree_and_species().await?;
        let integers = |value: &dyn Fn(&Relative) -> u64| -> Vec<_> {
            relatives.iter().map(|one| value(one) as i64).collect()
        };
        let deaths = relatives
            .iter()
            .map(|one| if one.death == ALIVE { f64::NAN } else { one.death as f64 });
        let mut table = (Table::new().with("id", integers(&|one| one.id)))
            .with(
                "ancestor",
                integers(&|one| one.parent.map_or(u64::MAX, |place| relatives[place as usize].id)),
            )
            .with("origin_time", integers(&|one| one.birth))
            .with("destruction_time", deaths.collect::<Vec<_>>());
        if !species.is_empty() {
            table = table.with("species", integers(&|one| one.species.into()));
        }
        let floats = |bits: Vec<u32>| -> Vec<f64> {
            bits.into_iter().map(|bits| f32::from_bits(bits).into()).collect()
        };
        table = genes.into_iter().fold(table, |table, (name, bits)| table.with(name, floats(bits)));
        make_distinct(table.columns.iter_mut().map(|(name, _)| name));
        Ok(table)
    }
}

/// With the comma before it. One that is not known is empty.
fn gene_cell(gene: f32) -> String {
    if gene.is_nan() { ",".to_owned() } else { format!(",{}", crate::units::exact(gene)) }
}

/// The standard prefers `[]` for a root, but obliges readers to take `[NONE]`, and phylotrackpy takes
/// only that. It does not say what marks the living: phylotrackpy needs `inf`, which also compares
/// rightly with any time.
pub fn write_standard(tree: &Tree, species: &[String], out: &mut dyn Write) -> io::Result<()> {
    let own = ["id", "ancestor_list", "origin_time", "destruction_time"].into_iter();
    let own = own.chain(species.first().map(|_| "species"));
    writeln!(out, "{}", header_of(own.chain(tree.genes.iter().map(|(name, _)| &**name))))?;
    for (place, relative) in tree.relatives.iter().enumerate() {
        let parent = relative.parent.map(|parent| tree.relatives[parent as usize].id);
        let parent = parent.map_or("NONE".to_owned(), |id| id.to_string());
        let death =
            if relative.death == ALIVE { "inf".to_owned() } else { relative.death.to_string() };
        write!(out, "{},[{parent}],{},{death}", relative.id, relative.birth)?;
        if !species.is_empty() {
            write!(out, ",{}", species.get(usize::from(relative.species)).map_or("", |name| name))?;
        }
        let genes = tree.genes.iter().map(|(_, values)| gene_cell(f32::from_bits(values[place])));
        writeln!(out, "{}", genes.collect::<String>())?;
    }
    Ok(())
}

/// A tree for each root. A node is named by its id, and a branch runs from birth to birth.
///
/// Readers take the tips for the living. So a living parent is a tip too, on a branch of no length
/// from a fork that has no name. A root without descendants has that form as well.
pub fn write_newick(tree: &Tree, out: &mut dyn Write) -> io::Result<()> {
    let relatives = &tree.relatives;
    let (mut first_child, mut next_sibling) =
        (vec![None; relatives.len()], vec![None; relatives.len()]);
    for (place, relative) in relatives.iter().enumerate().rev() {
        if let Some(parent) = relative.parent {
            next_sibling[place] = first_child[parent as usize].replace(place);
        }
    }
    let has_children: Vec<_> = first_child.iter().map(Option::is_some).collect();
    // Without recursion, since a tree may be a million deep.
    for root in (0..relatives.len()).filter(|place| relatives[*place].parent.is_none()) {
        let mut place = root;
        loop {
            if let Some(child) = first_child[place].take() {
                place = child;
                write!(out, "(")?;
                continue;
            }
            let Relative { id, parent, birth, death, .. } = relatives[place];
            match (death == ALIVE, has_children[place]) {
                (true, true) => write!(out, ",{id}:0)")?,
                (true, false) if parent.is_none() => write!(out, "({id}:0)")?,
                (false, true) => write!(out, "){id}")?,
                (_, false) => write!(out, "{id}")?,
            }
            let Some(parent) = parent.map(|parent| parent as usize) else { break };
            let after = if next_sibling[place].is_some() { "," } else { "" };
            write!(out, ":{}{after}", birth - relatives[parent].birth)?;
            place = next_sibling[place].unwrap_or(parent);
        }
        writeln!(out, ";")?;
    }
    Ok(())
}

/// The columns that only some logs of births have.
#[derive(Clone, Copy)]
pub struct BirthColumns {
    pub has_species: bool,
    pub has_second_parent: bool,
}

impl BirthColumns {
    pub fn header(self, genes: &[String]) -> String {
        let own = ["step", "id", "parent"].into_iter().chain(self.has_species.then_some("species"));
        let last = self.has_second_parent.then_some("second_parent");
        header_of(own.chain(genes.iter().map(String::as_str)).chain(last))
    }

    pub fn row(
        self,
        Birth { step, id, parent, second_parent, species, genes, .. }: &Birth,
    ) -> String {
        let species = if self.has_species { format!(",{species}") } else { String::new() };
        let genes: String = genes.iter().copied().map(gene_cell).collect();
        let mate = match second_parent {
            _ if !self.has_second_parent => String::new(),
            Some(id) => format!(",{}", *id as i64),
            None => ",".to_owned(),
        };
        format!("{step},{id},{}{species}{genes}{mate}", parent.unwrap_or(u64::MAX) as i64)
    }
}

pub const DEATHS_HEADER: &str = "step,id,cause";

pub fn death_row(Death { step, id, cause }: &Death) -> String {
    format!("{step},{id},{cause}")
}

/// The rows of `--families`. A family's last row has a population of 0.
pub struct FamilyRows {
    /// Those that the next rows must list, alive or not.
    pub open: BTreeSet<OpenFamily>,
}

impl FamilyRows {
    pub fn header(census: &Census) -> String {
        let genes = census.species.iter().take(1).flat_map(|species| &species.genes);
        let means: String = genes.map(|gene| format!(",mean_{}", gene.name)).collect();
        format!("step,family,parent_family,population{means},name")
    }

    /// Takes note of a census that gets no rows, so that every parent that is named has one.
    pub fn see(&mut self, census: &Census) {
        self.open.extend(census.families.iter().map(|f| (f.founded, f.id, f.parent)));
    }

    pub fn rows(&mut self, census: &Census) -> Vec<String> {
        self.see(census);
        let genes = census.species.first().map_or(0, |species| species.genes.len());
        let row = |(_, id, parent): OpenFamily| {
            let living = census.families.iter().find(|family| family.id == id);
            let mean = |gene: usize| living?.genes.get(gene).copied();
            let means: String =
                (0..genes).map(|gene| gene_cell(mean(gene).unwrap_or(f32::NAN))).collect();
            let (parent, population) =
                (parent.unwrap_or(u64::MAX) as i64, living.map_or(0, |f| f.population));
            format!("{},{id},{parent},{population}{means},{}", census.step, Family::name_for(id))
        };
        let rows = std::mem::take(&mut self.open).into_iter().map(row).collect();
        self.see(census);
        rows
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn in_newick_the_tips_are_the_living() {
        let relatives = [
            (1, None, 0, 9),
            (2, None, 0, ALIVE),
            (3, Some(0), 4, ALIVE),
            (4, Some(0), 5, ALIVE),
            (5, Some(2), 7, ALIVE),
        ];
        let relatives = relatives.map(|(id, parent, birth, death)| Relative {
            id,
            parent,
            birth,
            death,
            ..Relative::default()
        });
        let mut text = Vec::new();
        write_newick(&Tree { relatives: relatives.into(), ..Tree::default() }, &mut text).unwrap();
        assert_eq!(String::from_utf8(text).unwrap(), "((5:3,3:0):4,4:5)1;\n(2:0);\n");
    }
}
