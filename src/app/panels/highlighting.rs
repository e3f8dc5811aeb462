//! The colours of a world file's text.

use egui::text::LayoutJob;
use egui::{Color32, FontId, TextFormat};

use super::style;

const COMMENT: Color32 = Color32::from_rgb(112, 124, 146);
const DOC: Color32 = Color32::from_rgb(134, 170, 140);
const ANNOTATION: Color32 = Color32::from_rgb(232, 200, 110);
const KEYWORD: Color32 = Color32::from_rgb(204, 140, 226);
const TYPE: Color32 = Color32::from_rgb(92, 204, 190);
const NUMBER: Color32 = Color32::from_rgb(244, 160, 104);

const KEYWORDS: &str = "alias break case const continue continuing default else false fn for if let \
                        loop return struct switch true var while";
const TYPES: &str = "array bool f32 function i32 ptr u32";

fn word_colour(word: &str, rest: &str) -> Color32 {
    let is_among = |list: &str| list.split(' ').any(|known| known == word);
    let is_sized = |stem| word.strip_prefix(stem).is_some_and(|it| it.starts_with(['2', '3', '4']));
    if is_among(KEYWORDS) {
        KEYWORD
    } else if word.starts_with(char::is_uppercase) && !word.contains(char::is_lowercase) {
        NUMBER
    } else if is_among(TYPES)
        || is_sized("vec")
        || is_sized("mat")
        || word.starts_with(char::is_uppercase)
    {
        TYPE
    } else if rest.starts_with('(') {
        style::ACCENT
    } else {
        style::TEXT
    }
}

/// The length and the colour of the piece that `text` begins with.
fn first_piece(text: &str) -> (usize, Color32) {
    let first = text.chars().next().unwrap_or(' ');
    let run = |goes_on: &dyn Fn(char) -> bool| {
        let rest = &text[first.len_utf8()..];
        first.len_utf8() + rest.find(|letter| !goes_on(letter)).unwrap_or(rest.len())
    };
    let is_of_word = |letter: char| letter.is_alphanumeric() || letter == '_';
    if let Some(comment) = text.strip_prefix("//") {
        let is_doc = comment.starts_with(['/', '!']);
        (run(&|letter| letter != '\n'), if is_doc { DOC } else { COMMENT })
    } else if let Some(inside) = text.strip_prefix("/*") {
        (inside.find("*/").map_or(text.len(), |length| length + 4), COMMENT)
    } else if first.is_ascii_digit() {
        (run(&|letter| is_of_word(letter) || letter == '.'), NUMBER)
    } else if is_of_word(first) {
        let (word, rest) = text.split_at(run(&is_of_word));
        (word.len(), word_colour(word, rest))
    } else {
        (first.len_utf8(), style::TEXT)
    }
}

pub fn highlighted(mut text: &str, font: &FontId) -> LayoutJob {
    let mut job = LayoutJob::default();
    let mut add =
        |piece: &str, colour| job.append(piece, 0.0, TextFormat::simple(font.clone(), colour));
    // An empty text still needs the height of a line.
    add("", style::TEXT);
    while !text.is_empty() {
        let (length, colour) = first_piece(text);
        let mut piece;
        (piece, text) = text.split_at(length);
        while let Some(start) = piece.find('@').filter(|_| colour == DOC) {
            let (prose, rest) = piece.split_at(start);
            let name = 1 + rest[1..]
                .find(|it: char| !it.is_ascii_lowercase() && it != '_')
                .unwrap_or(rest.len() - 1);
            let arguments = rest[name..].find(')').filter(|_| rest[name..].starts_with('('));
            let annotation;
            (annotation, piece) = rest.split_at(name + arguments.map_or(0, |last| last + 1));
            add(prose, DOC);
            add(annotation, ANNOTATION);
        }
        add(piece, colour);
    }
    job
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_kind_of_word_has_its_colour() {
        let text = "/// Speed. @range(0, 1) é\nfn act(me: Agent) { turn(2.5); } /* x";
        let job = highlighted(text, &FontId::default());
        for (piece, colour) in [
            ("Speed", DOC),
            ("0, 1", ANNOTATION),
            ("é", DOC),
            ("fn", KEYWORD),
            ("Agent", TYPE),
            ("turn", style::ACCENT),
            ("5", NUMBER),
            ("x", COMMENT),
        ] {
            let at = egui::text::ByteIndex(text.find(piece).unwrap());
            assert_eq!(job.format_at_byte(at).color, colour, "{piece}");
        }
    }

    proptest::proptest! {
        #[test]
        fn any_text_stays_as_it_is(text in "[/*!@()a_A1.é \n]{0,30}") {
            assert_eq!(highlighted(&text, &FontId::default()).text, text);
        }
    }
}
