//! Numbers and sizes as people type and read them.

use std::fmt::{Display, LowerExp};
use std::str::FromStr;

use crate::error::{Error, Result};
use crate::typos;

/// Reads a finite number as a person types it: `-0.5`, `1_000_000`, `1e6`, `250k` or `1M`.
pub fn parse_number<F: FromStr + Copy + Into<f64>>(text: &str) -> Option<F> {
    let digits = text.trim().replace('_', "");
    let (number, exponent) = match digits.char_indices().last() {
        Some((end, 'k' | 'K')) => (&digits[..end], "e3"),
        Some((end, 'm' | 'M')) => (&digits[..end], "e6"),
        Some((end, 'g' | 'G')) => (&digits[..end], "e9"),
        _ => (digits.as_str(), ""),
    };
    // The suffix is parsed as an exponent because 1.1 * 1000.0 is not a whole number.
    format!("{number}{exponent}").parse().ok().filter(|number: &F| (*number).into().is_finite())
}

/// Reads such a number that is whole and not negative.
pub fn parse_count(text: &str) -> Result<u64> {
    // Seeds and ids have more digits than a float holds.
    let exact = text.trim().replace('_', "").parse().ok();
    let is_count = |number: &f64| (0.0..9e15).contains(number) && number.fract() == 0.0;
    exact.or(parse_number(text).filter(is_count).map(|count| count as u64)).ok_or_else(|| {
        let cause = typos::cause(text).filter(|_| !text.is_ascii());
        let advice = "write a whole number such as 2500, 1_000_000, 1e6, 250k or 1M";
        let advice = cause.as_deref().unwrap_or(advice);
        Error::input(format!("'{text}' is not a count; {advice}"))
    })
}

/// Reads a memory size such as `512MB` or `4GiB`.
pub fn parse_bytes(text: &str) -> Result<u64> {
    let lower = text.trim().to_lowercase();
    let number = lower.trim_end_matches(char::is_alphabetic);
    let unit = match &lower[number.len()..] {
        "" | "b" => 1e0,
        "k" | "kb" => 1e3,
        "m" | "mb" => 1e6,
        "g" | "gb" => 1e9,
        "kib" => 1024.0,
        "mib" => 1024f64.powi(2),
        "gib" => 1024f64.powi(3),
        _ => f64::NAN,
    };
    match parse_number::<f64>(number).map(|number| number * unit) {
        Some(bytes) if (1.0..1e18).contains(&bytes) => Ok(bytes as u64),
        _ => Err(Error::input(format!("'{text}' is not a memory size; write 512MB or 4GiB"))),
    }
}

/// Writes 1234567 as `1,234,567`.
pub fn grouped(count: impl Into<u64>) -> String {
    let digits = count.into().to_string();
    let groups = digits.as_bytes().rchunks(3).rev().map(String::from_utf8_lossy);
    groups.collect::<Vec<_>>().join(",")
}

/// Writes a byte count in decimal units.
pub fn byte_size(bytes: u64) -> String {
    match bytes.max(1).ilog(1000) as usize {
        0 => format!("{bytes} B"),
        power => {
            let unit = ["kB", "MB", "GB", "TB", "PB", "EB"][power - 1];
            format!("{:.2} {unit}", bytes as f64 / 1000f64.powi(power as i32))
        }
    }
}

/// A count of at least 1, rounded to two digits.
pub fn two_digits(count: f64) -> u64 {
    let unit = 10f64.powf(count.max(10.0).log10().floor() - 1.0);
    ((count / unit).round() * unit).max(1.0) as u64
}

/// A figure that comes from 32-bit floats, with their digits, so that 0.3 does not become
/// 0.30000001192092896. A whole number stays exact, as does one that those floats cannot hold.
pub fn as_written(value: f64) -> f64 {
    let (float, is_whole) = (value as f32, value.fract() == 0.0 && value.abs() <= 2f64.powi(53));
    if is_whole || !float.is_normal() {
        return value;
    }
    zmij::Buffer::new().format_finite(float).parse().unwrap_or(value)
}

/// The shortest text that reads back as the same float, for a file. The smallest get an exponent,
/// since pandas reads only 17 digits, and counts the zeros after the point among them.
pub fn exact<F: Copy + Into<f64> + Display + LowerExp>(float: F) -> String {
    let is_tiny = float.into() != 0.0 && float.into().abs() < 1e-8;
    if is_tiny { format!("{float:e}") } else { float.to_string() }
}

/// Appends what [`exact`] gives, several times as fast, for a table of millions of cells.
pub fn push_exact(text: &mut String, value: f64) {
    // In this range zmij writes no exponent.
    if value == 0.0 || (1e-4..1e15).contains(&value.abs()) {
        let mut buffer = zmij::Buffer::new();
        let digits = buffer.format_finite(value);
        text.push_str(digits.strip_suffix(".0").unwrap_or(digits));
    } else {
        text.push_str(&exact(value));
    }
}

/// For people: so many significant digits, and all before the point. A very small or very large
/// number gets an exponent.
pub fn significant(value: f64, digits: usize) -> String {
    let rounded = format!("{value:.*e}", digits.saturating_sub(1)).parse().unwrap_or(value);
    match value.abs() {
        // Adding zero turns -0 into 0.
        0.0 => (value + 0.0).to_string(),
        ..1e-4 | 1e15.. => format!("{rounded:e}"),
        size if size >= 10f64.powi(digits as i32) => value.round().to_string(),
        _ => rounded.to_string(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn counts_read_in_every_spelling() {
        for text in ["1100000", "1_100_000", "1.1e6", "1100k", "1.1M", " 1.1m "] {
            assert_eq!(parse_count(text).unwrap(), 1_100_000, "{text}");
        }
        for text in ["", "-1", "1.5", "NaN", "inf", "1e99", "k", "1,000", "é"] {
            assert!(parse_count(text).is_err(), "{text}");
        }
    }

    #[test]
    fn a_number_is_rounded_once() {
        assert_eq!(
            ["-1.5k", "1_0.25", "inf"].map(parse_number),
            [Some(-1500.0), Some(10.25), None]
        );
        // As a 64-bit float, it is half way between two 32-bit ones.
        assert_eq!(parse_number("1.00000005960464478"), Some(1f32.next_up()));
        assert_eq!(parse_count("18_446_744_073_709_551_615").unwrap(), u64::MAX);
    }

    #[test]
    fn numbers_keep_their_digits_at_any_size() {
        let numbers = [-0.0, 2500.0, 1234567.8, -12.34567, 1.2345678e-4, 2e-7, -3.402823e38];
        let texts = ["0", "2500", "1234568", "-12.346", "0.00012346", "2e-7", "-3.4028e38"];
        assert_eq!(numbers.map(|number| significant(number, 5)), texts);
        assert_eq!([0.25, 0.0, 1.5e-20f32].map(exact), ["0.25", "0", "1.5e-20"]);
        for number in [0.0, -0.0, 20.0, -0.25, 1e-4, 9e-5, 1.5e-20, 1e15 - 1.0, 1e22, 1.0 / 3.0] {
            let mut text = String::new();
            push_exact(&mut text, number);
            assert_eq!(text, exact(number));
        }
        let kept = [4_294_967_295.0, 1.2345e-50, 1e40];
        assert_eq!((as_written(0.3f32.into()), kept.map(as_written)), (0.3, kept));
    }

    #[test]
    fn counts_and_sizes_are_written_in_thousands() {
        assert_eq!([0u32, 999, 1000, 12_345_678].map(grouped), ["0", "999", "1,000", "12,345,678"]);
        let sizes = [0, 999, 1000, 64_250_000, u64::MAX].map(byte_size);
        assert_eq!(sizes, ["0 B", "999 B", "1.00 kB", "64.25 MB", "18.45 EB"]);
    }

    #[test]
    fn memory_sizes_read_in_both_systems() {
        assert_eq!(parse_bytes("512MB").unwrap(), 512_000_000);
        assert_eq!(parse_bytes("1.5 GiB").unwrap(), 3 << 29);
        assert!(parse_bytes("lots").is_err() && parse_bytes("-4G").is_err());
    }
}
