//! teem's own counts of cells, such as `cells_alive`, as members of `Measures`.

use std::collections::HashSet;

use super::tree::SyntaxTree;
use crate::worlds::file::language::MEASURES;

/// The cells in which a lattice has one value.
pub struct CellCount {
    /// As the census has it.
    pub name: String,
    pub lattice: String,
    /// The place of a choice, or 1 for `true`.
    pub value: usize,
}

impl SyntaxTree {
    /// All that its lattices have. A measure of the file's own keeps its name.
    pub fn cell_counts(&self) -> Vec<CellCount> {
        let mut counts = Vec::new();
        for member in self.members_of("Cell") {
            let mut add = |ending: String, value| {
                let name = format!("cells_{}{ending}", member.name).to_lowercase();
                counts.push(CellCount { name, lattice: member.name.clone(), value });
            };
            if self.resolved(&member.ty) == "bool" {
                add(String::new(), 1);
            }
            for (place, choice) in member.doc.names("choices").iter().flatten().enumerate() {
                add(format!("_{choice}"), place);
            }
        }
        let own = self.items.iter().filter(|it| MEASURES.iter().any(|kind| it.doc.has(kind)));
        let mut names: HashSet<_> = own.map(|item| item.name.clone()).collect();
        counts.retain(|count| names.insert(count.name.clone()));
        counts
    }

    /// Those that the file names. There may be hundreds of others, and each costs a measure.
    pub fn used_cell_counts(&self) -> Vec<CellCount> {
        let members = (0..self.tokens.spans.len()).filter(|it| self.tokens.before(*it) == ".");
        let named: HashSet<_> = members.map(|index| self.tokens.get(index)).collect();
        self.cell_counts().into_iter().filter(|count| named.contains(&*count.name)).collect()
    }
}
