// Where an agent and its children go, once the marks are scanned and settled.

#import common/launch
#import common/random
#import common/roster

var<uniform> turnover: Turnover;
var<storage> placements: array<u32>;
var<storage> tile_offsets: array<vec2u>;

struct Placement {
    alive: bool,
    // Its new slot, which is the number of survivors before it.
    slot: u32,
    // 0 where the births are refused.
    children: u32,
    // The first child's rank among this step's births.
    birth_rank: u32,
}

fn placement_of(agent: u32) -> Placement {
    let word = placements[agent];
    let before = tile_offsets[agent / TILE_ITEMS] + vec2u(word & 0xfffu, (word >> 12u) & 0x7fffu);
    var placement = Placement(((word >> 27u) & 1u) == 1u, before.x, word >> 28u, before.y);
    if placement.children > 0u && roster.born < roster.conceived {
        // Agents lie in cell order, so refusing the last ones would empty one edge of the map.
        let litters = roster.conceived / turnover.litter;
        placement.birth_rank = shuffled(before.y / turnover.litter, litters) * turnover.litter;
        placement.children *= u32(placement.birth_rank < roster.born);
    }
    return placement;
}

fn child_slot(parent: Placement, child: u32) -> u32 {
    return roster.survivors + parent.birth_rank + child;
}

fn child_id(parent: Placement, child: u32) -> vec2u {
    return add_wide(roster.first_new_id, parent.birth_rank + child);
}
