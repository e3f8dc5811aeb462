//! The types that state can have, and the single numbers that they are made of.

use naga::{ArraySize, Handle, ScalarKind, Type, TypeInner};

use super::tree::{Member, SyntaxTree};
use super::types::Types;
use crate::worlds::file::limits::MAX_NARROW_ARRAY;
use crate::worlds::file::problem::{Checked, Problem};

/// The member that `Agent` gains in the shaders, where [agents have names](crate::engine::roster).
pub const NAME: &str = "teem_name";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Number {
    Float,
    Unsigned,
    Signed,
    Bool,
}

impl Number {
    /// The type that it has in a buffer.
    pub fn stored_type(self) -> &'static str {
        match self {
            Self::Float => "f32",
            Self::Signed => "i32",
            Self::Unsigned | Self::Bool => "u32",
        }
    }

    /// WGSL for the bits of `value`.
    pub fn bits(self, value: &str) -> String {
        match self {
            Self::Float | Self::Signed => format!("bitcast<u32>({value})"),
            Self::Unsigned | Self::Bool => format!("u32({value})"),
        }
    }

    pub fn with_bits(self, bits: &str) -> String {
        match self {
            Self::Float | Self::Signed => format!("bitcast<{}>({bits})", self.stored_type()),
            Self::Unsigned => bits.to_owned(),
            Self::Bool => format!("{bits} != 0u"),
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Shape {
    Number(Number),
    Vector(Number, usize),
    Array(Box<Shape>, usize),
    /// With the struct's name.
    Struct(String, Vec<(String, Shape)>),
}

/// The shape of a wide array.
#[derive(Debug)]
pub struct Wide {
    /// One for each index that it takes.
    pub lengths: Vec<usize>,
    pub number: Number,
    /// Whether its items are `vec4f`, and not single numbers.
    pub is_of_vectors: bool,
}

/// One number of a value.
#[derive(Clone, Debug)]
pub struct Leaf {
    /// What follows the value in WGSL, such as `.heading.x` or `.weights[3]`.
    pub path: String,
    /// As files know it, such as `heading_x` or `weights_3`.
    pub name: String,
    pub number: Number,
}

impl Shape {
    fn of(types: &Types, ty: Handle<Type>) -> Option<Self> {
        let number = |scalar: &naga::Scalar| match scalar.kind {
            ScalarKind::Float => Number::Float,
            ScalarKind::Sint => Number::Signed,
            ScalarKind::Bool => Number::Bool,
            _ => Number::Unsigned,
        };
        Some(match &types.module.types[ty].inner {
            TypeInner::Scalar(scalar) => Self::Number(number(scalar)),
            TypeInner::Vector { size, scalar } => Self::Vector(number(scalar), *size as usize),
            TypeInner::Array { base, size: ArraySize::Constant(length), .. } => {
                Self::Array(Self::of(types, *base)?.into(), length.get() as usize)
            }
            TypeInner::Struct { members, .. } => {
                let member = |member: &naga::StructMember| {
                    Some((member.name.clone()?, Self::of(types, member.ty)?))
                };
                let members = members.iter().map(member).collect::<Option<_>>()?;
                Self::Struct(types.module.types[ty].name.clone()?, members)
            }
            _ => return None,
        })
    }

    /// Each member of the file's struct `name`, if it has one.
    pub(super) fn members<'a>(
        file: &'a SyntaxTree,
        types: &Types,
        name: &str,
    ) -> Checked<Vec<(&'a Member, Self)>> {
        let ty = types.struct_named(name).map(|ty| &types.module.types[ty].inner);
        let Some(TypeInner::Struct { members, .. }) = ty else { return Ok(Vec::new()) };
        let shaped = |(member, typed): (&'a Member, &naga::StructMember)| {
            let refusal = || {
                let problem = Problem::at(&member.span, format!("`{name}` cannot hold this type"));
                problem
                    .hint("use f32, u32, i32 or bool, or a vector, fixed array or struct of those")
            };
            Ok((member, Self::of(types, typed.ty).ok_or_else(refusal)?))
        };
        file.members_of(name).iter().zip(members).map(shaped).collect()
    }

    /// With the member by which each agent in it knows who it is.
    pub fn with_names(self) -> Self {
        match self {
            Self::Array(item, length) => Self::Array(item.with_names().into(), length),
            Self::Struct(name, members) => {
                let own =
                    (name == "Agent").then(|| (NAME.to_owned(), Self::Number(Number::Unsigned)));
                let members = members.into_iter().map(|(name, shape)| (name, shape.with_names()));
                Self::Struct(name, members.chain(own).collect())
            }
            plain => plain,
        }
    }

    /// How many numbers it holds.
    pub fn size(&self) -> usize {
        match self {
            Self::Number(_) => 1,
            Self::Vector(_, size) => *size,
            Self::Array(item, length) => item.size().saturating_mul(*length),
            Self::Struct(_, members) => {
                members.iter().fold(0, |sum, (_, shape)| shape.size().saturating_add(sum))
            }
        }
    }

    /// For an array of plain numbers, or of arrays of them: its lengths, and the kind of number.
    pub fn table(&self) -> Option<(Vec<usize>, Number)> {
        self.wide().filter(|wide| !wide.is_of_vectors).map(|wide| (wide.lengths, wide.number))
    }

    /// The same, where an item may also be a `vec4f`.
    pub fn wide(&self) -> Option<Wide> {
        let Self::Array(item, length) = self else { return None };
        let mut wide = match **item {
            Self::Number(Number::Bool) => return None,
            Self::Number(number) => Wide { lengths: Vec::new(), number, is_of_vectors: false },
            Self::Vector(number @ Number::Float, 4) => {
                Wide { lengths: Vec::new(), number, is_of_vectors: true }
            }
            _ => item.wide()?,
        };
        wide.lengths.insert(0, *length);
        Some(wide)
    }

    /// The numbers of a member that has this shape.
    pub fn leaves(&self, member: &str) -> Vec<Leaf> {
        let mut leaves = Vec::new();
        self.collect(format!(".{member}"), member.to_lowercase(), &mut leaves);
        leaves
    }

    fn collect(&self, path: String, name: String, leaves: &mut Vec<Leaf>) {
        match self {
            Self::Number(number) => leaves.push(Leaf { path, name, number: *number }),
            Self::Vector(number, size) => {
                for axis in ["x", "y", "z", "w"].into_iter().take(*size) {
                    let name = match name.as_str() {
                        "position" => axis.to_owned(),
                        "velocity" => format!("v{axis}"),
                        _ => format!("{name}_{axis}"),
                    };
                    leaves.push(Leaf { path: format!("{path}.{axis}"), name, number: *number });
                }
            }
            // The vectors of a long array only group its numbers.
            Self::Array(item, length)
                if **item == Self::Vector(Number::Float, 4) && self.size() > MAX_NARROW_ARRAY =>
            {
                leaves.extend((0..4 * length).map(|i| Leaf {
                    path: format!("{path}[{}][{}]", i / 4, i % 4),
                    name: format!("{name}_{i}"),
                    number: Number::Float,
                }));
            }
            Self::Array(item, length) => {
                (0..*length).for_each(|i| {
                    item.collect(format!("{path}[{i}]"), format!("{name}_{i}"), leaves)
                });
            }
            Self::Struct(_, members) => {
                for (member, shape) in members {
                    shape.collect(
                        format!("{path}.{member}"),
                        format!("{name}_{}", member.to_lowercase()),
                        leaves,
                    );
                }
            }
        }
    }
}

impl Wide {
    pub fn item_type(&self) -> &'static str {
        if self.is_of_vectors { "vec4f" } else { self.number.stored_type() }
    }

    pub fn wgsl_type(&self) -> String {
        let item = self.item_type().to_owned();
        self.lengths.iter().rev().fold(item, |item, length| format!("array<{item}, {length}>"))
    }

    pub fn items(&self) -> usize {
        self.lengths.iter().product()
    }
}
