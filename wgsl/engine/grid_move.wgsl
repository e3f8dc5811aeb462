// Moves the columns that `grid_place` had no bindings for. It left the new slots in `cells`.

#import engine/each_live

fn update(agent: u32) {
    let slot = cells[agent];
    copy_columns(agent, slot);
    placed(agent, slot);
}
