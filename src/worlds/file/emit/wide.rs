//! The functions and statements through which a shader reaches the wide arrays.

use super::columns::WIDE;
use super::shader::Writer;
use super::{lines, listed};
use crate::engine::Packing;
use crate::error::Result;
use crate::worlds::file::language::Site;
use crate::worlds::file::plan::{ColumnAccess, WideArray, WidePart};
use crate::worlds::file::read::Wide;
use crate::worlds::file::skeleton::filled;

const ENTRY: &str = "handles[slot].entry";
const OWN_ENTRY: &str = "handles[own_slot].entry";

/// The word for an assignment's sign, in the name of the function that does it.
pub fn verb_for(sign: &str) -> &'static str {
    match sign {
        "+=" => "add",
        "-=" => "subtract",
        "*=" => "multiply",
        "/=" => "divide",
        "%=" => "remainder",
        "&=" => "and",
        "|=" => "or",
        "^=" => "xor",
        "<<=" => "raise",
        ">>=" => "lower",
        _ => "set",
    }
}

pub fn operand_type(sign: &str, shape: &Wide) -> &'static str {
    if ["<<=", ">>="].contains(&sign) { "u32" } else { shape.item_type() }
}

/// WGSL that finds the column which holds `word` of the row, and does `statement` for each
/// component of `bits` and the word there that belongs to it.
pub fn in_its_column(
    parts: &[WidePart],
    components: &[&str],
    statement: fn(&str, &str) -> String,
) -> String {
    let (lower, upper) = parts.split_at(parts.len() / 2);
    let Some((column, words)) = upper.first() else { return String::new() };
    if lower.is_empty() {
        let word =
            |later| format!("{}[entry].words[word - {}u + {later}u]", WIDE[*column].0, words.start);
        return (0..).zip(components).map(|(later, part)| statement(part, &word(later))).collect();
    }
    let [lower, upper] = [lower, upper].map(|half| in_its_column(half, components, statement));
    format!("if word < {}u {{ {lower}}}\n    else {{ {upper}}}", words.start)
}

/// How an item lies in the row.
struct Coding {
    bits: &'static str,
    components: &'static [&'static str],
    /// From `index`, its first word within the array.
    offset: &'static str,
    value: String,
    encoded: String,
    /// `item` as it will read back.
    rounded: String,
}

impl WideArray<'_> {
    fn coding(&self, n: usize) -> Coding {
        let (Wide { number, is_of_vectors, .. }, ty) = (&self.shape, self.shape.item_type());
        let loaded = format!("teem_words_{n}(entry, word)");
        let Some(Packing { step, least, most, .. }) = self.field.packing else {
            let rounded = "item".to_owned();
            return match is_of_vectors {
                true => Coding {
                    bits: "vec4u",
                    components: &[".x", ".y", ".z", ".w"],
                    offset: "4u * index",
                    value: format!("bitcast<vec4f>({loaded})"),
                    encoded: "bitcast<vec4u>(item)".to_owned(),
                    rounded,
                },
                false => Coding {
                    bits: "u32",
                    components: &[""],
                    offset: "index",
                    value: number.with_bits(&loaded),
                    encoded: number.bits("item"),
                    rounded,
                },
            };
        };
        let round = if *is_of_vectors { "four_rounded_at_random" } else { "rounded_at_random" };
        let steps =
            format!("clamp({round}(item * {:?}), {ty}({least}), {ty}({most}))", step.recip());
        let rounded = format!("{steps} * {step:?}");
        match is_of_vectors {
            true => Coding {
                bits: "vec2u",
                components: &[".x", ".y"],
                offset: "2u * index",
                value: format!("unpacked_four({loaded}) * {step:?}"),
                encoded: format!("packed_four({steps})"),
                rounded,
            },
            false => Coding {
                bits: "u32",
                components: &[""],
                offset: "index / 2u",
                value: format!("unpacked({loaded}, index) * {step:?}"),
                encoded: format!("packed_into({loaded}, index, {steps})"),
                rounded,
            },
        }
    }

    /// A loop that does `statement` for each `index`.
    fn for_each_item(&self, statement: &str) -> String {
        format!("for (var index = 0u; index < {}u; index++) {{ {statement} }}", self.shape.items())
    }

    /// The item of `array` at `index`.
    fn item_in(&self, array: &str) -> String {
        let lengths = &self.shape.lengths;
        let subscripts = lengths.iter().enumerate().map(|(level, length)| {
            format!("[index / {}u % {length}u]", lengths[level + 1..].iter().product::<usize>())
        });
        format!("{array}{}", subscripts.collect::<String>())
    }

    /// Gives each item of `agent` the `value` for its `index`. It works on a variable of its own,
    /// as FXC cannot assign to an item of an array in a struct.
    fn assigning(&self, value: &str) -> String {
        let each = self.for_each_item(&format!("{} = {value};", self.item_in("items")));
        format!("{{ var items = agent.{0}; {each} agent.{0} = items; }}", self.field.name)
    }
}

impl Writer<'_> {
    /// The wide arrays among these `fields`, each with its number.
    fn wide_arrays(&self, fields: u64) -> impl Iterator<Item = (usize, WideArray<'_>)> {
        let state = &self.plan.state;
        let all = state.wide_arrays().into_iter().enumerate();
        all.filter(move |(_, array)| fields & state.bit_of(&array.field.name) != 0)
    }

    pub fn wide_functions(&self) -> Result<String> {
        self.wide_arrays(u64::MAX).map(|(n, array)| self.functions_for(n, &array)).collect()
    }

    fn functions_for(&self, n: usize, array: &WideArray<'_>) -> Result<String> {
        let (shape, coding, shader) = (&array.shape, array.coding(n), self.shader);
        let mut parts = self.plan.wide_parts();
        parts.retain(|(_, words)| words.start < array.words.end && array.words.start < words.end);
        let numbers = if shape.is_of_vectors {
            &["item.x", "item.y", "item.z", "item.w"][..]
        } else {
            &["item"]
        };
        let checks =
            numbers.iter().map(|it| self.plan.checks(array.field, shape.number, it, "misdeed"));
        let levels = || shape.lengths.iter().enumerate();
        let flat = levels()
            .skip(1)
            .fold("i0".to_owned(), |row, (i, length)| format!("({row} * {length}u + i{i})"));
        let guards =
            levels().map(|(i, length)| format!("require_that(i{i} < {length}u, BAD_INDEX);"));
        // A link is an entry plus 1. A newcomer's rule meets no other agent.
        let is_newcomer = shader.is_at(Site::Found) || shader.is_at(Site::Arrive);
        let entry = if is_newcomer { OWN_ENTRY } else { "max(link, 1u) - 1u" };
        let holes: [(&str, &dyn std::fmt::Display); 16] = [
            ("n", &n),
            ("item", &shape.item_type()),
            ("count", &format!("{}u", shape.items())),
            ("bits", &coding.bits),
            ("word", &format!("{}u + {}", array.words.start, coding.offset)),
            ("value", &coding.value),
            ("encoded", &coding.encoded),
            ("rounded", &coding.rounded),
            (
                "loads",
                &in_its_column(&parts, coding.components, |part, word| {
                    format!("bits{part} = {word}; ")
                }),
            ),
            (
                "stores",
                &in_its_column(&parts, coding.components, |part, word| {
                    format!("{word} = bits{part}; ")
                }),
            ),
            ("checks", &checks.collect::<String>()),
            ("indices", &listed(levels().map(|(i, _)| format!("i{i}: u32")))),
            ("passed", &listed(levels().map(|(i, _)| format!("i{i}")))),
            ("flat", &flat),
            ("guards", &lines(guards)),
            ("entry", &entry),
        ];
        let (is_by_value, writes) =
            (shader.arrays.is_by_value, shader.writes_wide || shader.access == ColumnAccess::Makes);
        let skeletons = [
            ("wide_reading", true),
            ("wide_writing", writes),
            ("wide_by_value", is_by_value),
            ("wide_in_place", !is_by_value),
            ("wide_set_in_place", !is_by_value && writes),
        ];
        let wanted = skeletons.into_iter().filter(|(_, is_wanted)| *is_wanted);
        let mut wgsl = wanted.map(|(name, _)| filled(name, &holes)).collect::<Result<String>>()?;
        let assignments = shader.arrays.assignments.iter().filter(|_| !is_by_value);
        for (_, sign) in assignments.filter(|(it, sign)| *it == n && sign != "=") {
            let (operator, operand) = (sign.trim_end_matches('='), operand_type(sign, shape));
            let own: [(&str, &dyn std::fmt::Display); 3] =
                [("verb", &verb_for(sign)), ("operator", &operator), ("operand", &operand)];
            wgsl += &filled("wide_operator", &[&holes[..], &own].concat())?;
        }
        Ok(wgsl)
    }

    /// Statements that give `agent` the wide arrays, among these `fields`, of the one in `slot`.
    pub fn wide_loads(&self, fields: u64) -> String {
        self.wide_loads_from(fields, ENTRY)
    }

    /// The same for those in any `entry`.
    pub fn wide_loads_from(&self, fields: u64, entry: &str) -> String {
        lines(self.wide_arrays(fields).map(|(n, array)| match self.shader.arrays.is_by_value {
            true => array.assigning(&format!("teem_read_{n}({entry}, index)")),
            false => format!("agent.{} = {entry} + 1u;", array.field.name),
        }))
    }

    /// For the wide arrays of `agent` among these `fields`. Those in place are checked and stored
    /// at each assignment.
    pub fn wide_checks_and_stores(&self, fields: u64) -> (String, String) {
        let arrays = self.wide_arrays(if self.shader.arrays.is_by_value { fields } else { 0 });
        let both = |(n, array): (usize, WideArray<'_>)| {
            let item = array.item_in(&format!("agent.{}", array.field.name));
            let check = array.assigning(&format!("teem_kept_{n}({})", array.item_in("items")));
            let store = array.for_each_item(&format!("teem_write_{n}({ENTRY}, index, {item});"));
            (lines([check]), lines([store]))
        };
        arrays.map(both).unzip()
    }

    /// Statements that give a new agent's wide arrays their zeros, or the nearest in their range.
    pub fn wide_clears(&self) -> String {
        let columns = self.plan.wide_parts().into_iter().map(|(column, words)| {
            let clear = format!("{}[{OWN_ENTRY}].words[word] = 0u;", WIDE[column].0);
            format!("for (var word = 0u; word < {}u; word++) {{ {clear} }}", words.len())
        });
        let lacks_zero = |array: &WideArray<'_>| {
            array.field.range.is_some_and(|[low, high]| low > 0.0 || high < 0.0)
        };
        let raised =
            self.wide_arrays(u64::MAX).filter(|(_, array)| lacks_zero(array)).map(|(n, array)| {
                let nearest = format!("teem_kept_{n}({}())", array.shape.item_type());
                array.for_each_item(&format!("teem_write_{n}({OWN_ENTRY}, index, {nearest});"))
            });
        lines(columns.chain(raised))
    }

    fn staged(&self) -> impl Iterator<Item = (usize, WideArray<'_>)> {
        self.wide_arrays(if self.plan.step.stages_wide_arrays { u64::MAX } else { 0 })
    }

    /// The members of `Intent` that hold a party's copies.
    pub fn staged_members(&self) -> impl Iterator<Item = String> {
        (self.staged()).map(|(n, it)| {
            format!("wide_{n}: array<{}, {}>", it.shape.item_type(), it.shape.items())
        })
    }

    /// Statements that fill those, for the agent in `slot`.
    pub fn staging(&self) -> String {
        lines(self.staged().map(|(n, array)| {
            array.for_each_item(&format!(
                "intents[slot].wide_{n}[index] = teem_read_{n}({ENTRY}, index);"
            ))
        }))
    }

    /// Statements that give `agent` the wide arrays of the party in `slot`.
    pub fn party_loads(&self) -> String {
        if !self.plan.step.stages_wide_arrays {
            return self.wide_loads(u64::MAX);
        }
        lines(
            self.staged()
                .map(|(n, array)| array.assigning(&format!("intents[slot].wide_{n}[index]"))),
        )
    }
}
