// Lists the dead and the litters in slot order, counts the deaths by cause, and works out how many
// children have room. In `dead`, the holes come first and then the parents that died.
//
// Where the room can grow and is too small, it lists nothing and halts the world. The host then
// makes room, and the step goes on from this kernel.

#import common/math
#import common/totals
#import engine/event_ranks
#import engine/sizes

var<storage, read_write> clock: Clock;
var<storage, read_write> dead: array<u32>;
var<storage, read_write> litters: array<Litter>;
var<storage, read_write> compaction: CompactionPlan;

var<workgroup> deaths: array<atomic<u32>, 8>;

@compute @workgroup_size(TILE_THREADS)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {
    let tile = group_index(group);
    if tile > last_tile() {
        return;
    }
    if lane < 8u {
        atomicStore(&deaths[lane], 0u);
    }
    let ranks = rank_events(tile, lane);
    let thread = tile * TILE_THREADS + lane;
    let wanted = counts.live - ranks.total.x + ranks.total.z;
    let is_short = counts.grows == 1u && wanted > counts.capacity;
    // It cannot return early, since the barriers need control flow that is known to be uniform.
    let lists = !is_short && clock.halt == RUNNING;
    if thread == 0u && is_short && clock.halt == RUNNING {
        clock.halt = BEFORE_LISTING;
        clock.wanted = wanted;
    }
    var before = ranks.before;
    for (var bits = select(0u, event_bits(thread), lists); bits != 0u; bits &= bits - 1u) {
        let agent = thread * THREAD_ITEMS + firstTrailingBit(bits);
        let fate = fates[agent];
        let breeds = events_in(fate).y == 1u;
        if cause_in(fate) != ALIVE {
            dead[select(before.x, ranks.total.x + before.w, breeds)] = agent;
            atomicAdd(&deaths[cause_in(fate)], 1u);
        }
        if breeds {
            litters[before.y] = Litter(agent, fate, before.z, before.w);
        }
        before += events_in(fate);
    }
    if lists {
        atomicStore(&totals[event_bits_word(thread)], 0u);
    }
    workgroupBarrier();
    if lane > 0u && lane < 8u {
        add_to_total(TOTAL_DEATHS + lane, atomicLoad(&deaths[lane]));
    }
    if thread == 0u && lists {
        sum_up(ranks.total.x, ranks.total.y, ranks.total.z, ranks.total.w);
    }
}

fn sum_up(holes: u32, parents: u32, extras: u32, heirs: u32) {
    let room = counts.capacity - (counts.live - holes);
    let born = select(extras, room - room % limit.litter, extras > room);
    let culled = max(compaction.before_cull, extras + heirs) - (extras + heirs);
    compaction = CompactionPlan(add_wide(counts.next_id, culled), counts.live, holes, parents, extras, born, heirs, 0u);
    set_size(0u, cover(parents));
    set_size(1u, cover(holes + heirs));
    set_size(2u, cover(max(holes - min(born, holes), 2u * last_tile() + 2u)));
    set_size(3u, fold(parents, parents));
    add_to_total(TOTAL_BIRTHS, born + heirs);
    add_to_total(TOTAL_REFUSED_BIRTHS, extras - born);
}
