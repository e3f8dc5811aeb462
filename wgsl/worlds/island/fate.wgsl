// Marks deaths and births. The dead leave carrion where they were.

#import common/claims
#import common/fate
#import engine/each_live
#import worlds/island/archipelago
#import worlds/island/rules

var<storage> signals: array<Signal>;
var<storage> encounters: array<Encounter>;
var<storage> vitals: array<Vitals>;
var<storage> physiques: array<Physique>;
var<storage, read_write> herds: array<Herd>;
var<storage, read_write> carcasses: array<atomic<u32>>;
var<storage, read_write> marks: array<u32>;

fn cause_of_death(agent: u32) -> u32 {
    let life = vitals[agent];
    if life.health <= 0.0 && encounters[agent].wound > 0.0 {
        return DEATH_EATEN;
    }
    if life.energy <= 0.0 {
        return DEATH_STARVATION;
    }
    return select(ALIVE, DEATH_OLD_AGE, has(signals[agent], OLD));
}

fn update(agent: u32) {
    let own = signals[agent];
    let cause = cause_of_death(agent);
    var breeds = false;
    if cause != ALIVE {
        let left = params.carrion.amount * bulk(physiques[agent]) * select(1.0, params.carrion.after_kill, cause == DEATH_EATEN);
        atomicAdd(&carcasses[plot_at(own.place)], u32(left * CARRION_UNIT));
    } else if has(own, COURTING) && atomicLoad(&herds[herd_of(own)].birthright) == claim_key(agent) {
        breeds = cause_of_death(encounters[agent].claimed) == ALIVE;
    }
    marks[agent] = mark(cause, u32(breeds));
}
