// Brings each organism's temperature up to date, for whoever reads the state.

#import engine/each_live

var<storage> bodies: array<Body>;

fn update(agent: u32) {
    adaptations[agent].temperature = temperature_at(bodies[agent].position);
}
