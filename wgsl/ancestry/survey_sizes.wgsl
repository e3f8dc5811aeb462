// Adds up the clades from the living upwards. The last line to report at a node goes on from it.
#import ancestry/clade
#import engine/each_live

fn update(agent: u32) {
    let member = members[entry_of(agent)];
    var node = node_in(member.link);
    var label = family_in(member.record);
    var size = 1u;
    var is_mixed = false;
    for (var climbed = 0u; node != NO_NODE && climbed < 4u * MAX_CLIMB; climbed++) {
        let due = reports_due(node);
        let bits = report_bits(due);
        if is_mixed || label != family_in(nodes[node].record) {
            atomicOr(&nodes[node].clade, MIXED);
        }
        // Only a parent of thousands has too few bits left for the true size.
        let report = (min(size, (CLADE_BITS >> bits) / max(due, 1u)) << bits) + 1u;
        let clade = atomicAdd(&nodes[node].clade, report) + report;
        if (clade & ((1u << bits) - 1u)) != due {
            return;
        }
        size = max((clade & CLADE_BITS) >> bits, due);
        is_mixed = clade >= MIXED;
        label = family_in(nodes[node].record);
        node = nodes[node].parent;
    }
    if size >= MIN_FAMILY {
        atomicAdd(&survey.root_sizes[size_bin(size)], 1u);
    }
}
