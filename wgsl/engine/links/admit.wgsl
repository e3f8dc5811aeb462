// Makes room for the links that are due, or halts the world until the host has. It also sizes the
// sort of the ends, which has nothing to do if no link has come or gone. The host defines
//
//     fn links_due() -> u32
//     fn has_changed() -> bool     whether the sort is needed even if none is due

#import engine/compaction_plan
#import engine/dispatch_args

struct LinkFounding {
    count: u32,
}

var<uniform> founding: LinkFounding;
var<uniform> agent_counts: Counts;
var<uniform> compaction: CompactionPlan;
var<storage> ranks: array<u32>;
var<storage, read_write> clock: Clock;
var<storage, read_write> end_counts: Counts;
var<storage, read_write> degree_span: u32;

@compute @workgroup_size(1)
fn main() {
    if clock.halt != RUNNING {
        return;
    }
    let due = links_due();
    let wanted = counts.live + min(due, ~counts.live);
    if wanted > counts.capacity {
        clock.halt = BEFORE_LINKING;
        clock.wanted = wanted;
        return;
    }
    counts.previous = counts.live;
    set_live(wanted);
    let sorts = due > 0u || has_changed();
    end_counts.live = select(0u, 2u * wanted, sorts);
    degree_span = select(0u, agent_counts.capacity + 1u, sorts);
    set_size(EACH_MERGED, cover(end_counts.live));
}
