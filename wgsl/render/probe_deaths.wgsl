// After a step, notes what the selected agent died of, and the first few kills in view.

#import common/fate
#import render/probe

struct Deaths {
    id: vec2u,
    cause: u32,
    kills: atomic<u32>,
    radii: array<f32, MOST_KILLS>,
}

var<storage> marks: array<u32>;
var<storage, read_write> deaths: Deaths;

@compute @workgroup_size(WORKGROUP_SIZE)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {
    let agent = item_index(group, lane);
    if agent >= roster.previous || cause_in(marks[agent]) == ALIVE {
        return;
    }
    let cause = cause_in(marks[agent]);
    if is_selected(agent) {
        deaths.id = query.selected;
        deaths.cause = cause;
    }
    if cause == probe.kill && atomicLoad(&deaths.kills) < MOST_KILLS {
        let prey = dot_of(agent);
        if is_in_view(prey, on_screen(prey)) {
            let place = atomicAdd(&deaths.kills, 1u);
            if place < MOST_KILLS {
                deaths.radii[place] = prey.radius;
            }
        }
    }
}
