// The helpers for a file with `@links`.

fn helper_link_count() -> u32 { return link_counts.live; }

/// @needs(agent)
fn helper_degree() -> u32 { return own_degree(); }

/// @needs(names)
fn helper_degree_of(agent: user_Agent) -> u32 { return degree_named(agent.teem_name); }

/// @needs(agent, names)
fn helper_is_linked_to(agent: user_Agent) -> bool { return has_link_to(agent.teem_name); }

/// @needs(anyone, chance)
fn helper_random_link_end() -> user_Agent { return agent_named(random_end_name()); }

/// @needs(asks)
fn helper_link_to(agent: user_Agent) { ask(agent.teem_name, 0u); }

/// @needs(asks, parents)
fn helper_link_to_parent() { ask(own_parent, 0u); }

/// @needs(asks)
fn helper_unlink_from(agent: user_Agent) { ask(agent.teem_name, BREAKS); }

/// @needs(cuts)
fn helper_unlink() { cut_at(own_end); }

/// @needs(agent, cuts)
fn helper_is_source() -> bool { return own_end % 2u == 0u; }

/// @needs(joins)
fn helper_join(a: user_Agent, b: user_Agent) { joined = vec2u(a.teem_name, b.teem_name); }
