// The ground of a world with crisp cells. A pixel is the mean of the cells that it covers, each by
// its area there, since one cell out of many would turn a far lattice into noise.

#import world_file/ground_quad

// Along each axis. A pixel with more cells takes one at random from each block of them.
const MOST_SAMPLES = select(16.0, 4.0, HAS_LOOPS);
// In cells. A narrower pixel takes only its middle, so that large cells have sharp edges.
const LEAST_WIDTH = select(0.25, 1.0, IS_SMOOTH && FLOAT_STOCKS == 0xffffffffu >> (32u - STOCKS));

fn on_floor(point: vec3f) -> vec2f {
    return select(point.xy, point.xz, DIMENSIONS == 3u);
}

@fragment
fn fragment(in: Point) -> @location(0) vec4f {
    // Mesa 22.3 gets a derivative wrong along a triangle's edge if it depends on a buffer.
    let pixel = max(abs(dpdx(in.position)), abs(dpdy(in.position)));
    let cells = on_floor(vec3f(lattice.cells));
    let middle = on_floor((place_of(in) - lattice.origin) * lattice.cells_per_unit);
    let width = on_floor(pixel * lattice.cells_per_unit);
    let reach = select(0.5 * width, vec2f(), width < vec2f(LEAST_WIDTH));
    let low = clamp(middle - reach, vec2f(), cells * 0.999999);
    let high = clamp(middle + reach, low, cells * 0.999999);
    let first = floor(low);
    let covered = floor(high) - first + 1.0;
    let block = ceil(covered / MOST_SAMPLES);
    let counts = vec2u(clamp(ceil(covered / block), vec2f(1.0), vec2f(MOST_SAMPLES)));
    var sum = vec4f();
    var at = vec2u();
    while at.y < counts.y {
        let corner = first + vec2f(at) * block;
        let start = max(corner, low);
        let size = max(min(corner + block, high) - start, vec2f());
        let bits = mix_bits(u32(corner.x) + 0x9e3779b9u * u32(corner.y));
        let anywhere = vec2f(vec2u(bits & 0xffffu, bits >> 16u)) / 65536.0;
        let point = start + size * select(vec2f(0.5), anywhere, block > vec2f(1.0));
        let area = max(size.x, 1e-6) * max(size.y, 1e-6);
        let place = lattice.origin + off_floor(point) * lattice.cell_size;
        sum += area * vec4f(ground_colour(place, pixel), 1.0);
        at = select(at + vec2u(1u, 0u), vec2u(0u, at.y + 1u), at.x + 1u == counts.x);
    }
    return sum / sum.w;
}
