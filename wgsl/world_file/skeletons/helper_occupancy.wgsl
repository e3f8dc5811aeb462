// The helpers for a file with `@one_per_cell`.

/// @needs(lattice)
fn helper_is_empty(position: helper_Vector) -> bool { return is_vacant(cell_under(checked_point(position))); }

/// @needs(lattice)
fn helper_is_occupied(position: helper_Vector) -> bool { return has_agent(cell_under(checked_point(position))); }

/// @needs(lattice)
fn helper_occupant(position: helper_Vector) -> user_Agent { return occupant_at(position); }

/// @needs(lattice, chance)
fn helper_random_empty_cell() -> helper_Vector { return lowered(middle_of(random_vacancy())); }

/// @needs(takes)
fn helper_move_to(position: helper_Vector) { destination = cell_under(checked_point(position)); }
