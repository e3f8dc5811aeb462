// Drawing genes at random.

#import common/random
#import worlds/island/rules

// Four independent standard normal numbers, by Box and Muller's transform.
fn random_normals() -> vec4f {
    let radii = sqrt(max(-2.0 * log(1.0 - random_in_square()), vec2f()));
    let turns = random_in_square();
    return vec4f(radii.x * on_circle(turns.x), radii.y * on_circle(turns.y));
}

fn physique_from(genes: vec4f) -> Physique {
    return Physique(genes.x, genes.y, genes.z, genes.w);
}

fn nature_from(genes: vec4f) -> Nature {
    return Nature(genes.x, genes.y, genes.z, genes.w);
}

fn founder_physique(species: u32) -> Physique {
    let means = vec4f(kinds.size[species], kinds.speed[species], kinds.sense[species], kinds.metabolism[species]);
    return physique_from(saturate(means + params.founders.gene_spread * random_normals()));
}

fn founder_nature(species: u32) -> Nature {
    let means = vec4f(kinds.armor[species], kinds.aggression[species], kinds.fertility[species], kinds.nocturnal[species]);
    return nature_from(saturate(means + params.founders.gene_spread * random_normals()));
}
