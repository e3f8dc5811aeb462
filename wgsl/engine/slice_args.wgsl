// Sizes one slice of a split search by the live agents, whose number the host does not know yet.

#import engine/slice

var<storage, read_write> slice_args: vec4u;

@compute @workgroup_size(1)
fn main() {
    slice_args = fold(groups_per_slice(), counts.live / slice.count);
}
