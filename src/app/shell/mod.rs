//! Everything in the window that is the same for every world.
//!
//! Only this module changes the [`Shell`]. Its files add to it by topic:
//!
//! | File | Job |
//! |---|---|
//! | `request` | What has to wait until the world is between two steps |
//! | `state` | The shell's parts, and what the viewer may ask of them |
//! | `views` | Taking on a scenario's view, and saving the window's own |
//! | `branching` | Keeping the ways that a run has taken, and playing two side by side |
//! | `exploring` | The wall of variations |
//! | `restarts` | Replacing the run, and going back to an earlier one |
//! | `undo` | Changes by hand, undo and redo, and keeping what they leave behind |
//! | `sharing` | Links, in and out |
//! | `files` | Opening and saving |
//! | `maps` | Loading a map into a lattice |
//! | `reloading` | Taking in the edits of the open file |
//! | `keeping` | The preferences, the recent files and the shelf |
//! | `editing` | The editor's text, to and from the world |
//! | `exporting` | Export video |
//! | `execution` | Carrying out the requests. |
//! | `commands` | What a panel's command or a key does |
//! | `narration` | The window in words |
//! | `interface` | The panels' views |
//! | `announcing` | The end of a run, and extinctions |
//! | `frame` | What happens between two frames, and in one |
//! | `closing` | What happens when the window closes |

mod announcing;
mod branching;
mod closing;
mod commands;
mod editing;
mod execution;
mod exploring;
mod exporting;
mod files;
mod frame;
mod interface;
mod keeping;
mod maps;
mod narration;
mod reloading;
mod request;
mod restarts;
mod sharing;
mod state;
#[cfg(test)]
mod tests;
mod undo;
mod views;

pub use state::Shell;
