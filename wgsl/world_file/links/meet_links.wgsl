// Shows the user's `meet_link` each of an agent's links, after its neighbours.

#import world_file/rules

fn update(slot: u32) {
    begin_rule(slot, IN_MEET_LINK);
    let me = load_me(slot);
    var senses = senses_so_far(slot);
    let first = link_starts[own_entry()];
    let last = first + ends_to_walk(own_entry());
    for (var place = first; place < last; place++) {
        let found = adjacency[place];
        own_end = found.x;
        let other = agent_in_row(found.y);
        call_meet_link(me, other, load_link(own_end / 2u), offset_between(me.position, other.position), &senses);
    }
    if own_fault() != 0u {
        report(IN_MEET_LINK, own_fault(), own_id());
    }
    store_senses(slot, senses);
    end_rules();
}
