// Makes room for what a tool drops in, in the slots from `roster.previous` to `roster.live`.

#import common/launch
#import common/ledger
#import common/math
#import common/state

var<uniform> dropped: Dropped;
var<storage, read_write> roster: Roster;
var<storage, read_write> launches: Launches;

@compute @workgroup_size(1)
fn main() {
    let admitted = min(dropped.count, dropped.capacity - roster.live);
    roster.previous = roster.live;
    roster.live += admitted;
    roster.first_new_id = roster.next_id;
    roster.next_id = add_wide(roster.next_id, admitted);
    launches.live = cover(roster.live);
    add_to_total(TOTAL_BIRTHS, admitted);
    add_to_total(TOTAL_REFUSED_BIRTHS, dropped.count - admitted);
}
