//! Outputs that a later command goes on with.

use std::path::Path;

use crate::error::Result;
use crate::files::{self, Claims, Log};
use crate::lab::Folder;
use crate::lab::sweep::{REPORT, RUNS, SERIES, Shard, TABLE};
use crate::measure::Verdict;

/// Makes a sweep's folder. Only one process at a time may do a shard in it.
pub fn sweep_folder(folder: &Path, shard: Shard, claims: &mut Claims) -> Result<Box<dyn Folder>> {
    files::make_folder(folder)?;
    claims.work_in(folder, &format!("shard-{}-of-{}", shard.number, shard.count))?;
    [TABLE, SERIES, REPORT].iter().try_for_each(|name| claims.shared_output(&folder.join(name)))?;
    files::make_folder(&folder.join(RUNS))?;
    Ok(Box::new(folder.to_owned()))
}

impl Verdict {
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
}
