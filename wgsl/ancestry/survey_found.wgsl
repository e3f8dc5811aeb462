// Gives the free labels to the largest candidates. They were listed in any order, so a list that
// overflowed is not used at all.
#import ancestry/clade
#import common/clock
#import common/hash

fn comes_before(a: Candidate, b: Candidate) -> bool {
    let ours = nodes[a.node].id;
    let theirs = nodes[b.node].id;
    return select(a.size > b.size, select(ours.y < theirs.y, ours.x < theirs.x, ours.y == theirs.y), a.size == b.size);
}

fn free_label(rank: u32) -> u32 {
    var passed = 0u;
    for (var label = 1u; label < LABELS; label++) {
        passed += u32(members_of(label) == 0u);
        if passed > rank {
            return label;
        }
    }
    return NO_FAMILY;
}

@compute @workgroup_size(MAX_CANDIDATES)
fn main(@builtin(local_invocation_index) lane: u32) {
    if is_halted() {
        return;
    }
    let nominated = atomicLoad(&survey.nominated);
    if nominated > MAX_CANDIDATES || lane >= nominated {
        return;
    }
    let own = survey.candidates[lane];
    var rank = 0u;
    for (var other = 0u; other < nominated; other++) {
        rank += u32(comes_before(survey.candidates[other], own));
    }
    let label = free_label(rank);
    if label == NO_FAMILY {
        return;
    }
    let id = nodes[own.node].id;
    let record = nodes[own.node].record;
    let bits = mix_bits(mix_bits(id.x + 1u) ^ id.y);
    var family = Family(id, NOBODY, clock.step, bits & 0xffffu, 0u);
    if family_in(record) != NO_FAMILY {
        family.parent = families[family_in(record)].id;
    }
    families[label] = family;
    survey.is_split[family_in(record)] = 1u;
    nodes[own.node].record = record - family_in(record) + label;
    atomicOr(&nodes[own.node].clade, IS_HEAD);
}
