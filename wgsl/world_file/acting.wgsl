// Runs the user's `act`, in a kernel of its own or straight after the search.

#import world_file/commit

fn act_on(slot: u32, before: user_Agent, senses: Sensed) {
    begin_rule(slot, IN_ACT);
    var agent = before;
    call_act(&agent, senses);
    require_same_place(before, agent);
    agent = commit(slot, before, agent, IN_ACT);
    after_acting(slot, agent);
}
