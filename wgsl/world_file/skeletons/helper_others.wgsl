// The helpers with which agents reach each other at any distance.

/// @needs(names)
fn helper_id_of(agent: user_Agent) -> u32 { return id_named(agent.teem_name); }

/// @needs(names)
fn helper_is_nobody(agent: user_Agent) -> bool { return agent.teem_name == NO_NAME; }

/// @needs(anyone, chance)
fn helper_random_agent() -> user_Agent { return agent_named(random_name()); }

/// @needs(anyone)
fn helper_agent_with_id(id: u32) -> user_Agent { return agent_named(name_with_id(id)); }

/// @needs(asks)
fn helper_breed_with(mate: user_Agent) { choose_mate(mate.teem_name); helper_breed(1u); }

/// @needs(parents)
fn helper_mate() -> user_Agent { return mate_agent(); }
