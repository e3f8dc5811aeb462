// The helpers for a file that has lattices.

/// @needs(lattice)
fn helper_sample(position: helper_Vector) -> user_Cell { return sample_cell(position); }

/// @needs(neighbours)
fn helper_neighbour(offset: CellOffset) -> user_Cell { return cell_with(neighbour_amounts(lifted_offset(offset))); }
