//! The names that teem gives a world file: those of `world_file/helpers.wgsl`, and those that follow
//! from the file's own declarations.
//!
//! In the shaders each has the prefix `helper_`, and each name of the user's has `user_`. So neither
//! meets the engine's names, and a helper that is added later cannot break a file.

use std::collections::HashMap;

use super::annotations::Doc;
use super::print::{Print, Renamed, listed};
use super::relations::for_sending;
use super::tree::{Item, Member, Mention, SyntaxTree};
use crate::gpu::shader_file;
use crate::worlds::file::language::{Ability, HOOKS, Hook, MEASURES, Place};
use crate::worlds::file::problem::{Checked, Problem};
use crate::worlds::file::skeleton::filled;

pub const HELPER: &str = "helper_";
pub const USER: &str = "user_";

/// Its tree also has the signature of each hook, as a function `call_NAME`.
#[derive(Debug)]
pub struct Helpers(pub SyntaxTree);

impl Helpers {
    pub fn for_file(file: &SyntaxTree) -> Checked<Self> {
        let mut wgsl = shader_file("world_file/helpers")?.1.to_owned();
        let stocks = file.members_of("Cell");
        let taken = if stocks.is_empty() { "" } else { "taken: user_Cell," };
        let moved = if file.doc.has("one_per_cell") { "moved: bool," } else { "" };
        let sending = for_sending(file)?;
        let received = if sending.is_empty() { "" } else { "received: helper_Received," };
        let outcome = format!("{taken} {moved} {received}");
        wgsl +=
            &filled("helper_structs", &[("outcome", &outcome), ("measures", &measures(file)?)])?;
        wgsl += &only_with(file, "one_per_cell", "helper_occupancy")?;
        wgsl += &only_with(file, "links", "helper_links")?;
        if file.item("Agent").is_some() {
            wgsl += &(sending + &filled("helper_others", &[])?);
        }
        if !stocks.is_empty() {
            wgsl += &filled("helper_sample", &[])?;
        }
        wgsl +=
            &filled("helper_around", &[("offsets", &around(file.doc.arguments("space").len()))])?;
        let is_float = |(_, stock): &(usize, &Member)| file.resolved(&stock.ty) == "f32";
        for (index, stock) in stocks.iter().enumerate().filter(is_float) {
            wgsl += &filled("helper_stock", &[("name", &stock.name), ("index", &index)])?;
        }
        for (index, stock) in stocks.iter().enumerate().filter(|(_, it)| it.doc.has("distance")) {
            wgsl += &filled("helper_distance", &[("name", &stock.name), ("index", &index)])?;
        }
        // They come last, so that a choice named like one of ours takes its place.
        for (name, value) in constants(file)? {
            wgsl += &format!("const {HELPER}{name} = {value}u;\n");
        }
        wgsl.extend(HOOKS.iter().map(|hook| format!("fn call_{} {{}}\n", hook.signature)));
        let tree = SyntaxTree::parse(&wgsl, Place::Helper);
        Ok(Self(tree.map_err(|problem| problem.into_error("helpers.wgsl", &wgsl))?))
    }

    /// By the name that the user writes.
    pub fn item(&self, name: &str) -> Option<&Item> {
        self.0.item(&format!("{HELPER}{name}"))
    }

    pub fn names(&self) -> impl Iterator<Item = &str> + Clone {
        self.0.items.iter().filter_map(|item| item.name.strip_prefix(HELPER))
    }

    pub fn signature_of(&self, hook: &Hook) -> Option<&Item> {
        self.0.item(&format!("call_{}", hook.name()))
    }

    /// Each mention of a helper in these `items` of the `file`, with that helper.
    pub fn used_by<'a>(
        &'a self,
        file: &SyntaxTree,
        items: &[&'a Item],
    ) -> Vec<(&'a Mention, &'a Item)> {
        let mentions = items.iter().flat_map(|item| &item.mentions);
        let free = mentions.filter(|mention| file.item(&mention.name).is_none());
        let used = free.filter_map(|mention| Some((mention, self.item(&mention.name)?)));
        used.filter(|(mention, helper)| helper.answers(mention)).collect()
    }

    /// What a hook must be able to do, to call `helper`.
    pub fn needs(&self, helper: &Item) -> Checked<Vec<Ability>> {
        let ability = |word: &str| {
            let found = Ability::ALL.into_iter().find(|ability| ability.word() == word);
            found.ok_or_else(|| Problem::general(format!("helpers.wgsl: no ability is `{word}`")))
        };
        let all = self.0.reachable([helper]).into_iter();
        all.flat_map(|item| item.doc.arguments("needs")).map(|word| ability(&word.text)).collect()
    }

    /// Declarations with no bodies and under the names that the user writes, so that the file can
    /// be checked by itself and every message is about its own text.
    pub fn stubs(&self, file: &SyntaxTree, dimensions: usize) -> String {
        let printer = Renamed(&self.0, |name: &str| match name.strip_prefix(HELPER) {
            Some(plain) if file.item(plain).is_none() => plain.to_owned(),
            _ if name == "Place" => format!("vec{dimensions}f"),
            _ if name == "user_Agent" && file.item("Agent").is_none() => "u32".to_owned(),
            _ if name == "CellOffset" => format!("vec{dimensions}i"),
            _ => name.strip_prefix(USER).unwrap_or(name).to_owned(),
        });
        let is_helper = |item: &&Item| {
            item.name.starts_with(HELPER)
                && self.0.item(&item.name).is_some_and(|last| last.span == item.span)
        };
        let stub =
            |item: &Item| item.function().map_or_else(|| printer.item(item), |it| printer.stub(it));
        let mut wgsl: String = self.0.items.iter().filter(is_helper).map(stub).collect();
        if file.item("Params").is_some() && file.item("params").is_none() {
            wgsl += "var<private> params: Params;\n";
        }
        if file.offers_globals() {
            wgsl += "var<private> globals: Globals;\n";
        }
        wgsl
    }
}

/// The items of `AROUND`. In 2D each four go round, from x towards y.
fn around(dimensions: usize) -> String {
    let flat = [[1, 0], [0, 1], [-1, 0], [0, -1], [1, 1], [-1, 1], [-1, -1], [1, -1]];
    if dimensions == 2 {
        return listed(flat.map(|[x, y]| format!("vec2i({x}, {y})")));
    }
    let level = |z: i32| flat.into_iter().chain([[0, 0]]).map(move |[x, y]: [i32; 2]| [x, y, z]);
    let mut offsets: Vec<_> = [0, 1, -1].into_iter().flat_map(level).collect();
    offsets.sort_by_key(|offset| offset.iter().map(|along| along.abs()).sum::<i32>());
    listed(offsets[1..].iter().map(|[x, y, z]| format!("vec3i({x}, {y}, {z})")))
}

/// The helpers of an `annotation`. A file that calls one without it is told what it lacks.
fn only_with(file: &SyntaxTree, annotation: &str, skeleton: &str) -> Checked<String> {
    let wgsl = filled(skeleton, &[])?;
    if file.doc.has(annotation) {
        return Ok(wgsl);
    }
    let mut calls =
        file.free_calls().filter(|it| wgsl.contains(&format!("fn {HELPER}{}(", it.name)));
    let refusal = |call| Err(Problem::at(call, format!("this needs //! @{annotation}")));
    calls.find_map(|mention| mention.call.as_ref()).map_or(Ok(String::new()), refusal)
}

/// A constant in capitals for each choice, each cause of death and each named neuron.
fn constants(file: &SyntaxTree) -> Checked<Vec<(String, usize)>> {
    let docs = file.items.iter().flat_map(|item| &item.members).map(|member| &member.doc);
    let of_members = docs.flat_map(|doc| [(doc, "choices", 0), (doc, "neurons", 0)]);
    let lists: Vec<(&Doc, _, _)> =
        [(&file.doc, "deaths", 1)].into_iter().chain(of_members).collect();
    let (mut constants, mut values) = (Vec::new(), HashMap::new());
    for (doc, annotation, first) in lists {
        let names = doc.names(annotation)?;
        for ((name, argument), value) in names.iter().zip(doc.arguments(annotation)).zip(first..) {
            let name = name.to_uppercase();
            match values.insert(name.clone(), value) {
                None => constants.push((name, value)),
                Some(old) if old == value => {}
                Some(_) => {
                    let message = format!("`{name}` would stand for two numbers");
                    return Err(Problem::at(&argument.span, message)
                        .hint("another list has this name in another place; rename one"));
                }
            }
        }
    }
    Ok(constants)
}

/// The members of `Measures`: one for each measure that is not derived, and teem's counts of cells.
fn measures(file: &SyntaxTree) -> Checked<String> {
    let mut members = String::new();
    for item in file.items.iter().filter(|item| item.name != "population") {
        if item.doc.one_of(&MEASURES)?.is_none_or(|kind| kind.name == "derived") {
            continue;
        }
        let result = item.function().and_then(|function| function.return_type.as_ref());
        let result = result.map(|ty| file.resolved(ty)).unwrap_or_default();
        let ty = match result.get(..4) {
            _ if item.doc.has("histogram") => format!("{HELPER}Histogram"),
            Some(vector @ ("vec2" | "vec3" | "vec4")) => format!("{vector}f"),
            _ if result == "Vector" => format!("{HELPER}Vector"),
            _ => "f32".to_owned(),
        };
        members += &format!("    {}: {ty},\n", item.name);
    }
    members.extend(file.used_cell_counts().iter().map(|it| format!("    {}: f32,\n", it.name)));
    Ok(members)
}
