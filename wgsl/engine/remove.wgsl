// Seals the fate of each agent that the CPU has marked.

#import engine/each_live
#import engine/fates

var<storage> removed: array<u32>;

fn update(agent: u32) {
    if removed[agent] == 1u {
        set_fate(agent, ERASED, 0u);
    }
}
