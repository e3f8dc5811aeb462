// Stores what a rule has made of an agent, with `tidy` and `store_me` of `skeletons/storing.wgsl`.

#import world_file/rules

// Round the torus, or stopped at the walls.
fn kept_inside(position: Place, reason: ptr<function, u32>) -> Place {
    let low = lowered(grid.origin);
    let size = lowered(grid.size);
    let farthest = select(max(100.0 * size, Place(1000.0)), Place(1e9), IS_OPEN);
    if any(abs(position) > farthest) {
        *reason = FAR_OUTSIDE;
        return low;
    }
    if IS_OPEN {
        return position;
    }
    var inside = position;
    if WRAPPED {
        inside -= size * floor((position - low) / size);
    }
    return clamp(inside, low, low + size);
}

// With one agent to a cell, only `move_to` moves one.
fn require_same_place(before: user_Agent, after: user_Agent) {
    require_that(!ONE_PER_CELL || all(after.position == before.position), SETS_POSITION);
}

// After a fault the agent stays as it was `before`, and neither dies nor breeds. Returns what is stored.
fn commit(slot: u32, before: user_Agent, after: user_Agent, rule: u32) -> user_Agent {
    var agent = after;
    let wrong_value = tidy(&agent);
    let reason = select(own_fault(), wrong_value, own_fault() == 0u);
    if reason != 0u {
        report(rule, reason, own_id());
        agent = before;
        own_fate = 0u;
    }
    store_me(slot, agent);
    return agent;
}

// For an agent that has no state yet.
fn blank_agent() -> user_Agent {
    var agent: user_Agent;
    tidy(&agent);
    return agent;
}
