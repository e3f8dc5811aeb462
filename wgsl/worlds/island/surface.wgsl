// The ground between the plots' middles: two flat triangles to a square, as it is drawn.

#import worlds/island/archipelago
#import worlds/island/rules

var<storage> grounds: array<Ground>;

struct Surface {
    height: f32,
    // The rise per metre along x and z.
    slope: vec2f,
}

fn surface_at(island: Island, place: vec2f) -> Surface {
    let last = f32(world.side - 1u);
    let at = clamp((place - island.corner) / PLOT - 0.5, vec2f(), vec2f(last));
    let low = min(floor(at), vec2f(last - 1.0));
    let within = at - low;
    let first = plot_in(island, vec2u(low));
    let is_lower = within.x > within.y;
    let start = grounds[first].height;
    let between = grounds[first + select(world.side, 1u, is_lower)].height;
    let end = grounds[first + world.side + 1u].height;
    let rise = select(vec2f(end - between, between - start), vec2f(between - start, end - between), is_lower);
    return Surface(start + dot(rise, within), rise / PLOT);
}

// Where the water is deeper than this, an animal floats.
const DRAUGHT = 0.2;

fn standing_at(island: Island, place: vec2f, sea_level: f32) -> vec3f {
    return vec3f(place.x, clamp(surface_at(island, place).height, sea_level - DRAUGHT, params.terrain.peak), place.y);
}
