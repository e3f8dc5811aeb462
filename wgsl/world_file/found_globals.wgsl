// The user's `found_globals`.

#import world_file/globals

@compute @workgroup_size(1)
fn main() {
    begin_rule(0u, IN_FOUND_GLOBALS);
    commit_globals(call_found_globals(), IN_FOUND_GLOBALS);
    end_rules();
}
