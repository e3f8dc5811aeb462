//! Turns a serialisable value into a WGSL struct and the bytes that fill it.
//!
//! Both come from one walk over the value, so the two sides cannot drift apart.
//!
//! | Rust | WGSL |
//! |---|---|
//! | `f32`; `u32` or `bool` | `f32`; `u32` |
//! | 2, 3 or 4 numbers; 16 floats | a vector; `mat4x4f` |
//! | a list of four-number lists | an array of vectors |
//! | a struct | a struct |
//! | a string or a unit enum | left out |

use serde::Serialize;
use serde_json::Value;

/// The WGSL declarations of `type_name`, and the bytes of `value`.
pub fn lay_out(type_name: &str, value: &impl Serialize) -> (String, Vec<u8>) {
    let mut declarations = String::new();
    let value = serde_json::to_value(value).unwrap_or_default();
    let words = member(type_name, &value, &mut declarations).map_or(Vec::new(), |m| m.words);
    (declarations, bytemuck::cast_slice(&words).to_vec())
}

struct Member {
    wgsl_type: String,
    /// In words.
    alignment: usize,
    words: Vec<u32>,
}

fn member(type_name: &str, value: &Value, declarations: &mut String) -> Option<Member> {
    let scalar =
        |name: &str, word| Member { wgsl_type: name.into(), alignment: 1, words: vec![word] };
    match value {
        Value::Bool(on) => Some(scalar("u32", u32::from(*on))),
        Value::Number(number) => Some(match number.as_u64() {
            Some(integer) => scalar("u32", u32::try_from(integer).unwrap_or(u32::MAX)),
            None => scalar("f32", (number.as_f64()? as f32).to_bits()),
        }),
        // serde_json writes a float that is not finite as null.
        Value::Null => Some(scalar("f32", 0)),
        Value::String(_) => None,
        Value::Array(items) => {
            let items: Vec<Member> =
                items.iter().filter_map(|item| member(type_name, item, declarations)).collect();
            let (element, count) = (items.first()?, items.len());
            let (wgsl_type, alignment) = match (element.words.len(), count) {
                (1, 16) => ("mat4x4f".to_owned(), 4),
                (1, _) => (format!("vec{count}<{}>", element.wgsl_type), count.next_power_of_two()),
                _ => (format!("array<{}, {count}>", element.wgsl_type), 4),
            };
            let words = items.into_iter().flat_map(|item| item.words).collect();
            Some(Member { wgsl_type, alignment, words })
        }
        Value::Object(fields) => {
            let (mut body, mut words) = (String::new(), Vec::new());
            for (name, value) in fields {
                let Some(field) = member(&format!("{type_name}_{name}"), value, declarations)
                else {
                    continue;
                };
                // In a uniform, a nested struct starts and ends at a multiple of 16 bytes.
                let attribute =
                    if words.is_empty() || value.is_object() { "@align(16) " } else { "" };
                body += &format!("    {attribute}{name}: {},\n", field.wgsl_type);
                words.resize(words.len().next_multiple_of(field.alignment), 0);
                words.extend(field.words);
            }
            if words.is_empty() {
                return None;
            }
            words.resize(words.len().next_multiple_of(4), 0);
            *declarations += &format!("struct {type_name} {{\n{body}}}\n");
            Some(Member { wgsl_type: type_name.to_owned(), alignment: 4, words })
        }
    }
}

#[cfg(test)]
mod tests {
    use naga::TypeInner;
    use serde_json::json;

    use super::*;

    #[test]
    fn every_value_lies_where_naga_expects_it() {
        let value = json!({
            "a": 1, "b": [2, 3], "c": 4, "skipped": "text", "d": [5, 6, 7], "e": 8,
            "f": {"g": 9}, "h": 10, "i": [[11, 0, 0, 0], [0, 0, 0, 0]], "j": true,
        });
        let (source, bytes) = lay_out("Sample", &value);
        let module = naga::front::wgsl::parse_str(&source).unwrap();
        let (_, sample) =
            module.types.iter().find(|(_, ty)| ty.name.as_deref() == Some("Sample")).unwrap();
        let TypeInner::Struct { members, span } = &sample.inner else { panic!() };
        assert_eq!(*span as usize, bytes.len());
        let firsts: Vec<u8> = members.iter().map(|member| bytes[member.offset as usize]).collect();
        assert_eq!(firsts, [1, 2, 4, 5, 8, 9, 10, 11, 1]);
    }
}
