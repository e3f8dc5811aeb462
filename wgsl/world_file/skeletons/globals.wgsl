// For a shader that changes the world's state. See `globals.wgsl`.

alias Globals = $type;

fn globals_before() -> Globals {
    return $before;
}

// Brings each number within its range. Returns 0, or a fault.
fn tidy_globals(state: ptr<function, Globals>) -> u32 {
    var reason = 0u;
    $checks
    return reason;
}

fn store_globals(state: Globals) {
    $stores
}
