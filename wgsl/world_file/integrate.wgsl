// The user's `act`, with the senses that the search has left.

#import world_file/acting

fn update(agent: u32) {
    // Otherwise the sort counts them.
    if !IS_SORTED && agent == 0u {
        add_to_total(TOTAL_AGENT_STEPS, counts.live);
    }
    act_on(agent, load_me(agent), load_senses(agent));
    end_rules();
}
