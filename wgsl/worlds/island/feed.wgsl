// The animal that holds the claim on a plot takes a bite. A Tide Sprite eats carrion first.

#import common/claims
#import engine/each_live
#import worlds/island/rules

var<storage> signals: array<Signal>;
var<storage> natures: array<Nature>;
var<storage, read_write> encounters: array<Encounter>;
var<storage, read_write> plot_claims: array<atomic<u32>>;
var<storage, read_write> crops: array<Crop>;
var<storage, read_write> carcasses: array<Carcass>;

fn update(agent: u32) {
    let plot = encounters[agent].plot;
    if plot == NO_TARGET || atomicLoad(&plot_claims[plot]) != claim_key(agent) {
        return;
    }
    // This saves a pass over all plots. A loser sees a key that is not its own either way.
    atomicStore(&plot_claims[plot], UNCLAIMED);
    let bite = (params.feeding.bite + params.feeding.bite_gain * natures[agent].aggression) * STEP_SECONDS;
    let carrion = carcasses[plot].carrion;
    if species_of(signals[agent]) == SPECIES_TIDE_SPRITE && carrion > 0u {
        let taken = min(carrion, u32(bite * CARRION_UNIT));
        carcasses[plot].carrion = carrion - taken;
        encounters[agent].meal = f32(taken) / CARRION_UNIT;
    } else {
        let taken = min(crops[plot].crop, bite);
        crops[plot].crop -= taken;
        encounters[agent].meal = taken;
    }
}
