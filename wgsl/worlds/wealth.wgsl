//! All start with one coin, and whoever has any gives one to a random other in each step. The rule
//! is fair, and yet two in five come to have nothing. The rich float up.
//! @space(160, 100) @founders(count) @trails

struct Params {
    /// The number of people. @default(6000) @range(0, 10000000)
    count: u32,
}

struct Agent { position: vec2f, coins: u32 }

fn found() -> Agent { return Agent(vec2f(random(), 0.9) * world_size(), 1); }

fn act(me: ptr<function, Agent>) {
    send_coins(random_agent(), min(me.coins, 1));
    me.coins -= min(me.coins, 1);
}

fn settle(me: ptr<function, Agent>, outcome: Outcome) {
    me.coins += outcome.received.coins;
    me.position.y = mix(me.position.y, (0.99 - 0.17 * f32(me.coins)) * world_size().y, 0.06);
}

fn look(me: Agent) -> Look { return glowing(disc(ramp(f32(me.coins) / 7)), f32(me.coins) / 10); }

/// All the coins. @sum
fn total(me: Agent) -> u32 { return me.coins; }

/// The share of all who have none. @mean
fn penniless(me: Agent) -> bool { return me.coins == 0; }
