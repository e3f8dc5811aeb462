// For every shader of a world whose agents name each other.

$imports

// Nobody has zeros. The agent's wide arrays are those of the entry `pooled`.
fn agent_in(name: u32, pooled: u32) -> user_Agent {
    var agent: user_Agent;
    if name != NO_NAME {
        let entry = name - 1u;
        agent.teem_name = name;
$loads
    }
    return agent;
}
