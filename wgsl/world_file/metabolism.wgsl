// The user's `settle`, with what has come of the claims and the demands.

#import world_file/commit

fn update(slot: u32) {
    begin_rule(slot, IN_SETTLE);
    var before = load_me(slot);
    let outcome = outcome_for(slot, &before);
    var agent = before;
    call_settle(&agent, outcome);
    require_same_place(before, agent);
    commit(slot, before, agent, IN_SETTLE);
    after_settling(slot);
    end_rules();
}
