//! The Python dict that NetworkX writes after the ends of a link, as in `0 1 {'weight': 0.5}`.

/// A line's ends, without the delimiter after them, and its dict from the opening brace on.
pub fn split(line: &str) -> Option<(&str, &str)> {
    let (ends, dict) = line.split_at(line.find('{')?);
    Some((ends.trim_end().trim_end_matches([',', ';', '|']), dict.trim_end()))
}

/// Each key with its value, as the cell of a table would have it. `None` if it is no dict.
pub fn entries(dict: &str) -> Option<Vec<(&str, &str)>> {
    let items = parts(dict.strip_prefix('{')?.strip_suffix('}')?, ',')?;
    let entry = |item| match parts(item, ':')?[..] {
        [key, value] => Some((plain(key), plain(value))),
        _ => None,
    };
    items.into_iter().filter(|item| !item.trim().is_empty()).map(entry).collect()
}

/// Cuts it at each `mark` that is outside all quotes and brackets. `None` if one is left open.
fn parts(text: &str, mark: char) -> Option<Vec<&str>> {
    let (mut parts, mut start) = (Vec::new(), 0);
    let (mut depth, mut quote, mut is_escaped) = (0u64, None, false);
    for (at, letter) in text.char_indices() {
        match (quote, letter) {
            _ if std::mem::take(&mut is_escaped) => {}
            (Some(_), '\\') => is_escaped = true,
            (Some(open), _) => quote = (letter != open).then_some(open),
            (None, '\'' | '"') => quote = Some(letter),
            (None, '(' | '[' | '{') => depth += 1,
            (None, ')' | ']' | '}') => depth = depth.checked_sub(1)?,
            (None, _) if letter == mark && depth == 0 => {
                parts.push(&text[start..at]);
                start = at + 1;
            }
            _ => {}
        }
    }
    parts.push(&text[start..]);
    (depth == 0 && quote.is_none()).then_some(parts)
}

/// Without its quotes, and without NumPy's type, as in `np.float64(0.5)` and `np.True_`.
fn plain(value: &str) -> &str {
    let value = value.trim();
    let value = match value.strip_prefix("np.") {
        Some(typed) => typed.split_once('(').map_or(typed, |(_, inner)| inner),
        None => return value.trim_matches(['\'', '"']),
    };
    value.strip_suffix([')', '_']).unwrap_or(value).trim_matches(['\'', '"'])
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_dict_is_cut_outside_its_quotes_and_brackets() {
        let dict = r#"{'a': np.float64(0.5), 'b': np.True_, 'c': 'x\', {', "d": (1, {2: 3})}"#;
        let expected = [("a", "0.5"), ("b", "True"), ("c", r"x\', {"), ("d", "(1, {2: 3})")];
        assert_eq!(entries(dict).unwrap(), expected);
        assert_eq!(entries("{}"), Some(Vec::new()));
        for damaged in ["{", "{'a': 1", "{'a: 1}", "{'a' 1}", "{'a': 1} 2 3 {}", "{'a': (1}"] {
            assert_eq!(entries(damaged), None, "{damaged}");
        }
    }
}
