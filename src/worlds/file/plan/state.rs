//! The structs `Agent`, `Senses` and `Cell`, and the column that each of an agent's numbers belongs in.

use std::collections::HashSet;

use super::field::DeclaredField;
use crate::engine::lattice::MAX_STOCKS;
use crate::engine::links::ENDS;
use crate::worlds::file::limits::{
    MAX_FIELDS, MAX_LINK_FIELDS, MAX_SENSES, MAX_WIDE_NUMBERS, check_limit,
};
use crate::worlds::file::problem::{Checked, Problem};
use crate::worlds::file::read::{Leaf, NAME, Number, Parsed, Shape, Wide, lacks_position};

/// The engine's own columns in files.
const RESERVED: [&str; 4] = ["id", "parent", "founder", "generation"];

#[derive(Debug)]
pub struct State {
    pub fields: Vec<DeclaredField>,
    pub stocks: Vec<DeclaredField>,
    pub globals: Vec<DeclaredField>,
    pub links: Vec<DeclaredField>,
    /// Each number of `Senses`, and whether it is a sum.
    pub senses: Vec<(Leaf, bool)>,
}

fn fields(parsed: &Parsed, owner: &str) -> Checked<Vec<DeclaredField>> {
    let is_stock = owner == "Cell";
    let mut names: HashSet<_> = RESERVED.into_iter().chain(["z"]).map(String::from).collect();
    let (mut fields, mut counts) = (Vec::new(), [0, 0]);
    for (member, shape) in parsed.members(owner)? {
        let field = DeclaredField::read(&parsed.tree, member, shape, is_stock)?;
        if is_stock {
            field.check_as_stock()?;
        }
        let is_taken =
            |leaf: &&Leaf| !names.insert(leaf.name.clone()) && leaf.path != ".position.z";
        if let Some(Leaf { name, .. }) = field.leaves.iter().find(is_taken) {
            let problem = Problem::at(
                &member.span,
                format!("files already have a column `{name}`; choose another name"),
            );
            let helper = ["id", "generation"]
                .contains(&&**name)
                .then(|| format!("teem keeps it for you: call {name}()"));
            return Err(problem.hints(helper));
        }
        counts[usize::from(field.is_wide())] += field.leaves.len();
        let (limit, what) = if is_stock {
            (MAX_STOCKS, "lattices")
        } else {
            (MAX_FIELDS, "numbers outside wide arrays")
        };
        check_limit(counts[0].max(fields.len() + 1), limit, &member.span, what)?;
        check_limit(counts[1], MAX_WIDE_NUMBERS, &member.span, "numbers in wide arrays")?;
        fields.push(field);
    }
    Ok(fields)
}

/// The members of `Link`.
fn link_fields(parsed: &Parsed) -> Checked<Vec<DeclaredField>> {
    let (mut fields, mut names) = (Vec::new(), Vec::from(ENDS.map(String::from)));
    if !parsed.tree.has_link_fields() {
        return Ok(fields);
    }
    for (member, shape) in parsed.members("Link")? {
        let numbers = (names.len() - ENDS.len()).saturating_add(shape.size());
        check_limit(numbers, MAX_LINK_FIELDS, &member.span, "numbers in `Link`")?;
        let field = DeclaredField::read(&parsed.tree, member, shape, true)?;
        for name in field.leaves.iter().map(|leaf| &leaf.name) {
            if names.contains(name) {
                let message = format!("files already have a column `{name}`; choose another name");
                return Err(Problem::at(&member.span, message));
            }
            names.push(name.clone());
        }
        fields.push(field);
    }
    Ok(fields)
}

impl State {
    /// `seen` has a bit for each field that `meet` reads of a neighbour.
    pub fn read(parsed: &Parsed, seen: u64) -> Checked<Self> {
        let (file, dimensions) = (&parsed.tree, parsed.dimensions);
        let mut agent = fields(parsed, "Agent")?;
        let wanted = Shape::Vector(Number::Float, dimensions);
        if !parsed.has_agents {
            agent.push(DeclaredField::bare_position(wanted.clone()));
        }
        if !agent.iter().any(|field| field.name == "position" && field.shape == wanted) {
            let span = agent.iter().find(|field| field.name == "position").map(|field| &field.span);
            let span =
                span.or(file.item("Agent").map(|item| &item.span)).cloned().unwrap_or_default();
            return Err(lacks_position(&span, dimensions));
        }
        let mut senses = Vec::new();
        for (member, shape) in parsed.members("Senses")? {
            let shape = if parsed.has_names { shape.with_names() } else { shape };
            check_limit(
                shape.size().saturating_add(senses.len()),
                MAX_SENSES,
                &member.span,
                "numbers in `Senses`",
            )?;
            let (leaves, is_sum) = (shape.leaves(&member.name), member.doc.has("sum"));
            if is_sum && leaves.iter().any(|leaf| leaf.number == Number::Bool) {
                return Err(Problem::at(&member.span, "a bool is not a sum"));
            }
            if agent.iter().any(|field| {
                field.is_wide()
                    && leaves.iter().any(|leaf| leaf.path.ends_with(&field.leaves[0].path))
            }) {
                return Err(Problem::at(
                    &member.span,
                    "`Senses` cannot hold an agent that has a wide array",
                ));
            }
            let sums = |leaf: &Leaf| is_sum && !leaf.path.ends_with(NAME);
            senses.extend(leaves.iter().map(|leaf| (leaf.clone(), sums(leaf))));
        }

        // The position leads, then what neighbours read. Each field takes the first column with room.
        // Two hold four words each, and a third the rest.
        let mut order: Vec<_> = (0..agent.len()).filter(|index| !agent[*index].is_wide()).collect();
        order.sort_by_key(|index| (agent[*index].name != "position", seen >> index & 1 == 0));
        let mut used = [0; 3];
        for index in order {
            let DeclaredField { leaves, columns, .. } = &mut agent[index];
            for part in leaves.chunks(4).map(<[Leaf]>::len) {
                let column = (0..2).find(|column| used[*column] + part <= 4).unwrap_or(2);
                used[column] += part;
                columns.extend(vec![column; part]);
            }
        }
        let stocks = fields(parsed, "Cell")?;
        let (globals, links) = (super::globals::read(parsed)?, link_fields(parsed)?);
        Ok(Self { fields: agent, stocks, globals, links, senses })
    }

    /// Of the agents, the cells, the world and the links.
    pub fn all_fields(&self) -> impl Iterator<Item = &DeclaredField> {
        self.fields.iter().chain(&self.stocks).chain(&self.globals).chain(&self.links)
    }

    /// Each number that moves, of the fields whose bits are set, with its field and column.
    pub fn moving(
        &self,
        fields: u64,
    ) -> impl Iterator<Item = (&DeclaredField, &Leaf, usize)> + Clone {
        let chosen =
            self.fields.iter().enumerate().filter(move |(index, _)| fields >> index & 1 == 1);
        chosen.flat_map(|(_, field)| {
            field
                .leaves
                .iter()
                .zip(&field.columns)
                .map(move |(leaf, column)| (field, leaf, *column))
        })
    }

    pub fn column_count(&self) -> usize {
        self.moving(u64::MAX).map(|(.., column)| column + 1).max().unwrap_or(1)
    }

    pub fn wide(&self) -> impl Iterator<Item = (&DeclaredField, Wide)> {
        let wide = self.fields.iter().filter(|field| field.is_wide());
        wide.filter_map(|field| Some((field, field.shape.wide()?)))
    }

    pub fn wide_bits(&self) -> u64 {
        self.wide().fold(0, |bits, (field, _)| bits | self.bit_of(&field.name))
    }

    pub fn bit_of(&self, name: &str) -> u64 {
        self.fields.iter().position(|field| field.name == name).map_or(0, |index| 1 << index)
    }
}
