//! Spreads a large lattice over several buffers, since some adapters bind only 128 MiB at once.
//!
//! The amounts are cut by stock, so that each part is a column like any other. What agents add and
//! ask for is cut by cell. Shaders reach both only through the functions that are written here.

use super::{Column, Population, Scalar, Stock, Storage};
use crate::gpu::{Array, Bindings};

/// The words in a buffer that every adapter binds.
const BUFFER_WORDS: u64 = 32 << 20;
/// With no more agents to a cell, a bit marks each cell that they change, and a step's last kernel
/// leaves the sums of the others alone. In a denser world the marks would cost more than they save.
const SPARSE: f32 = 0.2;
/// The names and elements of the amounts' columns.
const COLUMNS: [(&str, &str); 4] =
    [("cells", "Stocks"), ("cells_1", "Stocks1"), ("cells_2", "Stocks2"), ("cells_3", "Stocks3")];

/// How many buffers hold each of the two. No choice here changes a result.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Spans {
    pub amounts: usize,
    pub changes: usize,
}

impl Default for Spans {
    fn default() -> Self {
        Self { amounts: 1, changes: 1 }
    }
}

/// The first part has the plain name.
fn numbered(name: &str, part: usize) -> String {
    if part == 0 { name.to_owned() } else { format!("{name}_{part}") }
}

fn declared(name: &str, access: &str, element: &str) -> String {
    format!("var<storage, {access}> {name}: array<{element}>;\n")
}

impl Spans {
    /// Those with which every adapter binds so many cells, or else the most that are of use.
    pub fn needed(cells: u64, stocks: &[Stock]) -> Self {
        let stocks_in_one = (BUFFER_WORDS / cells.max(1)).max(1) as usize;
        let words = u64::from(Stock::change_words(stocks));
        let changes = cells.div_ceil(BUFFER_WORDS / words.max(1)) * words.min(1);
        Self {
            amounts: stocks.len().div_ceil(stocks_in_one).clamp(1, COLUMNS.len()),
            changes: changes.clamp(1, COLUMNS.len() as u64) as usize,
        }
    }

    /// The buffers that it adds to a shader which reads both.
    pub fn extra(self) -> u32 {
        (self.amounts + self.changes - 2) as u32
    }

    pub(super) fn columns(self, scalars: &[Scalar]) -> Vec<Column> {
        let add = |column: Column, scalar: &Scalar| {
            column.member(
                &format!("own_{}", scalar.name),
                scalar.kind.wgsl_type(),
                [scalar.clone()],
            )
        };
        let column = |(scalars, (name, element)): (&[Scalar], _)| {
            scalars.iter().fold(Column::new(name, element), add).stored(Storage::Rewritten)
        };
        scalars.chunks(scalars.len().div_ceil(self.amounts)).zip(COLUMNS).map(column).collect()
    }

    /// The cells whose changes share a buffer.
    pub(super) fn cells_in_part(self, cells: &Population) -> u32 {
        cells.capacity.div_ceil(self.changes as u32)
    }

    /// `add_to_change` and `change_so_far` for agents, and `booked_change`, `next_change` and
    /// `clear_next_change` for a step's last kernel, which reads the one set and clears the other.
    /// Each takes the number of a word.
    ///
    /// With turns there is one set, and nothing is left in it for that kernel. The turns use
    /// `or_into_change` and `clear_change`.
    pub(super) fn change_bindings(
        self,
        cells: &Population,
        stocks: &[Stock],
        agents: u32,
    ) -> Bindings {
        let (words, in_turns) = (Stock::change_words(stocks), Stock::books_in_turns(stocks));
        let density = agents as f32 / cells.capacity as f32;
        // The bits that mark changed cells lie after the sums, in rows of their own.
        let mark_rows = cells.capacity.div_ceil(32 * words.max(1));
        let all_words = (u64::from(cells.capacity) + u64::from(mark_rows)) * u64::from(words);
        let has_marks = density <= SPARSE
            && !in_turns
            && (1..=BUFFER_WORDS).contains(&all_words)
            && self.changes == 1;
        let touches = if has_marks { density + 1.0 / (32 * words) as f32 } else { 1.0 };
        let mut bindings = Bindings::default().constant("HAS_MARKS", has_marks);
        let mut wgsl = String::new();
        for part in 0..self.changes {
            let length =
                self.cells_in_part(cells) * words.min(1) + mark_rows * u32::from(has_marks);
            let changes = Array::<u32>::zeroed(&numbered("lattice changes", part), length);
            let sets = cells.rewritten_sets().filter(|_| !in_turns);
            let changes = changes.in_rows_of(words.max(1)).alternating(sets);
            for (name, access, element, buffer) in [
                ("stock_changes", "read_write", "atomic<u32>", &*changes),
                ("booked_changes", "read", "u32", &changes.touched(touches)),
                ("next_changes", "read_write", "u32", &changes.spare().touched(touches)),
            ] {
                wgsl += &declared(&numbered(name, part), access, element);
                bindings = bindings.with(&numbered(name, part), buffer);
            }
        }
        for (signature, name, before, after) in [
            (
                "add_to_change(word: u32, amount: u32) -> u32",
                "stock_changes",
                "return atomicAdd(&",
                ", amount);",
            ),
            ("change_so_far(word: u32) -> u32", "stock_changes", "return atomicLoad(&", ");"),
            (
                "or_into_change(word: u32, bits: u32) -> u32",
                "stock_changes",
                "return atomicOr(&",
                ", bits);",
            ),
            ("clear_change(word: u32)", "stock_changes", "atomicStore(&", ", 0u); return;"),
            ("booked_change(word: u32) -> u32", "booked_changes", "return ", ";"),
            ("next_change(word: u32) -> u32", "next_changes", "return ", ";"),
            ("clear_next_change(word: u32)", "next_changes", "", " = 0u; return;"),
        ] {
            if in_turns && name != "stock_changes" {
                let body = if before.is_empty() { "" } else { "return 0u;" };
                wgsl += &format!("fn {signature} {{ {body} }}\n");
                continue;
            }
            let later = (1..self.changes).rev().map(|part| {
                let (first, name) = (format!("{part}u * lattice.part_words"), numbered(name, part));
                format!("if word >= {first} {{ {before}{name}[word - {first}]{after} }} ")
            });
            let later: String = later.collect();
            wgsl += &format!("fn {signature} {{ {later}{before}{name}[word]{after} }}\n");
        }
        bindings.define(wgsl)
    }
}

/// `engine/whole_cells.wgsl`, with `stock_bits`, `amounts_at` and `store_next_amounts`. A kernel that
/// changes cells in place has `amounts_in_place` and `store_in_place` instead.
pub(super) fn amount_bindings(cells: &Population) -> Bindings {
    let (mut bindings, mut wgsl) = (Bindings::default(), String::new());
    let (mut reads, mut loads, mut stores) = (Vec::new(), Vec::new(), String::new());
    for (part, column) in cells.columns.iter().enumerate() {
        let [now, next] = ["stock_amounts", "next_amounts"].map(|name| numbered(name, part));
        let (first, element) = (loads.len(), format!("array<u32, {}>", column.words));
        wgsl += &(declared(&now, "read", &element) + &declared(&next, "read_write", &element));
        bindings = bindings.with(&now, cells.words(part)).with(&next, &cells.words(part).spare());
        let changed = numbered("changed_amounts", part);
        wgsl += &declared(&changed, "read_write", &element);
        bindings = bindings.with(&changed, cells.words(part));
        reads.push(match part {
            0 => format!("return {now}[cell][stock];"),
            _ => format!("if stock >= {first}u {{ return {now}[cell][stock - {first}u]; }}"),
        });
        for word in 0..column.words as usize {
            loads.push(format!("{now}[cell][{word}]"));
            stores += &format!("{next}[cell][{word}] = amounts[{}]; ", first + word);
        }
    }
    reads.reverse();
    let (reads, loads) = (reads.join(" "), loads.join(", "));
    wgsl += &format!("fn stock_bits(cell: u32, stock: u32) -> u32 {{ {reads} }}\n");
    wgsl +=
        &format!("fn amounts_at(cell: u32) -> array<u32, STOCKS> {{ return array({loads}); }}\n");
    wgsl +=
        &format!("fn store_next_amounts(cell: u32, amounts: array<u32, STOCKS>) {{ {stores}}}\n");
    let loads = loads.replace("stock_amounts", "changed_amounts");
    let stores = stores.replace("next_amounts", "changed_amounts");
    wgsl += &format!(
        "fn amounts_in_place(cell: u32) -> array<u32, STOCKS> {{ return array({loads}); }}\n"
    );
    wgsl += &format!("fn store_in_place(cell: u32, amounts: array<u32, STOCKS>) {{ {stores}}}\n");
    bindings.define(wgsl).import("engine/whole_cells")
}
