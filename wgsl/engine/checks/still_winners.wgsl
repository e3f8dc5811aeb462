// Counts the claims that have won.

var<storage, read_write> winners: array<atomic<u32>>;

fn on_won(agent: u32) {
    atomicAdd(&winners[0], 1u);
}
