// The user's `found_link`, or else a link between two agents at random.

#import engine/each_live
#import world_file/links/commit

fn update(number: u32) {
    begin_rule(number, IN_FOUND_LINK);
    write_blank_link(number, vec2u(CUT, 0u));
    var link = load_link(number);
    if HAS_FOUND_LINK {
        call_found_link(&link, number);
    } else if agent_counts.live > 1u {
        let first = random_below(agent_counts.live);
        let second = (first + 1u + random_below(agent_counts.live - 1u)) % agent_counts.live;
        joined = vec2u(handles[first].entry, handles[second].entry) + 1u;
    }
    if all(joined != vec2u(NO_NAME)) && joined.x != joined.y {
        write_blank_link(number, joined - 1u);
    }
    commit_link(number, link, IN_FOUND_LINK, vec2u(number, 0u));
    end_rules();
}
