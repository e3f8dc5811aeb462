// The entry point of a kernel with a thread for each agent whose turn it is. The kernel supplies
//
//     fn update(agent: u32)
//
// The slots are cut into hands of as many as there are turns, and each hand is shuffled anew in
// each step. So a thread finds its agent without a list, and a turn keeps the order of the slots.

#import common/clock
#import common/counts
#import common/dispatch
#import common/hash
#import engine/turn

// Rotating the whole hand gives each agent even odds. Each round of swap-or-not then halves the
// chance that two agents keep their distance.
fn place_in_hand(hand: u32) -> u32 {
    let seed = mix_bits(mix_bits(hand + clock.key.y) ^ clock.key.x);
    var place = turn.index + (((seed >> 8u) * turn.count) >> 24u);
    place -= select(0u, turn.count, place >= turn.count);
    for (var round_index = 1u; round_index <= 12u; round_index++) {
        let key = mix_bits(seed + round_index * 0x9e3779b9u);
        let pivot = ((key >> 8u) * turn.count) >> 24u;
        let partner = select(pivot + turn.count - place, pivot - place, place <= pivot);
        place = select(place, partner, mix_bits(max(place, partner) ^ key) >= 0x80000000u);
    }
    return place;
}

@compute @workgroup_size(WORKGROUP_SIZE)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_id) local: vec3u) {
    if is_halted() {
        return;
    }
    let hand = item_index(group, local.x);
    if hand >= divide_up(counts.live, turn.count) {
        return;
    }
    let agent = hand * turn.count + place_in_hand(hand);
    if agent < counts.live {
        update(agent);
    }
}
