// Carries out what `act` and `settle` have left.

#import world_file/commit
$imports

fn end_turn(slot: u32) {
    $statements
}
