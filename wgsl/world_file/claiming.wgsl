// In `meet`, an agent picks the one neighbour that it lays claim to.

#import common/claims

var<storage, read_write> claims: array<atomic<u32>>;

var<private> has_claim: bool;
var<private> claimed_slot: u32;
var<private> claimed_priority: f32;

fn claim_neighbour(priority: f32) {
    if !has_claim || priority > claimed_priority {
        has_claim = true;
        claimed_slot = met_slot;
        claimed_priority = priority;
    }
}

fn lodge_claim(slot: u32) {
    intents[slot].prize = select(NO_TARGET, claimed_slot, has_claim);
    if has_claim {
        atomicMax(&claims[claimed_slot], claim_key(slot));
    }
}
