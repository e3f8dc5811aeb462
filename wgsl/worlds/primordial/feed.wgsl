// Tells each organism that has won a pellet.

#import worlds/primordial/findings

var<storage, read_write> findings: array<vec2u>;

// An organism claims one pellet at most, so no other thread writes here.
fn on_won(agent: u32) {
    findings[contacts_index(agent)].y |= HAS_PELLET;
}
