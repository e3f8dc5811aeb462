// Sets each child down between its parents, who both pay. A pair that was refused pays nothing.

#import engine/parents
#import worlds/island/rules

var<storage> encounters: array<Encounter>;
var<storage> natures: array<Nature>;
var<storage, read_write> bodies: array<Body>;
var<storage, read_write> motions: array<Motion>;
var<storage, read_write> vitals: array<Vitals>;
var<storage, read_write> minds: array<Mind>;

fn pay(parent: u32, species: u32) {
    vitals[parent].energy = max(vitals[parent].energy - params.mating.cost, 0.0);
    vitals[parent].cooldown = cooldown(species, natures[parent]);
}

fn bear(agent: u32, leader: Placement) {
    let first = leader.slot;
    let second = placement_of(encounters[agent].claimed).slot;
    let child = child_slot(leader, 0u);
    let species = bodies[first].species;
    pay(first, species);
    pay(second, species);
    let energy = min(params.mating.child_energy, kinds.max_energy[species]);
    bodies[child].position = 0.5 * (bodies[first].position + bodies[second].position);
    motions[child].pace = 0.0;
    vitals[child] = Vitals(energy, 1.0, 0.0, 0.0);
    minds[child] = Mind(STATE_REST, hunger_at(species, energy), 0.0, 0.0);
}
