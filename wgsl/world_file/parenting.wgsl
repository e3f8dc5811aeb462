// The user's `after_birth`.

#import world_file/commit

fn after_births(parent: u32) {
    begin_rule(parent, IN_AFTER_BIRTH);
    let before = load_me(parent);
    var agent = before;
    call_after_birth(&agent, children_born);
    require_same_place(before, agent);
    commit(parent, before, agent, IN_AFTER_BIRTH);
}

fn after_litter() {
    end_rules();
}
