// The user's `born` and `after_birth`, for children that have won a cell.

#import world_file/housing/nest
#import world_file/parenting

fn on_birth(child: u32, parent: u32, id: vec2u) {
    let won = nests[parent].cells[children_born];
    let order = won >> ORDER_SHIFT;
    begin_birth(child, parent, order, nests[parent].first_rank + order);
    before_born(child, parent);
    let before = load_me(child);
    var agent = before;
    call_born(&agent, order);
    agent.position = before.position;
    commit(child, before, agent, IN_BORN);
    column_0[child].position = lowered(middle_of(won - (order << ORDER_SHIFT)));
}
