#import common/ledger
#import common/math
#import engine/launches

// Makes room for newcomers in the slots from `roster.previous` to `roster.live`.
fn admit(wanted: u32, limit: u32) {
    let admitted = min(wanted, limit - min(roster.live, limit));
    roster.previous = roster.live;
    roster.live += admitted;
    roster.first_new_id = roster.next_id;
    roster.next_id = add_wide(roster.next_id, admitted);
    launch_for_live();
    add_to_total(TOTAL_BIRTHS, admitted);
    add_to_total(TOTAL_REFUSED_BIRTHS, wanted - admitted);
}
