//! A compiler's messages, in plain words.

/// How some of naga's messages begin, and ours for them.
const REWORDED: [(&str, &str); 5] = [
    ("internal WGSL front end error", "this is nested too deeply"),
    ("Incompatible operands: Logical", "`&&` and `||` join bools, such as `a > 0 && b > 0`"),
    ("Incompatible operands", "this operator cannot join these values"),
    ("expected LHS expression", "this cannot be assigned to"),
    ("expected template args end", "expected `>` or `,`"),
];

/// `vec2<f32>` as people write it.
pub fn short(name: &str) -> String {
    ["vec2", "vec3", "vec4"].iter().fold(name.to_owned(), |name, vector| {
        name.replace(&format!("{vector}<f32>"), &format!("{vector}f"))
    })
}

/// naga's words with its names for the types of plain numbers replaced, unless they also show its
/// insides, such as the expression `[12]` or a `Scalar { kind: Float, width: 4 }`.
pub fn plain(words: &str) -> Option<String> {
    let has_handle = words.split(" [").skip(1).any(|rest| rest.starts_with(char::is_numeric));
    let words = words.replace("{AbstractInt}", "i32").replace("{AbstractFloat}", "f32");
    (!has_handle && !words.contains(" { ") && !words.contains("Abstract")).then(|| short(&words))
}

pub fn in_plain_words(message: &str) -> String {
    let reworded = REWORDED.iter().find(|(start, _)| message.starts_with(start));
    let message = reworded.map_or(message, |(_, ours)| ours);
    plain(message).unwrap_or("these values have types that do not go together here".to_owned())
}
