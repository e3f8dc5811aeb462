// Stores what a rule has made of the world's state, with `skeletons/globals.wgsl`.

#import world_file/rules

// After a fault the state stays as it was.
fn commit_globals(after: Globals, rule: u32) {
    var state = after;
    let wrong_value = tidy_globals(&state);
    let reason = select(own_fault(), wrong_value, own_fault() == 0u);
    if reason == 0u {
        store_globals(state);
    } else {
        report(rule, reason, NOBODY);
    }
}
