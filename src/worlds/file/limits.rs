//! What a world file may hold. It may come from a stranger, so its size is bounded before any
//! compiler sees it.

use super::problem::{Checked, Problem, Span};

pub const MAX_FILE_BYTES: u64 = 100_000;
/// The rounds that the loops of one function may take in all, for one agent in one step. A thread
/// that runs several may still pass Mesa 22's limit, which `check_loops` makes a fault.
pub const RULE_ROUNDS: u32 = 30_000;
/// The same for the picture and the measures, where a thread serves 16 agents.
pub const WATCHING_ROUNDS: u32 = 2_000;
/// An array of more numbers than this stays in the pool, and is used in place if it can be.
pub const MAX_NARROW_ARRAY: usize = 16;
pub const MAX_FIELDS: usize = 64;
pub const MAX_WIDE_NUMBERS: usize = 1024;
pub const MAX_SENSES: usize = 32;
pub const MAX_GLOBALS: usize = 64;
pub const MAX_LINK_FIELDS: usize = 16;
pub const MAX_PARAMETERS: usize = 256;
pub const MAX_PARAMETER_ARRAY: usize = 256;
/// The engine counts seven causes, and may add two of its own.
pub const MAX_DEATHS: usize = 5;
/// A turn has up to four kernels, and a submit can time 511.
pub const MAX_TURNS: u32 = 100;
/// Links add one to a turn, and some twenty to a step.
pub const MAX_TURNS_WITH_LINKS: u32 = 90;
pub const MAX_TYPE_BYTES: u32 = 8192;
pub const MAX_INLINED_TOKENS: usize = 40_000;
/// Compilers follow a chain of operators by recursion.
pub const MAX_OPERATORS: usize = 200;
pub const MAX_NESTING: usize = 256;
pub const MAX_CALL_DEPTH: usize = 32;
/// The edits that the text in an old snapshot may need. Each reads the text again.
pub const MAX_MIGRATIONS: usize = 100;

pub fn check_limit(count: usize, limit: usize, span: &Span, what: &str) -> Checked {
    let refusal = || Problem::at(span, format!("this is past the limit of {limit} {what}"));
    (count <= limit).then_some(()).ok_or_else(refusal)
}
