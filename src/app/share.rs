//! The link to the window's run, as Share offers it.

use crate::platform::window;
use crate::scenario::{Opening, RunLink};
use crate::simulation::PlayedRun;

pub struct Share {
    /// Or why the run cannot be a link.
    pub fragment: Result<String, String>,
    pub step: u64,
    /// That of the world at this step, once it is known.
    pub state_hash: Option<String>,
    pub pauses: bool,
    pub is_embedded: bool,
    /// What the clipboard was last given.
    pub copied: String,
}

impl Share {
    pub fn of(run: &PlayedRun, step: u64, is_paused: bool) -> Self {
        let fragment = match run.start_ending().is_some() || run.start_links().is_some() {
            true => Err("This run began from a file.".to_owned()),
            false => RunLink::fragment_of(&run.scenario(None, None)).map_err(|why| why.to_string()),
        };
        let (state_hash, is_embedded, copied) = Default::default();
        Self { fragment, step, state_hash, pauses: is_paused, is_embedded, copied }
    }

    pub fn link(&self) -> Option<String> {
        let (step, is_embedded) = (self.pauses.then_some(self.step), self.is_embedded);
        let (address, fragment) = (window::address().unwrap_or_default(), self.fragment.as_ref());
        Some(format!("{address}{}{}", fragment.ok()?, Opening { step, is_embedded }))
    }

    pub fn hash_text(&self) -> Option<String> {
        let (step, hash) = (crate::units::grouped(self.step), self.state_hash.as_ref()?);
        Some(format!("At step {step}, the state hash on this GPU is {hash}."))
    }
}
