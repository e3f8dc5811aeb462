//! The family tree in a snapshot: its header, and the arrays that follow the populations'.

use std::io::{self, Write};

use serde::{Deserialize, Serialize};

use crate::engine::ancestry::{Family, Relative, Tree};
use crate::error::Result;

#[derive(Serialize, Deserialize)]
pub struct TreeHeader {
    relatives: u32,
    genes: Vec<String>,
    families: Vec<Family>,
}

type Getter = fn(&Relative) -> u64;
type Setter = fn(&mut Relative, u64);

/// The bytes of each array's values. A root's parent is all ones.
const ARRAYS: [(usize, Getter, Setter); 7] = [
    (8, |r| r.id, |r, id| r.id = id),
    (
        4,
        |r| r.parent.unwrap_or(u32::MAX).into(),
        |r, p| r.parent = Some(p as u32).filter(|p| *p != u32::MAX),
    ),
    (8, |r| r.birth, |r, step| r.birth = step),
    (8, |r| r.death, |r, step| r.death = step),
    (1, |r| r.species.into(), |r, species| r.species = species as u8),
    (1, |r| r.label.into(), |r, label| r.label = label as u8),
    (3, |r| r.children.into(), |r, children| r.children = children as u32),
];

pub fn little_endian(bytes: &[u8]) -> u64 {
    bytes.iter().rev().fold(0, |number, &byte| number << 8 | u64::from(byte))
}

pub fn header(tree: &Tree) -> TreeHeader {
    TreeHeader {
        relatives: tree.relatives.len() as u32,
        genes: tree.genes.iter().map(|(name, _)| name.clone()).collect(),
        families: tree.families.clone(),
    }
}

pub fn write(tree: &Tree, out: &mut impl Write) -> io::Result<()> {
    let mut array = Vec::new();
    for (bytes, get, _) in ARRAYS {
        array.clear();
        tree.relatives.iter().for_each(|r| array.extend_from_slice(&get(r).to_le_bytes()[..bytes]));
        out.write_all(&array)?;
    }
    for (_, values) in &tree.genes {
        out.write_all(&values.iter().flat_map(|bits| bits.to_le_bytes()).collect::<Vec<_>>())?;
    }
    Ok(())
}

/// `take` gives the next so many bytes.
pub fn read(header: TreeHeader, mut take: impl FnMut(usize) -> Result<Vec<u8>>) -> Result<Tree> {
    let (count, mut relatives) = (header.relatives as usize, Vec::new());
    for (bytes, _, set) in ARRAYS {
        let array = take(count.saturating_mul(bytes))?;
        relatives.resize(count, Relative::default());
        relatives
            .iter_mut()
            .zip(array.chunks(bytes))
            .for_each(|(r, value)| set(r, little_endian(value)));
    }
    let gene = |name| {
        let values = take(count.saturating_mul(4))?;
        Ok((name, values.chunks(4).map(|bits| little_endian(bits) as u32).collect()))
    };
    let genes = header.genes.into_iter().map(gene).collect::<Result<_>>()?;
    Ok(Tree { relatives, genes, families: header.families })
}
