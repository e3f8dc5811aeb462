// Places new pellets: a share of them in a random oasis, the rest anywhere.

#import common/launch
#import common/random
#import common/space
#import worlds/primordial/rules

var<uniform> roster: Roster;
var<uniform> oasis_roster: Roster;
var<storage> oases: array<Oasis>;
var<storage, read_write> pellets: array<Pellet>;

@compute @workgroup_size(WORKGROUP_SIZE)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {
    let newcomer = item_index(group, lane);
    let slot = roster.previous + newcomer;
    if slot >= roster.live {
        return;
    }
    seed_random(add_wide(roster.first_new_id, newcomer), PURPOSE_PELLET);
    var position = random_in_square() * grid.size.xy;
    if random_unit() < params.oases.food_share && oasis_roster.live > 0u {
        let oasis = oases[random_bits() % oasis_roster.live];
        position = oasis.position + oasis.radius * random_in_disc();
    }
    pellets[slot] = Pellet(onto_torus(position));
}
