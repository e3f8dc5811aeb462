// Who has won a claim. After `act` both parties leave a copy of what the other reads of them in
// `settle`, while the original changes.

#import common/claims

var<storage> claims: array<u32>;

fn has_won(slot: u32) -> bool {
    let prize = intents[slot].prize;
    return prize != NO_TARGET && claims[prize] == claim_key(slot);
}

// A winner also tells its prize who it is.
fn takes_part(slot: u32) -> bool {
    if has_won(slot) {
        intents[intents[slot].prize].winner = slot;
        return true;
    }
    return claims[slot] != UNCLAIMED;
}
