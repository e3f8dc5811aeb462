//! A preset's own rules, as the lines in which they differ from its world's file.

use crate::error::{Error, Result};

/// `text` with a unified diff applied, whose hunks need no line numbers. Each begins with a line of
/// `@@`, and what it keeps and removes must stand once in the text.
pub fn patched(text: &str, diff: &str) -> Result<String> {
    // A checkout may have either line ending.
    let (mut text, diff) = (text.replace("\r\n", "\n"), diff.replace("\r\n", "\n"));
    for hunk in diff.split("\n@@").skip(1) {
        let side = |sign: char| -> String {
            let lines = hunk.lines().skip(1).filter_map(|line| line.strip_prefix([' ', sign]));
            lines.flat_map(|line| [line, "\n"]).collect()
        };
        let (old, new) = (side('-'), side('+'));
        if text.matches(&old).count() != 1 {
            return Err(Error::failed(format!("a variant does not fit its world, at:\n{old}")));
        }
        text = text.replacen(&old, &new, 1);
    }
    Ok(text)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_hunk_applies_only_where_its_place_is_certain() {
        let diff = "A title\n@@ first\n a\n-b\n+c\n+d\n@@\n-e\n";
        assert_eq!(patched("a\nb\nb\ne\n", diff).unwrap(), "a\nc\nd\nb\n");
        assert!(patched("a\nb\ne\ne\n", diff).is_err() && patched("a\ne\n", diff).is_err());
    }
}
