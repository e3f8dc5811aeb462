#import ancestry/journal
#import engine/each_litter

fn on_litter(litter: Litter) {
    for (var child = 0u; child < children_in(litter.fate); child++) {
        let place = place_of(litter, child);
        if place.is_born {
            log_birth(place.slot);
        }
    }
}
