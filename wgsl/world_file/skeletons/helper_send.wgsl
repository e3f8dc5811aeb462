// The helper that sends one field.

/// @needs(sends)
fn helper_send_$name(agent: user_Agent, amount: $type) { send_$type(agent.teem_name, $index, amount); }
