//! What happens to one value of a lattice in a step.

/// One value per cell. In each step a float spreads, decays and regrows, in that order.
#[derive(Clone, Copy, Debug, Default)]
pub struct Stock {
    /// The share of a cell's amount that goes to its neighbours, evenly. None crosses a wall.
    pub diffusion: f32,
    /// The share that is lost.
    pub decay: f32,
    /// What a cell gains, up to `full`.
    pub regrowth: f32,
    pub full: f32,
    /// Whether any of those may be other than 0. A step spares the others that work.
    pub has_dynamics: bool,
    /// These cost two and three words per cell.
    pub takes_deposits: bool,
    pub takes_demands: bool,
    /// Whether those are applied after each turn of a step, which costs a word per cell. Otherwise
    /// they are at its end.
    pub is_booked_in_turns: bool,
    /// Its bits beyond a [fixed](super::lattice::Edge::Fixed) edge.
    pub outside: u32,
}

impl Stock {
    /// The words in which agents change one cell.
    pub(super) fn change_words(stocks: &[Self]) -> u32 {
        let own = |it: &Self| 2 * u32::from(it.takes_deposits) + 3 * u32::from(it.takes_demands);
        stocks.iter().map(own).sum::<u32>() + u32::from(Self::books_in_turns(stocks))
    }

    pub(super) fn books_in_turns(stocks: &[Self]) -> bool {
        stocks.iter().any(|it| it.is_booked_in_turns && (it.takes_deposits || it.takes_demands))
    }
}
