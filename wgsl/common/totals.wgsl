// A population's 64-bit totals, in the order of `Totals` in `engine/counts.rs`.

var<storage, read_write> totals: array<atomic<u32>>;

const TOTAL_BIRTHS = 0u;
const TOTAL_REFUSED_BIRTHS = 1u;
const TOTAL_SAMPLED_AGENTS = 2u;
const TOTAL_CANDIDATES = 3u;
const TOTAL_AGENT_STEPS = 4u;
// Causes count from 1.
const TOTAL_DEATHS = 4u;

fn add_to_total(total: u32, amount: u32) {
    if amount != 0u && atomicAdd(&totals[2u * total], amount) > ~amount {
        atomicAdd(&totals[2u * total + 1u], 1u);
    }
}

// The words of `Fault`. The first to report one keeps them.
const FAULT_WORD = 24u;

fn report_fault(number: u32, culprit: vec2u, step: vec2u) {
    if atomicLoad(&totals[FAULT_WORD]) == 0u && atomicAdd(&totals[FAULT_WORD + 1u], 1u) == 0u {
        atomicStore(&totals[FAULT_WORD], number);
        atomicStore(&totals[FAULT_WORD + 2u], culprit.x);
        atomicStore(&totals[FAULT_WORD + 3u], culprit.y);
        atomicStore(&totals[FAULT_WORD + 4u], step.x);
        atomicStore(&totals[FAULT_WORD + 5u], step.y);
    }
}
