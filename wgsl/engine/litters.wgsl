// This step's litters, and the slots that their children get.

#import common/clock
#import common/fate
#import common/dispatch
#import common/random
#import engine/compaction_plan

var<uniform> compaction: CompactionPlan;
var<uniform> limit: Limit;
var<storage> litters: array<Litter>;
var<storage> dead: array<u32>;

struct Birthplace {
    slot: u32,
    // Among this step's children, which gives it its id.
    rank: u32,
    is_born: bool,
}

// Agents lie in cell order, so refusing the last ones would empty one edge of the map.
fn birth_rank(extra: u32) -> u32 {
    if compaction.born == compaction.extras {
        return extra;
    }
    return shuffled(extra / limit.litter, compaction.extras / limit.litter) * limit.litter + extra % limit.litter;
}

// An heir comes last, since the others are copied from its slot.
fn place_of(litter: Litter, child: u32) -> Birthplace {
    if child >= events_in(litter.fate).z {
        return Birthplace(litter.parent, compaction.born + litter.heir, true);
    }
    let rank = birth_rank(litter.first_extra + child);
    var slot = compaction.previous + rank - compaction.holes;
    if rank < compaction.holes {
        slot = dead[rank];
    }
    return Birthplace(slot, rank, rank < compaction.born);
}
