// Makes what a turn's agents have done visible to the next.

fn update(slot: u32) {
    end_turn(slot);
}
