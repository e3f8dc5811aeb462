//! The arrays that stay in their buffers: the wide ones of `Agent`, and those of `Params`.
//!
//! In its struct such an array is only a *link*, a number that says whose it is, and each use of an
//! item goes to the buffer. Two copies of an agent then share their wide arrays. Where the user
//! could tell, a shader works *by value* instead: it loads the arrays whole, and stores them after
//! the rule.

use std::collections::{BTreeSet, HashMap, HashSet};

use naga::{Expression as Ir, Function, Handle, Statement, TypeInner};
use wgsl_parse::syntax::{Expression, ExpressionNode, UnaryOperator};

use super::parameters::Parameters;
use super::state::State;
use super::usage::{root_of, written_through};
use crate::gpu::walk::statements;
use crate::worlds::file::language::Site;
use crate::worlds::file::problem::{Checked, Problem, Span};
use crate::worlds::file::read::{Item, Node, Parsed, SyntaxTree, Types, member_span};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LinkedArray {
    /// By its place among the wide arrays.
    Wide(usize),
    /// By its place among the arrays of `Params`.
    Table(usize),
}

#[derive(Debug)]
struct Declared {
    array: LinkedArray,
    owner: String,
    member: String,
    /// The indices that it takes to reach an item.
    levels: usize,
}

/// One item of such an array, as in `me.weights[i]`.
pub struct ItemUse<'a> {
    pub array: LinkedArray,
    /// `me.weights`
    pub member: &'a ExpressionNode,
    pub indices: Vec<&'a ExpressionNode>,
}

/// What one declaration does, itself, with agents and arrays.
#[derive(Debug, Default)]
struct Handling {
    used: Vec<LinkedArray>,
    /// Each assignment to an item of a wide array: the array, the sign and the place.
    assignments: Vec<(usize, String, Span)>,
    /// A use that needs a wide array as a value: its place, and what to write instead.
    whole: Option<(Span, String)>,
    /// Whether it stores a whole agent through a pointer that it is given, or in a variable.
    replaces: bool,
    overwrites: bool,
    /// Its `var`s, its other named values, and its zero values that hold an agent.
    variables: usize,
    values: usize,
    zeros: usize,
    has_agents: bool,
}

/// What one shader does with them.
#[derive(Clone, Debug, Default)]
pub struct ArrayUse {
    pub is_by_value: bool,
    /// Whether there may be an agent that is nobody, whose link is 0 and whose items are zero.
    pub has_blanks: bool,
    pub uses_wide: bool,
    pub uses_tables: bool,
    /// Each wide array that it assigns to, with each sign that it uses.
    pub assignments: BTreeSet<(usize, String)>,
}

#[derive(Debug, Default)]
pub struct Arrays {
    declared: Vec<Declared>,
    /// By the end of each `base.member` that is one of them: its place in `declared`.
    accesses: HashMap<usize, usize>,
    handling: HashMap<String, Handling>,
}

impl Declared {
    fn advice(&self) -> String {
        format!("use one item at a time, as in {}{}", self.member, "[index]".repeat(self.levels))
    }
}

impl Arrays {
    pub fn find(parsed: &Parsed, state: &State, parameters: &Parameters) -> Checked<Self> {
        let wide = state.wide().enumerate().map(|(index, (field, shape))| Declared {
            array: LinkedArray::Wide(index),
            owner: "Agent".to_owned(),
            member: field.name.clone(),
            levels: shape.lengths.len(),
        });
        let tables = parameters.arrays.iter().enumerate().map(|(index, array)| Declared {
            array: LinkedArray::Table(index),
            owner: array.owner.clone(),
            member: array.name.clone(),
            levels: 1,
        });
        let mut arrays = Self { declared: wide.chain(tables).collect(), ..Self::default() };
        for item in &parsed.tree.items {
            let mut handling = Handling::default();
            if let Some((handle, function)) = parsed.types.function(&item.name) {
                arrays.find_accesses(&parsed.types, handle, function)?;
                handling.count_agents(&parsed.types, handle, function);
            }
            arrays.sort_uses(&parsed.tree, item, &mut handling)?;
            arrays.handling.insert(item.name.clone(), handling);
        }
        Ok(arrays)
    }

    fn find_accesses(
        &mut self,
        types: &Types,
        handle: Handle<Function>,
        function: &Function,
    ) -> Checked {
        let written = written_through(function);
        for (own, expression) in function.expressions.iter() {
            let Some(span) = types.span(function, own) else { continue };
            match *expression {
                Ir::GlobalVariable(_) if written.contains(&own) => {
                    return Err(Problem::at(&span, "the rules cannot change `params`"));
                }
                Ir::AccessIndex { base, index } => {
                    let owner = match types.type_of(handle, base) {
                        TypeInner::Pointer { base, .. } => Some(*base),
                        _ => types.info[handle][base].ty.handle(),
                    };
                    let Some(owner) = owner.map(|ty| &types.module.types[ty]) else { continue };
                    let TypeInner::Struct { members, .. } = &owner.inner else { continue };
                    let names = (owner.name.as_ref(), members[index as usize].name.as_ref());
                    let is_it = |it: &Declared| names == (Some(&it.owner), Some(&it.member));
                    self.accesses
                        .extend(self.declared.iter().position(is_it).map(|it| (span.end, it)));
                }
                _ => {}
            }
        }
        Ok(())
    }

    /// Tells the uses of one item from all others.
    fn sort_uses(&self, tree: &SyntaxTree, item: &Item, handling: &mut Handling) -> Checked {
        let (mut of_items, mut others) = (HashSet::new(), Vec::new());
        for node in item.nodes() {
            if let Some((call, span)) = node.call().filter(|(call, _)| !call.arguments.is_empty()) {
                let name = tree.resolved(&call.ty);
                let advice = format!("write `var new_one: {name};` and set its members");
                let built = self.declared.iter().find(|it| it.owner == name);
                others.extend(built.map(|it| (it, span, advice)));
            }
            let mut exposed = None;
            if let Some((target, sign, _)) = node.assignment() {
                match self.item(target) {
                    Some(ItemUse { array: LinkedArray::Wide(array), member, .. }) => {
                        handling
                            .assignments
                            .extend(member_span(member).map(|at| (array, sign, at)));
                    }
                    _ => exposed = self.array_within(target),
                }
            }
            if let Node::Expression(expression) = node {
                if let Some(ItemUse { array, member, .. }) = self.item(expression) {
                    handling.used.push(array);
                    of_items.extend(member_span(member));
                }
                exposed = match expression.node() {
                    Expression::Unary(it) if it.operator == UnaryOperator::AddressOf => {
                        self.array_within(&it.operand)
                    }
                    _ => self.array_at(expression).filter(|(_, span)| !of_items.contains(span)),
                };
            }
            others.extend(exposed.map(|(it, span)| (it, span, it.advice())));
        }
        for (declared, span, advice) in others {
            if let LinkedArray::Table(_) = declared.array {
                let message = format!("`{}` is read in place, and never copied", declared.member);
                return Err(Problem::at(&span, message).hint(advice));
            }
            handling.whole.get_or_insert((span, advice));
        }
        Ok(())
    }

    fn array_at(&self, expression: &ExpressionNode) -> Option<(&Declared, Span)> {
        let span = member_span(expression)?;
        Some((&self.declared[*self.accesses.get(&span.end)?], span))
    }

    /// The array that `expression` is, or is a part of.
    fn array_within(&self, expression: &ExpressionNode) -> Option<(&Declared, Span)> {
        self.array_at(expression).or_else(|| {
            self.array_within(match expression.node() {
                Expression::NamedComponent(it) => &it.base,
                Expression::Indexing(it) => &it.base,
                Expression::Parenthesized(it) => &it.expression,
                _ => return None,
            })
        })
    }

    pub fn item<'a>(&self, expression: &'a ExpressionNode) -> Option<ItemUse<'a>> {
        let (mut member, mut indices) = (expression, Vec::new());
        while let Expression::Indexing(indexing) = member.node() {
            indices.insert(0, &indexing.index);
            member = &indexing.base;
        }
        let (declared, _) = self.array_at(member).filter(|(it, _)| it.levels == indices.len())?;
        Some(ItemUse { array: declared.array, member, indices })
    }

    pub fn named(&self, owner: &str, member: &str) -> Option<LinkedArray> {
        self.declared.iter().find(|it| it.owner == owner && it.member == member).map(|it| it.array)
    }

    fn handling_of<'a>(
        &'a self,
        items: Vec<&'a Item>,
    ) -> impl Iterator<Item = &'a Handling> + Clone {
        items.into_iter().filter_map(|item| self.handling.get(&item.name))
    }

    /// Refuses what the hook or measure `root` could do only by value.
    fn require_in_place(&self, tree: &SyntaxTree, root: &Item) -> Checked {
        for handling in self.handling_of(tree.reachable([root])) {
            if let Some((span, advice)) = &handling.whole {
                let message = format!("copying a wide array would be too slow in `{}`", root.name);
                return Err(Problem::at(span, message).hint(advice));
            }
            if let Some((.., span)) = handling.assignments.first() {
                let message = format!("`{}` cannot change a wide array, or a copy", root.name);
                return Err(Problem::at(span, message)
                    .hint("read the items that you need into variables of their own"));
            }
        }
        Ok(())
    }

    /// For the shader of a `site` that calls these `roots`.
    pub fn use_in(&self, site: Site, tree: &SyntaxTree, roots: &[&Item]) -> Checked<ArrayUse> {
        // These run for each pair of neighbours, each link or each vertex.
        let may_copy = !matches!(
            site,
            Site::Meet
                | Site::MeetLinks
                | Site::UpdateLinks
                | Site::Network
                | Site::Picture
                | Site::LinkPicture
        );
        if !may_copy {
            roots.iter().try_for_each(|root| self.require_in_place(tree, root))?;
        }
        let items = tree.reachable(roots.iter().copied());
        let all = self.handling_of(items.clone());
        let writes = |item: &Item| {
            self.handling_of(tree.reachable([item])).any(|it| !it.assignments.is_empty())
        };
        // The agents that may be held while an item is assigned to.
        let held_in = |item: &Item| {
            let Some(own) = self.handling.get(&item.name).filter(|_| writes(item)) else {
                return 0;
            };
            let gives_value =
                |used: &&Item| used.function().is_some_and(|it| it.return_type.is_some());
            let writes_in_expression = tree.uses(item).filter(gives_value).any(writes);
            own.variables + own.values + usize::from(own.has_agents && writes_in_expression)
        };
        let held: usize = items.iter().map(|item| held_in(item)).sum();
        let blanks: usize = all.clone().map(|it| it.variables + it.zeros).sum();
        // A newcomer's one variable stands for the agent itself.
        let is_newcomer = matches!(site, Site::Found | Site::Arrive);
        let is_itself = |root: &Handling| root.variables == 1 && !root.overwrites;
        let has_one_agent = is_newcomer
            && (held, blanks) == (1, 1)
            && self.handling_of(roots.to_vec()).all(is_itself);
        let has_wide = self.declared.iter().any(|it| matches!(it.array, LinkedArray::Wide(_)));
        let is_by_value = (has_wide && may_copy)
            && ((held > 0 && !has_one_agent)
                // A child that is only tried out must leave its parent's arrays alone.
                || (site == Site::Nests && roots.iter().any(|root| writes(root)))
                || all.clone().any(|it| it.whole.is_some() || it.replaces));
        let uses = |kind: fn(&LinkedArray) -> bool| all.clone().flat_map(|it| &it.used).any(kind);
        let assignments = all.clone().flat_map(|it| &it.assignments);
        Ok(ArrayUse {
            is_by_value,
            // An outcome has a blank in place of each party that there is not.
            has_blanks: !is_newcomer && (blanks > 0 || site == Site::Settle),
            uses_wide: is_by_value || uses(|array| matches!(array, LinkedArray::Wide(_))),
            uses_tables: uses(|array| matches!(array, LinkedArray::Table(_))),
            assignments: assignments.map(|(array, sign, _)| (*array, sign.clone())).collect(),
        })
    }
}

impl Handling {
    fn count_agents(&mut self, types: &Types, handle: Handle<Function>, function: &Function) {
        fn holds(types: &Types, ty: &TypeInner, agent: &TypeInner) -> bool {
            let inner = |ty| holds(types, &types.module.types[ty].inner, agent);
            match ty {
                TypeInner::Struct { members, .. } => {
                    ty == agent || members.iter().any(|it| inner(it.ty))
                }
                TypeInner::Array { base, .. } => inner(*base),
                _ => false,
            }
        }
        let Some(agent) = types.struct_named("Agent") else { return };
        let holds = |ty: &TypeInner| holds(types, ty, &types.module.types[agent].inner);
        let variables = function.local_variables.iter().map(|(_, variable)| variable);
        let variables: Vec<_> =
            variables.filter(|it| holds(&types.module.types[it.ty].inner)).collect();
        self.variables = variables.len();
        for (own, expression) in function.expressions.iter() {
            if holds(types.type_of(handle, own)) {
                let is_argument = matches!(expression, Ir::FunctionArgument(_));
                let is_zero = matches!(expression, Ir::ZeroValue(_) | Ir::Constant(_));
                self.has_agents = true;
                self.values +=
                    usize::from(is_argument || function.named_expressions.contains_key(&own));
                self.zeros +=
                    usize::from(is_zero && variables.iter().all(|it| it.init != Some(own)));
            }
        }
        for (statement, _) in statements(&function.body) {
            let Statement::Store { pointer, .. } = *statement else { continue };
            if holds(types.value_type(handle, pointer)) {
                match function.expressions[root_of(function, pointer)] {
                    Ir::FunctionArgument(_) => self.replaces = true,
                    _ => self.overwrites = true,
                }
            }
        }
    }
}
