#import ancestry/each_arrival
#import ancestry/journal

fn on_arrival(agent: u32) {
    log_birth(agent);
}
