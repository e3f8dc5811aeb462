// For `publish.wgsl`.

fn write_copy(entry: u32, me: user_Agent) {
$stores
}
