//! How much of a table stays when a run goes on from a snapshot.

use crate::error::Result;
use crate::files::Log;

/// What a reader of the table makes of it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Verdict {
    /// This run wrote it, and so many bytes lead up to the snapshot.
    Continues(u64),
    /// The same, but nothing proves that this run wrote it.
    Unproven(u64),
    /// Why it cannot be continued.
    Foreign(&'static str),
}

impl Verdict {
    pub const OTHER_COLUMNS: Self = Self::Foreign("it has other columns");
    pub const OTHER_STEPS: Self = Self::Foreign("it does not lead up to the snapshot's step");

    /// Cuts the file to what stays, and returns what the user must be told. Rows that may be
    /// another run's are copied first.
    pub fn apply(self, log: &mut Log) -> Result<Option<String>> {
        let name = log.path().display();
        let (kept, warning) = match self {
            Self::Continues(kept) => (kept, None),
            Self::Unproven(kept) => {
                let warning = format!(
                    "{name} is continued, but the snapshot cannot confirm that its rows are this \
                     run's; the old file is kept as {}",
                    log.back_up()?.display()
                );
                (kept, Some(warning))
            }
            Self::Foreign(why) => {
                let warning = format!(
                    "{name} is not this run's, as {why}, so it starts anew; the old file is kept \
                     as {}",
                    log.back_up()?.display()
                );
                (0, Some(warning))
            }
        };
        log.keep(kept).map(|()| warning)
    }

    /// Whether the file is left with its header.
    pub fn keeps_any(self) -> bool {
        matches!(self, Self::Continues(1..) | Self::Unproven(1..))
    }

    /// For a file that holds every step, from each one's number and the offset of its end.
    pub fn of_steps(steps: impl Iterator<Item = (u64, u64)>, step: u64) -> Self {
        let mut steps = steps.peekable();
        // It is empty, or began at this same snapshot.
        if steps.peek().is_none_or(|(first, _)| *first == step + 1) {
            return Self::Continues(0);
        }
        match steps.find(|(found, _)| *found >= step) {
            Some((found, end)) if found == step => Self::Continues(end),
            _ => Self::OTHER_STEPS,
        }
    }
}

/// The step in a row's first cell.
pub fn step_of(row: &str) -> Option<u64> {
    row.split(',').next()?.parse().ok()
}
