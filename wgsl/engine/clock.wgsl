#import common/hash
#import common/math
#import common/state

var<storage, read_write> clock: Clock;

fn begin_step() {
    clock.step = add_wide(clock.step, 1u);
    clock.key = threefry(clock.seed, clock.step);
}
