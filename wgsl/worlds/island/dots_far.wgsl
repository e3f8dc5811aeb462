// The animals that are drawn as points.

#import render/colouring
#import worlds/island/animal_dot
#import worlds/island/light

fn dot_of(agent: u32) -> Dot {
    var seen = animal_dot(agent);
    seen.extent = f32(!has_body(seen));
    seen.colour = vec4f(0.8 * agent_colour(agent, seen.colour.rgb), before_horizon(seen.position - eye()));
    return seen;
}
