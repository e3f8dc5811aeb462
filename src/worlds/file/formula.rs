//! The arguments of annotations, such as `2 * radius`. They are WGSL, and naga works them out.

use super::annotations::Argument;
use super::limits::require;
use super::outline::{Kind, Outline};
use super::problem::{Checked, Problem};
use super::tokens::{Tokens, is_word};

const MAX_PIECES: usize = 200;
const ANGLES: [(&str, f64); 2] = [("PI", std::f64::consts::PI), ("TAU", std::f64::consts::TAU)];

/// Parameters' keys and other names, each with WGSL for its value.
pub type Names = [(String, String)];

/// A number as WGSL of full precision.
pub fn literal(number: f64) -> String {
    format!("({number:e})")
}

/// The formula's tokens, where a dotted name is one, and has no `params.` before it.
fn pieces(argument: &Argument) -> Checked<Vec<String>> {
    let unreadable = |_| {
        Problem::at(&argument.span, "this is not a formula")
            .hints(crate::typos::cause(&argument.text))
    };
    let (tokens, mut pieces) =
        (Tokens::of(&argument.text).map_err(unreadable)?, Vec::<String>::new());
    for index in 0..tokens.spans.len() {
        let (token, before) = (tokens.get(index), tokens.before(index));
        let is_operator = |token: &str| !token.is_empty() && "<>=!&|".contains(token);
        match pieces.last_mut() {
            Some(last)
                if token == "." || before == "." || (is_operator(token) && is_operator(before)) =>
            {
                *last += token
            }
            _ => pieces.push(token.to_owned()),
        }
    }
    Ok(pieces
        .iter()
        .map(|piece| piece.strip_prefix("params.").unwrap_or(piece).to_owned())
        .collect())
}

/// The keys that a formula may name, in lower case.
pub fn words(argument: &Argument) -> Vec<String> {
    let words = pieces(argument).unwrap_or_default().into_iter().filter(|piece| is_word(piece));
    words.map(|word| word.to_lowercase()).collect()
}

/// The key, if the formula is nothing but that.
pub fn lone_word(argument: &Argument) -> Option<String> {
    words(argument).pop().filter(|_| pieces(argument).is_ok_and(|pieces| pieces.len() == 1))
}

/// All numbers are floats here, so 1 / 2 is a half. True is 1.
pub fn evaluate(file: &Outline, argument: &Argument, names: &Names) -> Checked<f64> {
    let (pieces, mut formula) = (pieces(argument)?, Vec::new());
    let failed =
        |why: String| Problem::at(&argument.span, format!("this cannot be worked out: {why}"));
    require(
        pieces.len() <= MAX_PIECES,
        &argument.span,
        "words and signs in a formula",
        MAX_PIECES,
    )?;
    for (index, piece) in pieces.iter().enumerate() {
        let is_called = pieces.get(index + 1).is_some_and(|next| next == "(");
        let value = names.iter().find(|(name, _)| name.eq_ignore_ascii_case(piece));
        formula.push(match (file.item(piece).filter(|item| item.kind == Kind::Other), value) {
            _ if is_called || ["true", "false"].contains(&&**piece) => piece.clone(),
            (Some(constant), _) => {
                let needed = file
                    .reachable([constant])
                    .into_iter()
                    .map(|item| file.code(item.tokens.clone()));
                let angles = ANGLES.iter().filter(|(name, _)| file.item(name).is_none());
                let angles = angles.map(|(name, value)| format!("const {name} = {value};"));
                literal(
                    work_out(piece, &(needed.collect::<String>() + &angles.collect::<String>()))
                        .map_err(failed)?,
                )
            }
            (_, Some((_, value))) => value.clone(),
            _ if is_word(piece) => {
                let angle = ANGLES.iter().find(|(name, _)| name == piece).ok_or_else(|| {
                    let message = format!("`{piece}` is not a number, a parameter or a constant");
                    Problem::at(&argument.span, message)
                        .suggesting(piece, names.iter().map(|(name, _)| name.as_str()))
                });
                literal(angle?.1)
            }
            _ if piece.starts_with(|c: char| c.is_ascii_digit()) => {
                let digits = piece.trim_end_matches(['u', 'i', 'f']);
                crate::units::parse_count(digits).map_or(digits.to_owned(), |n| literal(n as f64))
            }
            _ => piece.clone(),
        });
    }
    let formula = formula.join(" ");
    // Most are a single number, which needs no compiler.
    let number = formula.trim_matches(['(', ')']).parse().ok().filter(|n: &f64| n.is_finite());
    number.map_or_else(|| work_out(&formula, "").map_err(failed), Ok)
}

fn work_out(formula: &str, declarations: &str) -> Result<f64, String> {
    let module = naga::front::wgsl::parse_str(&format!(
        "{declarations} const teem_result = f64({formula});"
    ));
    let module = module.map_err(|error| error.message().to_owned())?;
    let result = module
        .constants
        .iter()
        .find(|(_, constant)| constant.name.as_deref() == Some("teem_result"));
    match result.map(|(_, constant)| &module.global_expressions[constant.init]) {
        Some(naga::Expression::Literal(naga::Literal::F64(number))) if number.is_finite() => {
            Ok(*number)
        }
        _ => Err("it is not a finite number".to_owned()),
    }
}

/// The two ends of a `@range`, if there is one.
pub fn range(file: &Outline, arguments: &[Argument]) -> Checked<Option<[f64; 2]>> {
    let [low, high] = arguments else { return Ok(None) };
    let ends = [evaluate(file, low, &[])?, evaluate(file, high, &[])?];
    if (ends[0] as f32) < ends[1] as f32 && ends.iter().all(|end| end.abs() <= 1e30) {
        return Ok(Some(ends));
    }
    Err(Problem::at(
        &(low.span.start..high.span.end),
        "a range goes from a lower number to a higher one, within ±1e30",
    ))
}
