// Finds the most tempting food in sight, and claims the plot that a grazing animal stands in.

#import common/claims
#import engine/each_live
#import worlds/island/archipelago
#import worlds/island/rules

var<storage> signals: array<Signal>;
var<storage> grounds: array<Ground>;
var<storage> crops: array<Crop>;
var<storage> carcasses: array<Carcass>;
var<storage, read_write> encounters: array<Encounter>;
var<storage, read_write> plot_claims: array<atomic<u32>>;

// Plants for a Leafer, and algae and carrion for a Tide Sprite.
fn food_for(species: u32, plot: u32) -> f32 {
    let is_sprite = species == SPECIES_TIDE_SPRITE;
    let crop = select(0.0, max(crops[plot].crop, 0.0), (grounds[plot].height < 0.0) == is_sprite);
    return crop + select(0.0, f32(carcasses[plot].carrion) / CARRION_UNIT, is_sprite);
}

// Sight is at most 64 m, so this looks at no more than 65 by 65 plots.
fn most_tempting(own: Signal, island: Island) -> u32 {
    let low = cell_at(island, own.place - own.sight);
    let high = cell_at(island, own.place + own.sight);
    var found = NO_TARGET;
    var best = 0.0;
    for (var row = low.y; row <= high.y; row++) {
        for (var column = low.x; column <= high.x; column++) {
            let cell = vec2u(column, row);
            let away = distance(middle_of(island, cell), own.place);
            let amount = food_for(species_of(own), plot_in(island, cell));
            let appeal = amount / (away + params.feeding.softening);
            if away < own.sight && amount >= params.feeding.morsel && appeal > best {
                best = appeal;
                found = column | (row << 16u);
            }
        }
    }
    return found;
}

fn update(agent: u32) {
    let own = signals[agent];
    let island = island_at(own.place);
    if has(own, DECIDES) && has(own, PECKISH) {
        encounters[agent].food = most_tempting(own, island);
    }
    let plot = plot_in(island, cell_at(island, own.place));
    if has(own, GRAZING) && food_for(species_of(own), plot) > 0.0 {
        atomicMax(&plot_claims[plot], claim_key(agent));
        encounters[agent].plot = plot;
    }
}
