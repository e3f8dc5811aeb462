//! Reads the cell under the pointer and the selected one, and takes the answer when it comes.

use glam::Vec2;

use super::Simulation;
use crate::error::Result;
use crate::gpu::Staging;

/// A cell of a flat lattice, as it was a frame or two ago.
#[derive(Clone, Debug, PartialEq)]
pub struct SeenCell {
    pub index: u32,
    /// Its element of each column.
    pub elements: Vec<Vec<u32>>,
}

/// The cell under the pointer, and the selected one.
type Pair<T> = [Option<T>; 2];

pub struct CellProbe {
    /// A place in the world. It names the same spot after an edit of the cells' size.
    pub selected_place: Option<Vec2>,
    pub pointed_at: Option<SeenCell>,
    pub selected: Option<SeenCell>,
    asked: Pair<u32>,
    is_waiting: bool,
    /// Whether the world or the question has changed since the last readback began.
    is_stale: bool,
    staging: Staging,
}

impl CellProbe {
    pub fn new(simulation: &Simulation, selected_place: Option<Vec2>) -> Result<Self> {
        let bytes = 2 * 4 * crate::engine::lattice::MAX_STOCKS as u64;
        let (pointed_at, selected, asked, is_waiting, is_stale) = Default::default();
        let staging = Staging::new(simulation.gpu(), bytes)?;
        Ok(Self { selected_place, pointed_at, selected, asked, is_waiting, is_stale, staging })
    }

    pub fn is_waiting(&self) -> bool {
        self.is_waiting
    }

    /// `pointer` is a place in the world.
    pub fn ask(
        &mut self,
        simulation: &Simulation,
        pointer: Option<Vec2>,
        has_changed: bool,
    ) -> Result<()> {
        let Some(lattice) = &simulation.interaction().lattice else { return Ok(()) };
        let places = [pointer.filter(|_| lattice.is_crisp), self.selected_place];
        let wanted = places.map(|place| lattice.cell_under(place?));
        self.is_stale |= has_changed || wanted != self.asked;
        if wanted == [None; 2] {
            (self.pointed_at, self.selected) = (None, None);
        }
        if self.is_waiting || !self.is_stale {
            return Ok(());
        }
        (self.asked, self.is_stale, self.is_waiting) = (wanted, false, wanted != [None; 2]);
        if self.is_waiting {
            let mut encoder = simulation.gpu().encoder();
            for cell in wanted.into_iter().flatten() {
                for (buffer, first, words) in lattice.cells.words_of_cell(cell) {
                    self.staging.copy(
                        &mut encoder,
                        simulation.memory.get(buffer)?,
                        4 * first,
                        4 * words,
                    );
                }
            }
            self.staging.submit(encoder);
        }
        Ok(())
    }

    /// Takes in an answer, and returns whether there was one.
    pub fn poll(&mut self, simulation: &Simulation) -> Result<bool> {
        let lattice = simulation.interaction().lattice.as_ref().filter(|_| self.is_waiting);
        let Some(lattice) = lattice else { return Ok(false) };
        let Some(words) = self.staging.try_take(bytemuck::pod_collect_to_vec::<u8, u32>)? else {
            return Ok(false);
        };
        let mut words = words.into_iter();
        let mut seen =
            |index| SeenCell { index, elements: lattice.cells.cell_from(index, &mut words) };
        [self.pointed_at, self.selected] = self.asked.map(|cell| cell.map(&mut seen));
        self.is_waiting = false;
        Ok(true)
    }
}
