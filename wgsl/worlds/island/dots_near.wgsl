// The animals that are drawn with bodies.

#import worlds/island/animal_dot

fn dot_of(agent: u32) -> Dot {
    var seen = animal_dot(agent);
    seen.extent *= f32(has_body(seen));
    return seen;
}
