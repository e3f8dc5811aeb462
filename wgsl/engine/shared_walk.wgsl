// One walk for four agents that follow each other in the grid's order, and so mostly lie together.
// One load then serves all four, which pays where loads are dear and registers are not: on a CPU.

#import engine/neighbours

const ORDER = vec4u(0u, 1u, 2u, 3u);
// Along a row, agents share a walk from so many reaches apart. One long walk costs less than two.
const ROW_REACHES = 5.0;

// Whom the walk under way is for. `meet` must leave the others alone.
var<private> is_walking: vec4<bool>;

// `visit_neighbours` for those from `first` on that are alive. Each of `spheres` is a position and
// a reach. Agents that lie apart take walks of their own, and so do those in a crowd that is over
// the budget, so this takes five rounds at most.
fn visit_for_four(first: u32, spheres: mat4x4f) -> vec4f {
    let axes = transpose(spheres);
    var waiting = first + ORDER < vec4u(counts.live);
    var weights = vec4f();
    var go_alone = false;
    while any(waiting) {
        let leader = select(select(select(3u, 2u, waiting.z), 1u, waiting.y), 0u, waiting.x);
        let lead = select(select(select(spheres[3], spheres[2], waiting.z), spheres[1], waiting.y), spheres[0], waiting.x);
        let apart = max(max(abs(axes[0] - lead.x) / ROW_REACHES, abs(axes[1] - lead.y)), abs(axes[2] - lead.z));
        is_walking = (ORDER == vec4u(leader)) | (waiting & (apart <= vec4f(lead.w)) & vec4(!go_alone));
        let a = select(lead, spheres[0], is_walking.x);
        let b = select(lead, spheres[1], is_walking.y);
        let c = select(lead, spheres[2], is_walking.z);
        let d = select(lead, spheres[3], is_walking.w);
        let most = max(max(a, b), max(c, d));
        let low = in_grid(min(min(a, b), min(c, d)).xyz);
        let high = in_grid(most.xyz);
        block_spread = 0.5 * (high - low);
        let block = block_of(0.5 * (low + high), most.w);
        let stride = stride_for(block);
        let seekers = dot(vec4u(is_walking), vec4u(1u));
        if stride > 1u && seekers > 1u {
            go_alone = true;
        } else {
            visit_block(first + leader, block, stride, seekers);
            weights = select(weights, vec4f(f32(stride)), is_walking);
            waiting &= !is_walking;
        }
    }
    return weights;
}
