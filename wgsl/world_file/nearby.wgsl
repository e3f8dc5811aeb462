// Lists the selected agent's neighbours. Between steps the grid is out of date, so all are tried.

#import engine/each_live
#import render/sighting

var<storage> sightings: array<Sighting, 2>;
// Their number, then the first slots.
var<storage, read_write> nearby: array<atomic<u32>>;

fn update(agent: u32) {
    let selected = sightings[SELECTED];
    let offset = offset_between(column_0[selected.slot].position, column_0[agent].position);
    if agent != selected.slot && length(offset) < selected.sense_radius {
        let place = atomicAdd(&nearby[0], 1u);
        if place < MAX_NEARBY {
            atomicStore(&nearby[1u + place], agent);
        }
    }
}
