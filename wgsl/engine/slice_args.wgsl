// Sizes one slice of a split search by the live agents, whose number the host does not know yet.

#import common/clock
#import engine/sizes
#import engine/slice

@compute @workgroup_size(1)
fn main() {
    if is_halted() {
        return;
    }
    set_size(0u, fold(groups_per_slice(), counts.live / slice.count));
}
