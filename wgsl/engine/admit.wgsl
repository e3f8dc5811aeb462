// Makes room for arrivals in the slots from `roster.previous` to `roster.live`.

#import common/launch
#import common/ledger
#import engine/clock

var<uniform> arrivals: Arrivals;
var<storage, read_write> roster: Roster;
var<storage, read_write> launches: Launches;

@compute @workgroup_size(1)
fn main() {
    if arrivals.begins_step == 1u {
        begin_step();
    }
    let due = add_wide(vec2u(roster.owed, arrivals.whole), arrivals.fraction);
    let admitted = min(due.y, arrivals.limit - min(roster.live, arrivals.limit));
    roster.owed = due.x;
    roster.previous = roster.live;
    roster.live += admitted;
    roster.first_new_id = roster.next_id;
    roster.next_id = add_wide(roster.next_id, admitted);
    launches.live = cover(roster.live);
    add_to_total(TOTAL_BIRTHS, admitted);
    add_to_total(TOTAL_REFUSED_BIRTHS, due.y - admitted);
}
