//! Chosen agents over time, with positions that run on across the edges of a torus.

use std::ops::ControlFlow;

use super::Simulation;
use super::snapshot::Laps;
use crate::engine::tracks::{Track, Tracks};
use crate::engine::{ID_LIMIT, Scalar};
use crate::error::{Error, Result};
use crate::export::{Numbers, Rows};
use crate::table::make_distinct;
use crate::units::grouped;

pub const MAX_TRACKS: u64 = 1 << 20;

impl Simulation {
    fn tracks(&self) -> Option<Tracks<'_>> {
        self.observers.tracks_in(&self.blueprint)
    }

    /// Those that are followed, if any are.
    pub(crate) fn tracked_ids(&self) -> &[u64] {
        &self.observers.tracked
    }

    /// Those of the oldest that are alive. It fails if nobody is.
    pub(crate) async fn lowest_ids(&mut self, count: usize) -> Result<Vec<u64>> {
        self.blueprint.agents().check_present()?;
        self.step_async(0).await?;
        let mut ids = self.blueprint.agents().read_ids(&self.memory).await?;
        ids.sort_unstable();
        ids.truncate(count);
        let nobody = || Error::input("no agent is alive to follow; give the ids of some to come");
        (!ids.is_empty()).then_some(ids).ok_or_else(nobody)
    }

    /// Follows these agents from now on, or from their births, and no others. One that was followed
    /// already goes on with its laps.
    pub(crate) async fn track(&mut self, ids: &[u64]) -> Result<()> {
        self.blueprint.agents().check_present()?;
        self.step_async(0).await?;
        let mut ids = ids.to_vec();
        ids.sort_unstable();
        ids.dedup();
        if ids.is_empty() || ids.len() as u64 > MAX_TRACKS {
            let (most, given) = (grouped(MAX_TRACKS), grouped(ids.len() as u64));
            return Err(Error::input(format!("tracks follow 1 to {most} agents, not {given}")));
        }
        if let Some(last) = ids.last().filter(|last| **last >= ID_LIMIT) {
            return Err(Error::input(format!("no agent has the id {}", *last as i64)));
        }
        let known = self.laps().await?;
        let with_laps = |id: u64| match known.binary_search_by_key(&id, |(known, _)| *known) {
            Ok(place) => known[place],
            Err(_) => (id, [0; 3]),
        };
        self.resume_tracks(&Vec::from_iter(ids.into_iter().map(with_laps)))
    }

    /// For an idle world. With none, nobody is followed.
    pub(crate) fn resume_tracks(&mut self, laps: &[Laps]) -> Result<()> {
        if laps.is_empty() && self.observers.tracked.is_empty() {
            return Ok(());
        }
        if !laps.is_empty() {
            let kernels = self.blueprint.tracks(laps.len() as u32).gather();
            self.provide(self.lacking("the tracks", kernels)??)?;
        }
        self.observers.tracked = laps.iter().map(|(id, _)| *id).collect();
        if let Some(tracks) = self.tracks() {
            let list = Vec::from_iter(laps.iter().map(|(id, laps)| Track::new(*id, *laps)));
            self.memory.write(&tracks.list(), &list)?;
            self.memory.run([&tracks.follow()])?;
        }
        self.bind_observers()
    }

    /// For an idle world.
    pub(super) async fn laps(&self) -> Result<Vec<Laps>> {
        let Some(tracks) = self.tracks() else { return Ok(Vec::new()) };
        self.memory.run([&tracks.follow()])?;
        let list = self.memory.read(&tracks.list(), tracks.count as usize).await?;
        Ok(list.iter().map(|track| (track.id, track.laps())).collect())
    }

    /// The step and the fields of each followed agent that is alive, by id.
    pub(crate) async fn tracked_rows(&mut self) -> Result<Rows> {
        self.step_async(0).await?;
        let Some(tracks) = self.tracks() else { return Ok(Rows::default()) };
        self.memory.run(self.blueprint.deriving.iter().chain(&tracks.gather()))?;
        let words = self.memory.read(&tracks.rows(), tracks.rows().bytes() as usize / 4).await?;
        let id_in = |row: &[u32]| {
            let (column, id) = tracks.agents.scalar("id")?;
            (row[0] == 1).then(|| id.get(&row[tracks.first_word(column)..]))
        };
        let rows = words.chunks_exact(tracks.row_words()).zip(self.tracked_ids());
        let living =
            Vec::from_iter(rows.filter(|(row, id)| id_in(row) == Some(**id)).map(|it| it.0));

        let field = |(column, field): (usize, &Scalar)| {
            let first = tracks.first_word(column);
            let axes = &["x", "y", "z"][..2 + usize::from(tracks.space.size.z > 0.0)];
            let axis = axes.iter().position(|axis| *axis == field.name).filter(|_| column == 0);
            let Some(axis) = axis else {
                return (
                    field.name.clone(),
                    Numbers::of(field, living.iter().map(|row| &row[first..])),
                );
            };
            // After many laps a float would lose the small moves.
            let period = f64::from(tracks.space.size[axis]);
            let unwrapped = |row: &&[u32]| {
                field.number(&row[first..]) + period * f64::from(row[1 + axis] as i32)
            };
            (field.name.clone(), Numbers::Doubles(living.iter().map(unwrapped).collect()))
        };
        let step = Numbers::Integers(vec![self.runner.begun() as i64; living.len()]);
        let fields = tracks.agents.listed_scalars().into_iter().map(field);
        let mut columns: Vec<_> = [("step".to_owned(), step)].into_iter().chain(fields).collect();
        make_distinct(columns.iter_mut().map(|(name, _)| name));
        Ok(Rows(columns))
    }

    /// Takes `steps` steps, with rows for these agents now and at each multiple of `every`. `watch`
    /// may end them early. After an error, `rows` holds those from before it.
    pub(crate) async fn record_tracks_into(
        &mut self,
        rows: &mut Rows,
        ids: &[u64],
        (steps, every): (u64, u64),
        mut watch: impl FnMut(u64) -> ControlFlow<()>,
    ) -> Result<()> {
        if every == 0 {
            return Err(Error::input("the steps between two rows of a track must be 1 or more"));
        }
        self.track(ids).await?;
        rows.append(self.tracked_rows().await?);
        let (end, mut flow) =
            (self.runner.begun().saturating_add(steps), ControlFlow::Continue(()));
        while self.runner.begun() < end && flow.is_continue() && self.stopped_at().is_none() {
            let now = self.runner.begun();
            self.advance((end - now).min(every - now % every), None, |report| {
                flow = watch(report.steps.len() as u64);
                Ok(flow)
            })
            .await?;
            if self.runner.begun() > now && self.runner.begun().is_multiple_of(every) {
                rows.append(self.tracked_rows().await?);
            }
        }
        Ok(())
    }
}
