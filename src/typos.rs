//! Slips of typing that a message must name, because the eye passes over them.

/// Characters that word processors and web pages put in place of plain ones.
const LOOKALIKES: [(&str, &str); 5] = [
    ("\u{2212}", "a typographic minus sign; write the plain -"),
    ("\u{2010}\u{2011}\u{2012}\u{2013}\u{2014}", "a typographic dash; write the plain minus, -"),
    ("\u{2018}\u{2019}\u{201c}\u{201d}\u{201e}", "a curly quote; write the straight \""),
    ("\u{a0}\u{2009}\u{200b}\u{202f}", "a special space; remove it"),
    ("\u{fffd}", "in place of a byte that is not UTF-8; save the file as UTF-8"),
];

/// What is probably wrong with `text`, which could not be read as a value.
pub fn cause(text: &str) -> Option<String> {
    let lookalike = text.chars().find_map(|found| {
        let (_, what) = LOOKALIKES.iter().find(|(all, _)| all.contains(found))?;
        Some(format!("it has U+{:04X}, {what}", u32::from(found)))
    });
    let has_comma =
        text.as_bytes().windows(3).any(|w| matches!(w, [b'0'..=b'9', b',', b'0'..=b'9']));
    let comma = || "write a decimal point, and no thousands separator".to_owned();
    lookalike.or(has_comma.then(comma))
}
