// Ranks each agent in its cell by its previous slot, which makes the sort stable, and moves it.

#import engine/cell_members

var<storage> members: array<u32>;
var<storage> cell_ranks: array<u32>;

fn rank_in_crowd(agent: u32, start: u32, size: u32) -> u32 {
    let bucket = agent / bucket_width(size);
    var rank = 0u;
    for (var node = bucket; node > 0u; node &= node - 1u) {
        rank += members[start + size / 2u + node - 1u];
    }
    for (var link = members[start + bucket]; link != 0u; link = cell_ranks[link - 1u]) {
        rank += u32(link <= agent);
    }
    return rank;
}

fn update(agent: u32) {
    let cell = cell_for(agent);
    let start = starts[cell];
    let end = starts[cell + 1u];
    var slot = start;
    if is_crowded(end - start) {
        slot += rank_in_crowd(agent, start, end - start);
    } else {
        for (var member = start; member < end; member++) {
            slot += u32(members[member] < agent);
        }
    }
    copy_columns(agent, slot);
    placed(agent, slot);
}
