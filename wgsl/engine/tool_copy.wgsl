// Copies the live agents as they lie, for a turnover outside a step.

#import engine/each_live

fn update(agent: u32) {
    copy_columns(agent, agent);
}
