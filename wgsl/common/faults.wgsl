// Reports what has gone wrong in a step. The step is finished, and the world halts before the next.

#import common/clock
#import common/totals

// The bits of `FaultRecord.kinds`.
const FAULT_IN_RULE = 1u;
const FAULT_ENDLESS = 2u;
const FAULT_LOOPS_CUT = 4u;
const FAULT_CROWD = 8u;
const FAULT_DEPOSITS = 16u;
const FAULT_DEGREE = 32u;
// No fault, but it halts the world in the same way: the rules have ended the run.
const STOPPED = 0x80000000u;

const FAULT_STAGE = FAULT_KINDS + 1u;
const FAULT_OVERFLOWS = FAULT_KINDS + 2u;
const FAULT_REPORT = FAULT_KINDS + 3u;

fn raise_fault(kind: u32) {
    atomicOr(&totals[FAULT_KINDS], kind);
}

// Highest for the lowest slot, and never 0. The low four bits are free.
fn fault_rank(slot: u32) -> u32 {
    return ~min(slot, 0x0ffffffeu) << 4u;
}

// Whether an earlier kernel, or a slot that is no higher, has reported already.
fn is_forestalled(stage: u32, slot: u32) -> bool {
    let reporter = atomicLoad(&totals[FAULT_STAGE]);
    return (reporter != 0u && reporter != stage) || atomicLoad(&totals[FAULT_REPORT]) >= fault_rank(slot);
}

// `stage` is above 0, and tells this kernel from the step's others. Each word of the report holds
// the slot's rank above four bits of news, so the lowest slot's report remains whole, whichever
// thread runs first.
fn report_fault(stage: u32, slot: u32, number: u32, culprit: vec2u) {
    if is_forestalled(stage, slot) {
        return;
    }
    atomicStore(&totals[FAULT_STAGE], stage);
    raise_fault(FAULT_IN_RULE);
    let news = vec3u(culprit, number);
    for (var word = 0u; word < 19u; word++) {
        atomicMax(&totals[FAULT_REPORT + word], fault_rank(slot) | ((news[word / 8u] >> (4u * (word % 8u))) & 15u));
    }
}

// For the end of a thread that may have looped for long. Mesa 22 silently ends each loop after one
// round once a thread has taken 65,535, and then this loop falls short too.
fn check_loops() {
    // No compiler can know this count, and so unroll the loop.
    let wanted = 2u + (clock.key.x & 1u);
    var rounds = 0u;
    while rounds < wanted {
        rounds++;
    }
    if rounds != wanted {
        raise_fault(FAULT_LOOPS_CUT);
    }
}
