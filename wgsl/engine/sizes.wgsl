// The arguments of indirect dispatches, four words to each.

#import common/dispatch

var<storage, read_write> sizes: array<atomic<u32>>;

// A batch has one size for all, which only grows until the host resets it.
fn set_size(dispatch: u32, size: vec4u) {
    let word = 4u * dispatch;
    if REPLICATES > 1u {
        atomicMax(&sizes[word], size.x);
        atomicMax(&sizes[word + 1u], size.y);
        atomicMax(&sizes[word + 2u], REPLICATES);
        return;
    }
    atomicStore(&sizes[word], size.x);
    atomicStore(&sizes[word + 1u], size.y);
    atomicStore(&sizes[word + 2u], size.z);
    atomicStore(&sizes[word + 3u], size.w);
}
