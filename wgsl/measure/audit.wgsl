// Lists every candidate that some of the points are shown, for the CPU to check.
// A list is its length, the weight of a candidate, then the candidates' sorted indices.

#import measure/probing

var<storage, read_write> lists: array<u32>;

var<private> list: u32;
var<private> listed: u32;

fn sense(agent: u32) {
    if agent % probing.audit_every == 0u {
        list = agent / probing.audit_every * (search.budget + 2u);
        let weight = visit_neighbours(agent, points[agent].position, probing.radius);
        lists[list] = listed;
        lists[list + 1u] = u32(weight);
    }
}

fn meet(slot: u32, other: Point) {
    if !is_filler && listed < search.budget {
        lists[list + 2u + listed] = slot;
    }
    listed += u32(!is_filler);
}
