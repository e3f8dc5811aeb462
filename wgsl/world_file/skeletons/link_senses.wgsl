// For `links/meet_links.wgsl`, which adds to what `meet` has sensed.

$imports

fn senses_so_far(slot: u32) -> Sensed {
    var senses: Sensed;
$loads
    return senses;
}

fn store_senses(slot: u32, senses: Sensed) {
$stores
}
