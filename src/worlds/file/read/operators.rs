//! Brackets for a chain of binary operators.
//!
//! naga reads `a && b || c` and `a & b == c` as C does. WGSL has no such order, and a browser refuses
//! them, so they are written out with the brackets that naga would assume.

/// From the loosest to the tightest.
const LEVELS: [&[&str]; 10] = [
    &["||"],
    &["&&"],
    &["|"],
    &["^"],
    &["&"],
    &["==", "!="],
    &["<", ">", "<=", ">="],
    &["<<", ">>"],
    &["+", "-"],
    &["*", "/", "%"],
];
const OR: usize = 0;
const AND: usize = 1;
const BIT_AND: usize = 4;
const EQUAL: usize = 5;
const LESS: usize = 6;
const SHIFT: usize = 7;
const SUM: usize = 8;

/// An expression, with the level of its outermost operator.
type Term = (String, Option<usize>);

/// Whether WGSL lets an operator of the level `inner` stand bare in an operand of `outer`.
fn needs_no_brackets(inner: usize, outer: usize) -> bool {
    match outer {
        OR | AND => inner == outer || inner >= EQUAL,
        ..=BIT_AND => inner == outer,
        EQUAL | LESS => inner >= SHIFT,
        SHIFT => false,
        _ => inner >= SUM,
    }
}

fn join(left: Term, (sign, level): (&str, usize), right: Term) -> Term {
    let [left, right] = [left, right].map(|(text, inner)| match inner {
        Some(inner) if !needs_no_brackets(inner, level) => format!("({text})"),
        _ => text,
    });
    (format!("{left} {sign} {right}"), Some(level))
}

/// `rest` has each sign with the operand after it.
pub fn joined<'a>(first: String, rest: impl Iterator<Item = (&'a str, String)>) -> String {
    let (mut waiting, mut last) = (Vec::new(), (first, None));
    for (sign, operand) in rest {
        let level = LEVELS.iter().position(|signs| signs.contains(&sign)).unwrap_or(SUM);
        while let Some((left, earlier)) = waiting.pop_if(|(_, (_, own))| *own >= level) {
            last = join(left, earlier, last);
        }
        waiting.push((std::mem::replace(&mut last, (operand, None)), (sign, level)));
    }
    waiting.into_iter().rfold(last, |right, (left, sign)| join(left, sign, right)).0
}

#[cfg(test)]
mod tests {
    #[test]
    fn only_what_a_browser_would_refuse_gets_brackets() {
        for wanted in [
            "a - b * c + d < e && f == g && h",
            "(a && b) || c || (d && e)",
            "(a & (b == c)) | (d << (e + f))",
            "((a < b) == c) != d",
        ] {
            let plain = wanted.replace(['(', ')'], "");
            let words: Vec<_> = plain.split(' ').collect();
            let rest = words[1..].chunks(2).map(|pair| (pair[0], pair[1].to_owned()));
            assert_eq!(super::joined(words[0].to_owned(), rest), wanted);
        }
    }
}
