//! Doc comments: their prose, and the annotations such as `@range(0, 1)` in them.

use super::problem::{Checked, Problem, Span};
use super::tokens::is_word;

/// What a doc comment is about.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Place {
    World,
    Parameter,
    Field,
    Sense,
    Stock,
    Function,
    Layer,
    Other,
}

use Place::{Field, Function, Layer, Other, Parameter, Sense, Stock, World};

const MANY: usize = usize::MAX;

/// An example of each annotation, the least and most arguments, and where it may stand.
const KNOWN: &[(&str, usize, usize, &[Place])] = &[
    ("space(width, height)", 2, 3, &[World]),
    ("centred", 0, 0, &[World]),
    ("wrap", 0, 0, &[World]),
    ("walls", 0, 0, &[World]),
    ("open", 0, 0, &[World]),
    ("edges(parameter)", 1, 1, &[World]),
    ("founders(1000)", 1, 1, &[World]),
    ("density(1)", 1, 1, &[World]),
    ("capacity(5000)", 1, 1, &[World]),
    ("cull_above(5000)", 1, 1, &[World]),
    ("arrivals(10)", 1, 1, &[World]),
    ("reach(radius)", 1, 1, &[World]),
    ("cell(1)", 1, 1, &[World]),
    ("deaths(starvation, old_age)", 1, MANY, &[World]),
    ("require(low <= high)", 1, 1, &[World]),
    ("trails", 0, 0, &[World]),
    ("default(1)", 1, MANY, &[Parameter]),
    ("restart", 0, 0, &[Parameter]),
    ("range(0, 1)", 2, 2, &[Parameter, Field, Stock]),
    ("unit(m/s)", 1, 1, &[Parameter, Field]),
    ("choices(sheep, wolf)", 1, MANY, &[Parameter, Field]),
    ("gene", 0, 0, &[Field]),
    ("packed", 0, 0, &[Field]),
    ("diffuse(0.5)", 1, 1, &[Stock]),
    ("decay(0.01)", 1, 1, &[Stock]),
    ("regrow(0.01, 1)", 2, 2, &[Stock]),
    ("sum", 0, 0, &[Sense, Function]),
    ("count", 0, 0, &[Function]),
    ("mean", 0, 0, &[Function]),
    ("derived", 0, 0, &[Function]),
    ("network(weights)", 1, 1, &[Function]),
    ("neurons(turn, thrust)", 1, MANY, &[Layer]),
];

impl Place {
    fn described(self) -> &'static str {
        match self {
            World => "in a `//!` comment",
            Parameter => "on a member of `Params`",
            Field => "on a member of `Agent`",
            Sense => "on a member of `Senses`",
            Stock => "on a member of `Cell`",
            Function => "on a function",
            Layer => "on a member of the struct that a `@network` returns",
            Other => "here",
        }
    }
}

#[derive(Clone, Debug)]
pub struct Argument {
    pub text: String,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub struct Annotation {
    pub name: &'static str,
    pub span: Span,
    pub arguments: Vec<Argument>,
}

#[derive(Clone, Debug, Default)]
pub struct Doc {
    /// On one line.
    pub prose: String,
    pub annotations: Vec<Annotation>,
}

fn name_in(example: &'static str) -> &'static str {
    example.split('(').next().unwrap_or(example)
}

/// The arguments in the brackets that open at `at`, and the place after those.
fn arguments_at(body: &str, at: usize, origin: usize) -> Option<(Vec<Argument>, usize)> {
    let (mut arguments, mut depth, mut from) = (Vec::new(), 0, at + 1);
    for (index, c) in body[at..].char_indices().map(|(index, c)| (at + index, c)) {
        depth += i32::from(c == '(') - i32::from(c == ')');
        if depth == 0 || (depth == 1 && c == ',') {
            let (piece, text) = (&body[from..index], body[from..index].trim());
            let start = origin + from + piece.len() - piece.trim_start().len();
            let argument = Argument { text: text.to_owned(), span: start..start + text.len() };
            arguments.extend((!text.is_empty()).then_some(argument));
            from = index + 1;
        }
        if depth == 0 {
            return Some((arguments, from));
        }
    }
    None
}

impl Doc {
    /// `comments` are the lines of one doc comment in `text`.
    pub fn read(text: &str, comments: &[Span], place: Place) -> Checked<Self> {
        let (origin, mut body) = (comments.first().map_or(0, |first| first.start), String::new());
        for comment in comments {
            body += &" ".repeat(comment.start - origin - body.len());
            body += &text[comment.clone()];
        }
        let (mut doc, mut prose, mut at) = (Self::default(), String::new(), 0);
        while let Some(c) = body[at..].chars().next() {
            if c == '@' && !body[..at].ends_with(|c: char| c.is_alphanumeric() || c == '`') {
                at = doc.add(&body, at, origin, place)?;
            } else {
                prose.push(c);
                at += c.len_utf8();
            }
        }
        Ok(Self { prose: prose.split_whitespace().collect::<Vec<_>>().join(" "), ..doc })
    }

    /// Reads the annotation at `at`, and returns the place after it.
    fn add(&mut self, body: &str, at: usize, origin: usize, place: Place) -> Checked<usize> {
        let mut words = body[at + 1..].split(|c: char| !c.is_alphanumeric() && c != '_');
        let typed = words.next().unwrap_or_default();
        let mut end = at + 1 + typed.len();
        let span = origin + at..origin + end;
        let Some(&(example, least, most, places)) = KNOWN.iter().find(|k| name_in(k.0) == typed)
        else {
            let names = KNOWN.iter().filter(|known| known.3.contains(&place)).map(|k| name_in(k.0));
            let all: Vec<_> = names.clone().map(|name| format!("@{name}")).collect();
            let all =
                (!all.is_empty()).then(|| format!("{}: {}", place.described(), all.join(" ")));
            let problem = Problem::at(&span, format!("there is no annotation `@{typed}`"));
            return Err(problem.suggesting(typed, names).hints(all));
        };
        let name = name_in(example);
        if !places.contains(&place) {
            let places: Vec<_> = places.iter().map(|place| place.described()).collect();
            return Err(Problem::at(&span, format!("`@{name}` belongs {}", places.join(", or "))));
        }
        let (mut arguments, rest) = (Vec::new(), body[end..].trim_start());
        if body[end..].starts_with('(') || (least > 0 && rest.starts_with('(')) {
            let unclosed = || Problem::at(&span, format!("the `(` of `@{name}` is never closed"));
            (arguments, end) =
                arguments_at(body, body.len() - rest.len(), origin).ok_or_else(unclosed)?;
        }
        let span = origin + at..origin + end;
        if !(least..=most).contains(&arguments.len()) {
            let problem =
                Problem::at(&span, format!("`@{name}` has the wrong number of arguments"));
            return Err(problem.hint(format!("for example: @{example}")));
        }
        if name != "require" && self.has(name) {
            return Err(Problem::at(&span, format!("`@{name}` is given twice")));
        }
        self.annotations.push(Annotation { name, span, arguments });
        Ok(end)
    }

    pub fn get(&self, name: &str) -> Option<&Annotation> {
        self.annotations.iter().find(|annotation| annotation.name == name)
    }

    pub fn has(&self, name: &str) -> bool {
        self.get(name).is_some()
    }

    /// None if there is no such annotation.
    pub fn arguments(&self, name: &str) -> &[Argument] {
        self.get(name).map_or(&[], |annotation| &annotation.arguments)
    }

    /// Which of these it has. They exclude each other.
    pub fn one_of(&self, names: &[&str]) -> Checked<Option<&Annotation>> {
        let mut found = self.annotations.iter().filter(|found| names.contains(&found.name));
        match (found.next(), found.next()) {
            (Some(first), Some(second)) => {
                let message = format!("`@{}` contradicts `@{}`", second.name, first.name);
                Err(Problem::at(&second.span, message))
            }
            (first, _) => Ok(first),
        }
    }

    /// The arguments of `@choices`, `@deaths` or `@neurons`, in lower case.
    pub fn names(&self, annotation: &str) -> Checked<Vec<String>> {
        let mut names = Vec::new();
        for Argument { text, span } in self.arguments(annotation) {
            let name = text.to_lowercase();
            let is_plain = name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_');
            if !is_word(&name) || name.starts_with('_') || !is_plain {
                let problem = Problem::at(span, "this is not a name");
                return Err(problem.hint("write a plain word with no quotes, such as old_age"));
            }
            if names.contains(&name) {
                return Err(Problem::at(span, format!("`{name}` is listed twice")));
            }
            names.push(name);
        }
        Ok(names)
    }
}
