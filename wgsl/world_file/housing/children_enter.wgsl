// The children enter their cells. Until now `born` had to find those empty, as it did when they bid.

#import engine/each_litter

fn on_litter(litter: Litter) {
    for (var child = 0u; child < children_in(litter.fate); child++) {
        let place = place_of(litter, child);
        if place.is_born {
            enter(place.slot, home_at(lifted(column_0[place.slot].position)));
        }
    }
    if cause_in(litter.fate) == ALIVE {
        publish(litter.parent);
    }
}
