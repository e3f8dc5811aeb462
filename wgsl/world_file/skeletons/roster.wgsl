// For every shader of a world whose agents name each other.

$imports

// The agent's wide arrays are those of the entry `pooled`.
fn agent_with_arrays(entry: u32, pooled: u32) -> user_Agent {
    var agent: user_Agent;
    agent.teem_name = entry + 1u;
$loads
    return agent;
}
