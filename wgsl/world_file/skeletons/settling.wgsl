// Gives `settle` what `meet` and `act` have left.

$imports

// It also puts an `agent` that has moved into its new cell.
fn outcome_for(slot: u32, agent: ptr<function, user_Agent>) -> helper_Outcome {
    var outcome: helper_Outcome;
    $outcome
    return outcome;
}

fn after_settling(slot: u32) {
    $after
}
