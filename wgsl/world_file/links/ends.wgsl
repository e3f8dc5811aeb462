// The agents at a link's ends, for a shader that only looks. `engine/roster_locate.wgsl` has run.

fn agent_at(end: u32) -> user_Agent {
    let entry = entry_at(end);
    var agent = load_me(row_word(entry, ROW_SLOT));
    agent.teem_name = entry + 1u;
    return agent;
}
