//! A uniform whose shape is known only at run time, such as a world's parameters. Its WGSL struct
//! is generated, and each value is written where naga says that it lies.

use std::sync::{Arc, LazyLock};

use naga::{Handle, Module, Type, TypeInner};

use super::buffer::{Buffer, Start};
use super::cache::{Cache, Key};
use crate::error::{Error, Result};

#[derive(Clone, Debug)]
pub enum Value {
    Float(f32),
    /// Also a switch, since a uniform holds no `bool`.
    Unsigned(u32),
    /// Two to four numbers of one type.
    Vector(Vec<Value>),
    Group(Vec<(String, Value)>),
}

#[derive(PartialEq, Eq, Hash)]
struct Declarations(String);

impl Key for Declarations {
    fn is_users(&self) -> bool {
        true
    }
}

impl Value {
    /// A uniform that holds this group as the struct `type_name`.
    pub fn uniform(&self, label: &str, type_name: &str) -> Result<Buffer> {
        static PARSED: LazyLock<Cache<Declarations, Arc<Module>>> = LazyLock::new(Cache::default);
        let mut declarations = String::new();
        self.declare(type_name, &mut declarations);
        let invalid = |why: &str| Error::gpu(format!("the struct {type_name} is not valid: {why}"));
        let module = PARSED.get_or_build(Declarations(declarations.clone()), || {
            let module = naga::front::wgsl::parse_str(&declarations);
            module.map(Arc::new).map_err(|error| invalid(error.message()))
        })?;
        let found = module.types.iter().find(|(_, ty)| ty.name.as_deref() == Some(type_name));
        let (handle, ty) = found.ok_or_else(|| invalid("it has no members"))?;
        let mut bytes = vec![0; ty.inner.size(module.to_ctx()) as usize];
        self.write(&module, handle, &mut bytes);
        Ok(Buffer {
            element_bytes: Some(bytes.len() as u32),
            contents: Some(bytes.into()),
            ..Buffer::new(label, 1, Start::Scratch).declaring(&declarations)
        })
    }

    /// Returns its WGSL type, and adds the structs that this needs.
    fn declare(&self, name: &str, declarations: &mut String) -> String {
        match self {
            Self::Float(_) => "f32".to_owned(),
            Self::Unsigned(_) => "u32".to_owned(),
            Self::Vector(items) => {
                let item = items.first().map(|item| item.declare(name, declarations));
                format!("vec{}<{}>", items.len(), item.unwrap_or_default())
            }
            Self::Group(members) => {
                let mut body = String::new();
                for (member, value) in members {
                    // In a uniform, a nested struct starts and ends at a multiple of 16 bytes.
                    let is_aligned = body.is_empty() || matches!(value, Self::Group(_));
                    let attribute = if is_aligned { "@align(16) " } else { "" };
                    let ty = value.declare(&format!("{name}_{member}"), declarations);
                    body += &format!("    {attribute}{member}: {ty},\n");
                }
                *declarations += &format!("struct {name} {{\n{body}}}\n");
                name.to_owned()
            }
        }
    }

    fn write(&self, module: &Module, ty: Handle<Type>, out: &mut [u8]) {
        match (self, &module.types[ty].inner) {
            (Self::Float(number), _) => out[..4].copy_from_slice(&number.to_le_bytes()),
            (Self::Unsigned(number), _) => out[..4].copy_from_slice(&number.to_le_bytes()),
            (Self::Vector(items), _) => {
                items.iter().zip(out.chunks_mut(4)).for_each(|(v, out)| v.write(module, ty, out));
            }
            (Self::Group(values), TypeInner::Struct { members, .. }) => {
                for ((_, value), member) in values.iter().zip(members) {
                    value.write(module, member.ty, &mut out[member.offset as usize..]);
                }
            }
            (Self::Group(_), _) => {}
        }
    }
}

#[cfg(test)]
mod tests {
    use super::Value::{self, Float, Group, Unsigned, Vector};

    #[test]
    fn every_value_keeps_its_type_and_lies_at_its_wgsl_offset() {
        let group = |members: &[(&str, Value)]| {
            Group(members.iter().map(|(name, value)| ((*name).into(), value.clone())).collect())
        };
        let value = group(&[
            ("a", Unsigned(1)),
            ("b", Vector(vec![Unsigned(2), Unsigned(3), Unsigned(4)])),
            ("c", Float(f32::NAN)),
            ("d", group(&[("e", Float(-2.0))])),
            ("f", Unsigned(5)),
        ]);
        let uniform = value.uniform("sample", "Sample").unwrap();
        let words: Vec<u32> = bytemuck::pod_collect_to_vec(uniform.contents().unwrap());
        let [nan, minus_two] = [f32::NAN, -2.0].map(f32::to_bits);
        assert_eq!(words, [1, 0, 0, 0, 2, 3, 4, nan, minus_two, 0, 0, 0, 5, 0, 0, 0]);
        assert!(uniform.declaration.contains("e: f32"));
    }
}
