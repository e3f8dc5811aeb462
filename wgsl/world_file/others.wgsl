// What the user's code can learn of agents at any distance. `skeletons/roster.wgsl` has the rest.

#import common/random
#import world_file/base

// The name of the thread's own agent. A child may have the entry of one that has just died, whose
// name still stands for the dead.
const OWN_NAME = 0xffffffffu;

// In `born`: the names of the parents, and the child's slot.
var<private> own_parent = NO_NAME;
var<private> own_mate = NO_NAME;
var<private> newborn_slot = 0xffffffffu;

fn own_entry() -> u32 {
    return handles[own_slot].entry;
}

// For any name but NO_NAME.
fn entry_named(name: u32) -> u32 {
    if name == OWN_NAME {
        return own_entry();
    }
    return name - 1u;
}

fn agent_in_row(entry: u32) -> user_Agent {
    return agent_with_arrays(entry, entry);
}

fn agent_named(name: u32) -> user_Agent {
    if name == NO_NAME {
        return user_Agent();
    }
    return agent_in_row(name - 1u);
}

fn id_named(name: u32) -> u32 {
    require_that(name != NO_NAME, NO_AGENT);
    if name == OWN_NAME {
        return own_id().x;
    }
    return row_word(max(name, 1u) - 1u, ROW_ID);
}

fn random_name() -> u32 {
    let live = agent_counts.live;
    return select(NO_NAME, handles[random_below(max(live, 1u))].entry + 1u, live > 0u);
}

// A bucket is in no order. Ids that differ only beyond 32 bits are told apart by their slots.
fn name_with_id(id: u32) -> u32 {
    var found = NO_NAME;
    var lowest = 0xffffffffu;
    var name = row_word(bucket_of(id, agent_counts.capacity), ROW_BUCKET);
    while name != NO_NAME && !teem_out_of_rounds() {
        let slot = row_word(name - 1u, ROW_SLOT);
        if row_word(name - 1u, ROW_ID) == id && slot < lowest {
            found = name;
            lowest = slot;
        }
        name = row_word(name - 1u, ROW_NEXT);
    }
    return found;
}

// Its wide arrays are the copies that `engine/roster_mates.wgsl` has made for the parent.
fn mate_agent() -> user_Agent {
    if own_mate == NO_NAME {
        return user_Agent();
    }
    return agent_with_arrays(own_mate - 1u, agent_counts.capacity + own_parent - 1u);
}

fn note_parents(child: u32, parent: u32) {
    newborn_slot = child;
    own_parent = handles[parent].entry + 1u;
    if ROW_MATE_WORDS > 0u {
        own_mate = row_word(own_parent - 1u, ROW_MATE);
    }
}

// A sum of gifts, in two's complement with its fraction first.
fn sum_received(sum: u32) -> vec3u {
    let entry = own_entry();
    let word = ROW_SUMS + 3u * sum;
    return vec3u(row_word(entry, word), row_word(entry, word + 1u), row_word(entry, word + 2u));
}

fn negated(sum: vec3u) -> vec3u {
    return vec3u(0u - sum.x, add_wide(~sum.yz, u32(sum.x == 0u)));
}

fn received_u32(sum: u32) -> u32 {
    let whole = sum_received(sum).yz;
    require_that(whole.y == 0u, GIFTS_TOO_LARGE);
    return whole.x;
}

fn received_i32(sum: u32) -> i32 {
    let whole = bitcast<vec2i>(sum_received(sum).yz);
    require_that(whole.y == whole.x >> 31u, GIFTS_TOO_LARGE);
    return whole.x;
}

fn received_f32(sum: u32) -> f32 {
    let units = sum_received(sum);
    let is_negative = units.z >= 0x80000000u;
    let size = vec3f(select(units, negated(units), is_negative));
    let amount = size.z * 4294967296.0 + size.y + size.x / 4294967296.0;
    return select(amount, -amount, is_negative);
}
