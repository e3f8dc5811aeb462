// The user's `update_globals`, at the very end of a step.

#import engine/record
#import world_file/globals

var<uniform> lattice_counts: Counts;

fn clear_record(record: u32) {
    for (var word = 0u; word < RECORD_WORDS; word++) {
        atomicStore(&records[record * RECORD_WORDS + word], 0u);
    }
}

@compute @workgroup_size(1)
fn main() {
    if is_halted() {
        return;
    }
    begin_rule(0u, IN_UPDATE_GLOBALS);
    var state = globals_before();
    call_update_globals(&state, step_measures());
    commit_globals(state, IN_UPDATE_GLOBALS);
    clear_measures();
    end_rules();
}
