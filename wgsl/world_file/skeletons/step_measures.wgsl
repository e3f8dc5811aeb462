// The measures that `update_globals` reads. See `update_globals.wgsl`.

$imports

fn step_measures() -> helper_Measures {
    $members
    return all;
}

fn clear_measures() {
    $clears
}
