// What every shader with code from a world file has. `worlds/file/glue.rs` generates the rest.

#import common/directions
#import common/space
#import render/palette
#import world_file/packing

struct Setting {
    // How many base worlds this is.
    scale: f32,
    reach: f32,
    // The usual distance from an agent to the next.
    spacing: f32,
}

var<uniform> setting: Setting;
var<uniform> agent_counts: Counts;

// The agent that the user's code is working for, and its entry in the pool.
var<private> own_slot: u32;
var<private> own_entry: u32;
var<private> rounds_left: i32;
// The ground blends the four nearest cells of a lattice, where the rules get just one.
var<private> samples_smoothly: bool;

fn begin(slot: u32, rounds: u32) {
    own_slot = slot;
    own_entry = entry_of(slot);
    rounds_left = i32(rounds);
    load_params();
}

// Every loop of the user's begins each round with this.
fn teem_out_of_rounds() -> bool {
    rounds_left--;
    return rounds_left < 0;
}

// In an agent's struct, a wide array is a link: 0 for one's own, or else another's entry plus 1.
fn teem_entry(link: u32) -> u32 {
    return select(link - 1u, own_entry, link == 0u);
}

fn own_id() -> vec2u {
    return identities[handles[own_slot].entry].id;
}

// By its bits, since compilers assume that no float is NaN.
fn is_finite(number: f32) -> bool {
    return (bitcast<u32>(number) & 0x7f800000u) != 0x7f800000u;
}

fn within_reach(reach: f32) -> f32 {
    return select(0.0, clamp(reach, 0.0, setting.reach), is_finite(reach));
}

// The shortest way, which on a torus may cross the seam.
fn offset_between(start: Place, end: Place) -> Place {
    let offset = end - start;
    if WRAPPED {
        return offset - lowered(grid.size) * round(offset * lowered(grid.inverse_size));
    }
    return offset;
}
