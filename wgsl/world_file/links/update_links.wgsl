// The user's `update_link`, once for each link.

#import engine/each_live
#import world_file/links/commit

fn update(number: u32) {
    begin_rule(number, IN_UPDATE_LINK);
    own_end = 2u * number;
    let source = entry_at(own_end);
    var link = load_link(number);
    call_update_link(&link, agent_in_row(source), agent_in_row(entry_at(own_end + 1u)));
    commit_link(number, link, IN_UPDATE_LINK, identities[source].id);
    end_rules();
}
