// The measures that one kernel works out. See `measure_tiles.wgsl`.

$imports
$runs

fn item_count() -> u32 {
    return $count;
}

fn add_item(item: u32) {
    $additions
}

fn end_runs() {
    $endings
}
