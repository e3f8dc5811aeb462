mod designs;

use std::collections::BTreeMap;
use std::ops::Range;
use std::path::Path;
use std::sync::{Arc, Mutex};

use super::*;
use crate::lab::Fill;
use crate::platform::Wait;
use crate::testing;

#[derive(Clone, Default)]
struct InMemory(Arc<Mutex<BTreeMap<String, Vec<u8>>>>);

impl Folder for InMemory {
    fn name(&self) -> &Path {
        "memory".as_ref()
    }

    fn read(&self, name: &str) -> Result<Vec<u8>> {
        self.0.lock().unwrap().get(name).cloned().ok_or(Error::input("missing"))
    }

    fn read_part(&self, name: &str, Range { start, end }: Range<u64>) -> Result<Vec<u8>> {
        let part = self.read(name)?.get(start as usize..end as usize).map(<[u8]>::to_vec);
        part.ok_or(Error::input("short"))
    }

    fn list(&self, subfolder: &str) -> Result<Vec<(String, u64)>> {
        let files = self.0.lock().unwrap();
        let inside = files.iter().filter(|(name, _)| name.starts_with(&format!("{subfolder}/")));
        Ok(inside.map(|(name, bytes)| (name.clone(), bytes.len() as u64)).collect())
    }

    fn write(&self, name: &str, fill: Fill<'_>) -> Result<()> {
        let mut bytes = Vec::new();
        fill(&mut bytes).unwrap();
        self.0.lock().unwrap().insert(name.to_owned(), bytes);
        Ok(())
    }

    fn write_first(&self, name: &str, text: &str) -> Result<()> {
        self.read(name).map(drop).or_else(|_| self.write_text(name, text))
    }
}

fn open(folder: &InMemory, world: &str, settings: &str, seeds: u64) -> Sweep {
    let (shard, gpu) = (Shard::WHOLE, &|| Ok(testing::gpu().clone()));
    let (design, vary, metrics, pictures) = Default::default();
    let plan =
        SweepPlan { design, vary, seeds: Some(seeds), steps: 3, shard, metrics, pictures, gpu };
    let source = Source::Fresh(testing::scenario(world, settings));
    Sweep::open(source, plan, || Ok(Box::new(folder.clone()))).wait().unwrap()
}

fn perform(mut sweep: Sweep, runs: Vec<usize>) {
    let (gpu, go_on) = (&|| Ok(testing::gpu().clone()), &mut |_| ControlFlow::Continue(()));
    sweep.perform(runs, gpu, go_on, |_, error| assert!(error.is_none())).wait().unwrap();
}

#[test]
fn a_sweep_runs_and_resumes_with_no_disk() {
    let folder = InMemory::default();
    let open = || open(&folder, "circles", "population=8", 2);
    perform(open(), vec![0]);
    assert_eq!(open().pending(), [1]);
    assert_eq!(open().merge().unwrap().finished, 1);
    assert_eq!(String::from_utf8(folder.read(TABLE).unwrap()).unwrap().lines().count(), 2);
}

#[test]
fn a_file_that_is_cut_short_or_of_another_sweep_holds_no_run() {
    let (folder, other) = (InMemory::default(), InMemory::default());
    perform(open(&folder, "circles", "population=8", 1), vec![0]);
    let [(name, _)] = &folder.list(RUNS).unwrap()[..] else { panic!("not one file") };
    let whole = folder.read(name).unwrap();
    for length in [0, 7, 8, 40, whole.len() - 1] {
        folder.write(name, &mut |out| out.write_all(&whole[..length])).unwrap();
        assert_eq!(open(&folder, "circles", "population=8", 1).pending(), [0]);
    }
    other.write(name, &mut |out| out.write_all(&whole)).unwrap();
    assert_eq!(open(&other, "circles", "population=9", 1).pending(), [0]);
}

#[test]
fn a_large_grid_of_pictures_is_thinned_and_keeps_its_corners() {
    let source = Source::Fresh(testing::scenario("vicsek", ""));
    let vary = ["noise=0..6:40", "speed=0.1,0.2", "radius=1..2:30"].map(str::to_owned);
    let grid = Grid::new(&source, None, &vary, Some(2)).unwrap();
    let runs = Gallery::of(&grid).runs;
    let levels = |axis| runs.iter().map(|&run| grid.level(run, axis)).collect::<HashSet<_>>().len();
    assert_eq!((runs.len(), [0, 1, 2].map(levels)), (98, [7, 2, 7]));
    assert_eq!([runs[0], runs[97]], [0, grid.runs() - 2]);
}
