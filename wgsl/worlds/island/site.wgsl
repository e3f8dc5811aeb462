// The plots of the patches near the focus, as places to draw food at.

#import render/dot
#import worlds/island/light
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
    let plots = world.patch_side * world.patch_side;
    let tract = patch_nearby(item / plots);
    let island = Island(min(tract.island.index, world.islands - 1u), tract.island.corner);
    let cell = tract.first + vec2u(item % plots % world.patch_side, item % plots / world.patch_side);
    let place = spot_in(island, cell);
    let presence = saturate(8.0 - 4.0 * distance(place, camera.focus.xz) / patch_size()) * f32(tract.index < world.patches);
    let height = surface_at(island, place).height;
    let afloat = select(height, max(height, light.sea_level), height < 0.0);
    return Site(island, plot_in(island, cell), vec3f(place.x, afloat, place.y), presence);
}

// What would be under a pixel is left out.
fn dot_at(site: Site, is_there: bool) -> Dot {
    var seen = Dot(site.position, 0.7, vec4f(), 5.0);
    seen.extent *= f32(is_there && site.presence > 0.0 && on_screen(seen).z > SMALLEST_RADIUS);
    return seen;
}
