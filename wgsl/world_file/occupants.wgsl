// What the user's code can ask of a world with one agent to a cell.

#import common/claims
#import world_file/base

// The children of one parent have the places below this.
const MOVE = 7u;
// Blind draws find a cell at once, unless nearly all are taken.
const BLIND_DRAWS = 32u;
const NO_RANK = 0xffffffffu;

// The cell that `act` has asked for.
var<private> destination = NO_CELL;
// In `born`, the child's number among those of this step, until it has drawn a cell.
var<private> child_rank = NO_RANK;

fn bid_key(slot: u32, place: u32) -> u32 {
    return claim_key(8u * slot + place);
}

fn occupant_at(position: Place) -> user_Agent {
    let point = checked_point(position);
    let cell = cell_under(point);
    var agent: user_Agent;
    if has_agent(cell) {
        agent = copy_of(occupancy_word(cell));
        agent.position = lowered(middle_of_tile(nearest_tile(tile_at(point))));
    }
    return agent;
}

// Each way of drawing is uniform, and so they are together. With no empty cell, it gives any.
fn random_vacancy() -> u32 {
    let rank = child_rank;
    child_rank = NO_RANK;
    var cell = random_below(tiled_cells());
    var is_found = rank == NO_RANK && is_vacant(cell);
    for (var draw = 1u; draw < BLIND_DRAWS && !is_found && rank == NO_RANK && !teem_out_of_rounds(); draw++) {
        cell = random_below(tiled_cells());
        is_found = is_vacant(cell);
    }
    if is_found || rounds_left < 0 {
        return cell;
    }
    rounds_left -= i32(200u + 2u * last_block(TOP_LEVEL));
    let count = vacancies();
    if count == 0u {
        return cell;
    }
    // Children are dealt their cells, so that none is refused for drawing the same as another.
    var chosen = random_below(count);
    if rank < count {
        chosen = shuffled(rank, count);
    }
    return vacancy(chosen);
}
