// Those who arrive without parents become roots.
#import ancestry/each_arrival
#import ancestry/member

fn on_arrival(agent: u32) {
    members[entry_of(agent)] = Member(NO_NODE, clock.step.x, NO_FAMILY);
}
