// For a shader that changes a link's fields. See `links/commit.wgsl`.

// Brings each field within its range. Returns 0, or a fault.
fn tidy_link(link: ptr<function, Linked>) -> u32 {
    var reason = 0u;
$checks
    return reason;
}

fn store_link(number: u32, link: Linked) {
$stores
}
