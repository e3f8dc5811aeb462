//! Checks the functions that teem calls against the tables of the language.

use super::relations::are_of_a_link;
use crate::typos::nearest;
use crate::worlds::file::language::{
    Ability, Feature, GLOBAL_HOOKS, HOOKS, Hook, MEASURES, NEEDS, REQUIRED, RULE, WATCHER,
    annotation_named,
};
use crate::worlds::file::problem::{Checked, Problem, Span};
use crate::worlds::file::read::{Item, Parsed, Print, Renamed, SyntaxTree};

fn example(parsed: &Parsed, hook: &str) -> String {
    let signature = Hook::named(hook).map_or(hook, |hook| hook.signature);
    let mut signature = match parsed.tree.has_link_fields() {
        true => signature.to_owned(),
        false => signature.replace("link: Link, ", "").replace("link: ptr<function, Link>, ", ""),
    };
    if parsed.tree.item("Senses").is_none() {
        signature = signature.replace(", senses: Senses)", ")");
    }
    format!("fn {}", signature.replace("Vector", &parsed.vector()))
}

/// Returns the warnings.
pub fn check(parsed: &Parsed) -> Checked<Vec<String>> {
    let (tree, mut roots) = (&parsed.tree, Vec::new());
    for item in tree.items.iter().filter(|item| item.function().is_some()) {
        match (tree.hook(&item.name).and(Hook::named(&item.name)), item.doc.one_of(&MEASURES)?) {
            (Some(_), Some(_)) => {
                let message = format!("a measure cannot be named `{}`", item.name);
                return Err(Problem::at(&item.span, message));
            }
            (Some(hook), None) => {
                // Those are known by their signatures.
                if !GLOBAL_HOOKS.contains(&hook.name()) {
                    check_signature(parsed, item, hook)?;
                }
                check_helpers(parsed, item, hook.abilities)?;
                roots.push(item);
            }
            (None, Some(kind)) if kind.name == "derived" => {
                check_helpers(parsed, item, &[Ability::Lattice, Ability::Measures])?;
                roots.push(item);
            }
            (None, Some(_)) => {
                let arguments = parsed.types.signature(&item.name).0;
                let abilities = match () {
                    _ if arguments == ["Agent"] => WATCHER,
                    _ if are_of_a_link(parsed, &arguments) => &[Ability::Lattice, Ability::Names],
                    _ => &[Ability::Lattice],
                };
                check_helpers(parsed, item, abilities)?;
                roots.push(item);
            }
            (None, None) => {}
        }
        if item.doc.has("network") {
            // The inspector runs it too, and must leave the world alone.
            check_helpers(parsed, item, RULE)?;
        }
    }
    let warnings = unused(tree, roots)?;
    let is_missing = |name: &&str| parsed.has_agents && tree.function(name).is_none();
    if let Some(name) = REQUIRED.into_iter().find(is_missing) {
        let problem = Problem::general(format!("there is no function `{name}`"));
        return Err(problem.hint(format!("add: {} {{ ... }}", example(parsed, name))));
    }
    check_needs(parsed).map(|()| warnings)
}

fn check_signature(parsed: &Parsed, item: &Item, hook: &Hook) -> Checked {
    let (arguments, result) = parsed.types.signature(&item.name);
    // With the types as naga names them.
    let printer = Renamed(&parsed.helpers.0, |name: &str| {
        if name == "Vector" { parsed.vector() } else { name.to_owned() }
    });
    let fits = parsed.helpers.signature_of(hook).and_then(Item::function).is_some_and(|wanted| {
        let types = parsed.arguments_of(hook).into_iter().map(|argument| printer.ty(&argument.ty));
        result == wanted.return_type.as_ref().map(|ty| printer.ty(ty))
            && types.take(arguments.len()).eq(arguments)
    });
    let refusal = || {
        Problem::at(&item.span, format!("`{}` has the wrong signature", item.name))
            .hint(format!("write: {}", example(parsed, hook.name())))
    };
    fits.then_some(()).ok_or_else(refusal)
}

fn check_helpers(parsed: &Parsed, root: &Item, abilities: &[Ability]) -> Checked {
    let Parsed { tree, helpers, .. } = parsed;
    for (mention, helper) in helpers.used_by(tree, &tree.reachable([root])) {
        let needs = helpers.needs(helper)?;
        let suffice = |abilities: &[Ability]| needs.iter().all(|need| abilities.contains(need));
        if !suffice(abilities) {
            let able = HOOKS.iter().filter(|hook| suffice(hook.abilities)).map(Hook::name);
            let message = format!("`{}` cannot be used in `{}`", mention.name, root.name);
            return Err(Problem::at(mention.call.as_ref().unwrap_or(&root.span), message)
                .hint(format!("it is for: {}", able.collect::<Vec<_>>().join(", "))));
        }
    }
    Ok(())
}

/// A warning for each function that nothing calls, or an error if it looks like a misspelt hook.
fn unused(tree: &SyntaxTree, roots: Vec<&Item>) -> Checked<Vec<String>> {
    let used = tree.reachable(roots);
    let is_unused =
        |item: &&Item| item.function().is_some() && used.iter().all(|it| it.name != item.name);
    let hooks = HOOKS.iter().filter(|hook| tree.has_links() || !hook.is_of_links());
    let absent = hooks.map(Hook::name).filter(|name| tree.function(name).is_none());
    let absent = absent.filter(|name| !GLOBAL_HOOKS.contains(name));
    let absent = absent.filter(|name| *name != "shape" || tree.has_shapes());
    let warning = |item: &Item| {
        let message = format!("nothing calls `{}`", item.name);
        if item.name == "shape" {
            return Ok(format!("{message}; teem would, if `look` used `shaped`"));
        }
        if let Some(hook) = Hook::named(&item.name) {
            if hook.is_of_links() {
                return Ok(format!("{message}; teem would, with //! @links"));
            }
            return Ok(format!("{message}; teem would, if it were: fn {}", hook.signature));
        }
        match nearest(&item.name, absent.clone()) {
            Some(_) => Err(Problem::at(&item.span, message).suggesting(&item.name, absent.clone())),
            None => Ok(message),
        }
    };
    tree.items.iter().filter(is_unused).map(warning).collect()
}

fn check_needs(parsed: &Parsed) -> Checked {
    let Parsed { tree, helpers, .. } = parsed;
    let calls = helpers.used_by(tree, &Vec::from_iter(&tree.items));
    let place = |feature: Feature| -> Option<&Span> {
        match feature {
            Feature::Hook(name) => tree.hook(name).map(|item| &item.span),
            Feature::Struct(name) => tree.item(name).map(|item| &item.span),
            Feature::Annotation(name) => tree.doc.get(name).map(|annotation| &annotation.span),
            Feature::Call(verb) => {
                let mut calls = calls.iter().map(|(mention, _)| mention);
                calls.find(|call| call.name.split('_').next() == Some(verb))?.call.as_ref()
            }
        }
    };
    for &(this, that) in NEEDS {
        // The agents are then what the cells hold.
        if matches!(this, Feature::Annotation("cell")) && tree.doc.has("one_per_cell") {
            continue;
        }
        if matches!(this, Feature::Struct("Senses")) && tree.hook("meet_link").is_some() {
            continue;
        }
        let Some(span) = place(this).filter(|_| place(that).is_none()) else { continue };
        let missing = match that {
            Feature::Hook(name) => example(parsed, name),
            Feature::Struct(name) => format!("struct {name} {{ ... }}"),
            Feature::Annotation(name) => {
                format!("//! @{}", annotation_named(name).map_or(name, |form| form.0))
            }
            Feature::Call(verb) => format!("a call of `{verb}`"),
        };
        return Err(Problem::at(span, format!("this needs {missing}")));
    }
    Ok(())
}
