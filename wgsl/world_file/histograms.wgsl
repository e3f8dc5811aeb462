// Reads a histogram, which counts the whole numbers from 0, for the user's code.

#import engine/record

// The bins up to the greatest number that was counted. The rest are empty.
fn bins_in_use(record: u32, bins: u32) -> u32 {
    return min(atomicLoad(&records[record * RECORD_WORDS + EXTREMES + 1u]), bins - 1u) + 1u;
}

// Gini's coefficient is half the mean distance between two of the numbers, over their mean. The gap
// above a bin lies between each number up to it and each one beyond.
fn histogram_in(record: u32, first: u32, bins: u32, count: u32) -> helper_Histogram {
    let used = bins_in_use(record, bins);
    var so_far = 0u;
    var distances = 0.0;
    // With an even count these are two numbers.
    var middle = vec2u();
    for (var bin = 0u; bin + 1u < used; bin++) {
        so_far += atomicLoad(&records[FIRST_BIN + first + bin]);
        distances += f32(so_far) * f32(count - so_far);
        middle += vec2u(vec2u(so_far) < vec2u((count + 1u) / 2u, count / 2u + 1u));
    }
    let gini = distances / max(f32(count) * sum_over(record, UNSIGNED, 1u), 1.0);
    return helper_Histogram(0.5 * f32(middle.x + middle.y), gini, vec2u(FIRST_BIN + first, bins));
}

fn clear_bins(record: u32, first: u32, bins: u32) {
    let used = bins_in_use(record, bins);
    for (var bin = 0u; bin < used; bin++) {
        atomicStore(&records[FIRST_BIN + first + bin], 0u);
    }
}
