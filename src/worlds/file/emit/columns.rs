//! The engine's columns for an agent and a cell, and their names in the shaders.

use crate::engine::{Column, Packing, Scalar, ScalarKind, Storage};
use crate::worlds::file::plan::{DeclaredField, Plan, Sizes, WideArray};
use crate::worlds::file::read::{Leaf, Number};

/// Each buffer with the struct of its elements.
pub const MOVING: [(&str, &str); 3] =
    [("column_0", "Column0"), ("column_1", "Column1"), ("column_2", "Column2")];
pub const WIDE: [(&str, &str); 5] = [
    ("wide_0", "Wide0"),
    ("wide_1", "Wide1"),
    ("wide_2", "Wide2"),
    ("wide_3", "Wide3"),
    ("wide_4", "Wide4"),
];
pub const SENSES: [&str; 3] = ["senses_0", "senses_1", "senses_2"];

/// The member of a column that holds a leaf.
pub fn member_for(leaf: &Leaf) -> String {
    let axis = leaf.path.strip_prefix(".position.");
    axis.map_or(format!("own_{}", leaf.name), |axis| format!("position.{axis}"))
}

pub fn scalar(field: &DeclaredField, leaf: &Leaf) -> Scalar {
    let [low, high] = field.range.map_or([f32::MIN, f32::MAX], |range| range.map(|end| end as f32));
    let kind = match leaf.number {
        Number::Float => ScalarKind::Float(low..=high),
        Number::Bool => ScalarKind::Label(vec!["false".into(), "true".into()]),
        Number::Signed => ScalarKind::Integer,
        Number::Unsigned if field.choices.is_empty() => ScalarKind::Count,
        Number::Unsigned => ScalarKind::Label(field.choices.clone()),
    };
    let unit = field.doc.arguments("unit").first();
    Scalar {
        is_gene: field.doc.has("gene"),
        ends: field.range.map(|range| range.map(|end| end as i64)),
        is_shown: !field.is_wide() && !["position", "velocity"].contains(&&*field.name),
        unit: unit.map(|unit| unit.text.trim_matches('"').to_owned()),
        ..Scalar::new(&leaf.name, kind)
    }
}

/// With their words counted from the start of the row.
fn wide_scalars(array: &WideArray<'_>) -> Vec<Scalar> {
    let packing = array.field.packing;
    let placed = |(index, leaf)| Scalar {
        word: (array.words.start + if packing.is_some() { index / 2 } else { index }) as u32,
        packing: packing.map(|packing| Packing { shift: 16 * (index % 2) as u32, ..packing }),
        ..scalar(array.field, leaf)
    };
    array.field.leaves.iter().enumerate().map(placed).collect()
}

impl Plan {
    pub(super) fn agent_columns(&self, sizes: &Sizes) -> Vec<Column> {
        let names = MOVING.into_iter().take(self.layout.moving_columns);
        let mut columns: Vec<_> = names.map(|(name, element)| Column::new(name, element)).collect();
        let extents: Vec<_> = (0..self.parsed.dimensions).map(|axis| sizes.extent(axis)).collect();
        columns[0] = columns[0].clone().position(&extents);
        for (field, leaf, index) in self.moving(!self.state.bit_of("position")) {
            let (member, ty) = (member_for(leaf), leaf.number.stored_type());
            columns[index] = columns[index].clone().member(&member, ty, [scalar(field, leaf)]);
        }
        if self.step.acts_at_once {
            columns[0].storage = Storage::Rewritten;
        }
        let mut identity = Column::identity(self.step.breeds);
        if self.step.relating.is_some_and(|it| it.row.has_mates) {
            let (name, element) = (identity.name, identity.element);
            identity = Column::joined(name, element, &[identity, Column::second_parent()]);
        }
        if self.layout.joins_lineage {
            columns.push(Column::joined(
                identity.name,
                identity.element,
                &[identity, Column::lineage()],
            ));
        } else {
            columns.extend([identity].into_iter().chain(self.step.breeds.then(Column::lineage)));
        }

        let scalars: Vec<_> = self.state.wide_arrays().iter().flat_map(wide_scalars).collect();
        for (index, words) in self.wide_parts() {
            let own = scalars.iter().filter(|it| words.contains(&(it.word as usize)));
            let own = own.map(|it| Scalar { word: it.word - words.start as u32, ..it.clone() });
            let (name, element) = WIDE[index];
            columns
                .push(Column::row(name, element, words.len() as u32, own).stored(Storage::Pooled));
        }
        columns
    }

    pub(super) fn cell_fields(&self) -> Vec<Scalar> {
        self.state.stocks.iter().map(|stock| scalar(stock, &stock.leaves[0])).collect()
    }
}
