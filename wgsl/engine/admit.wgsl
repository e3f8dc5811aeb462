// Makes room for the newcomers that are due, in the last of the live slots.

#import common/totals
#import engine/clock
#import engine/dispatch_args

struct Admission {
    whole: u32,
    fraction: u32,
}

var<uniform> admission: Admission;

@compute @workgroup_size(1)
fn main() {
    let due = add_wide(vec2u(counts.owed, admission.whole), admission.fraction);
    let staying = counts.live - counts.removed;
    // The capacity is 0 in the warm-up, when no slot has a pool entry yet.
    let limit = select(counts.capacity, 0xffffffffu, BEGINS_STEP && counts.grows == 1u);
    let admitted = min(due.y, limit - min(staying, limit));
    let wanted = staying + admitted;
    if BEGINS_STEP {
        begin_step(agents_have_fault() || is_outgrown(counts, wanted), wanted);
    }
    if clock.halt != RUNNING {
        return;
    }
    add_to_total(TOTAL_BIRTHS, admitted);
    add_to_total(TOTAL_REFUSED_BIRTHS, due.y - admitted);
    add_to_total(TOTAL_DEATHS + 1u, counts.removed);

    counts.owed = due.x;
    counts.previous = counts.live;
    counts.arrived = admitted;
    counts.removed = 0u;
    counts.first_new_id = counts.next_id;
    counts.next_id = add_wide(counts.next_id, admitted);
    set_live(wanted);
    // A merge also clears a word of removed bits for every 32 slots.
    set_size(EACH_MERGED, cover(max(counts.previous + admitted, divide_up(counts.capacity, 32u))));
}
