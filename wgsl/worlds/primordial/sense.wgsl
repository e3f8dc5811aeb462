// An organism looks for other organisms, and then for food.

#import worlds/primordial/findings
#import worlds/primordial/sense_food
#import worlds/primordial/sense_organisms

var<storage> genomes: array<Genes>;
var<storage, read_write> findings: array<vec2u>;

// Energy per second that an organism spends on staying alive, when it is alone.
fn upkeep(genes: Genes) -> f32 {
    return params.upkeep.base * (params.genes.wastefulness - params.genes.efficiency_gain * genes.efficiency)
        + params.upkeep.speed * genes.speed * genes.speed
        + params.upkeep.aggression * genes.aggression * genes.aggression
        + params.upkeep.perception * genes.perception * genes.perception;
}

fn sense(agent: u32) {
    let genes = genomes[agent];
    let alone = upkeep(genes);
    me = agent;
    body = bodies[agent];
    is_in_second = false;
    let social = sense_organisms(genes);
    findings[contacts_index(agent)] = packed_contacts(alone + params.upkeep.crowding * kin, prey);
    is_in_second = true;
    findings[agent] = bitcast<vec2u>(social + sense_food(agent, body, genes));
}

// A pellet has only the position.
alias Candidate = Body;

fn candidate_at(slot: u32) -> Body {
    if is_in_second {
        return Body(pellets[slot].position, 0.0, 0u);
    }
    return bodies[slot];
}

fn meet(slot: u32, other: Body) {
    if is_in_second {
        meet_pellet(slot, across_torus(body.position, other.position));
    } else {
        meet_organism(slot, other);
    }
}
