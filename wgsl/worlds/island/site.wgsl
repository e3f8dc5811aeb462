// The plots of the islands near the focus, as places to draw food at.

#import render/dot
#import worlds/island/surface
#import worlds/island/vicinity

struct Site {
    island: Island,
    plot: u32,
    position: vec3f,
    // Falls to 0 towards the edge of the vicinity, so that nothing pops up there.
    presence: f32,
}

fn site_of(item: u32) -> Site {
    let nearby = island_nearby(item / plots_per_island());
    let island = Island(min(nearby.index, world.islands - 1u), nearby.corner);
    let local = item % plots_per_island();
    let cell = vec2u(local % world.side, local / world.side);
    let place = spot_in(island, cell);
    let presence = saturate(8.0 - 4.0 * distance(place, camera.focus.xz) / tile_size()) * f32(nearby.index < world.islands);
    return Site(island, plot_in(island, cell), vec3f(place.x, max(surface_at(island, place).height, 0.0), place.y), presence);
}

// What would be under a pixel is left out.
fn dot_at(site: Site, is_there: bool) -> Dot {
    var seen = Dot(site.position, 0.7, vec4f(), 5.0);
    seen.extent *= f32(is_there && site.presence > 0.0 && on_screen(seen).z > SMALLEST_RADIUS);
    return seen;
}
