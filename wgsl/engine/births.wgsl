// The entry point of a world's births, with a thread per litter. Each child starts as a copy of its
// parent, and the engine gives it its id, parents, founder and generation. The columns are already
// declared, and the world supplies
//
//     fn on_birth(child: u32, parent: u32, id: vec2u)   makes the copy a child
//     fn after_births(parent: u32)                      for a parent that lives, unless refused
//     fn second_parent(parent: u32) -> u32              where there are two; it must live too

#import common/fate
#import common/launch
#import common/random
#import engine/turnover

var<uniform> turnover: Turnover;
var<uniform> limit: Limit;
var<storage> litters: array<Litter>;
var<storage> dead: array<u32>;

// Of this litter, so far.
var<private> children_born: u32;

// Agents lie in cell order, so refusing the last ones would empty one edge of the map.
fn birth_rank(extra: u32) -> u32 {
    if turnover.born == turnover.extras {
        return extra;
    }
    return shuffled(extra / limit.litter, turnover.extras / limit.litter) * limit.litter + extra % limit.litter;
}

@compute @workgroup_size(WORKGROUP_SIZE)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {
    let index = item_index(group, lane);
    if index >= turnover.litters {
        return;
    }
    let litter = litters[index];
    let extras = events_in(litter.fate).z;
    // An heir comes last, since the others are copied from its slot.
    for (var child = 0u; child < children_in(litter.fate); child++) {
        var slot = litter.parent;
        var rank = turnover.born + litter.heir;
        if child < extras {
            rank = birth_rank(litter.first_extra + child);
            if rank >= turnover.born {
                continue;
            }
            slot = turnover.previous + rank - turnover.holes;
            if rank < turnover.holes {
                slot = dead[rank];
            }
            copy_agent(litter.parent, slot);
        }
        let id = add_wide(turnover.first_id, rank);
        name_child(slot, id, second_parent(litter.parent));
        on_birth(slot, litter.parent, id);
        children_born++;
    }
    if children_born > 0u && cause_in(litter.fate) == ALIVE {
        after_births(litter.parent);
    }
}
