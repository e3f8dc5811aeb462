// Sums up to four fields of one column for each species, exactly. `engine/field_sums.rs` describes how.

#import common/field
#import common/dispatch
#import common/state

struct SummedFields {
    species: Field,
    column: Field,
    words: vec4u,
    kinds: vec4u,
    species_count: u32,
    fields: u32,
    first_limb: u32,
}

var<uniform> counts: Counts;
var<uniform> summed: SummedFields;
var<storage> species_words: array<u32>;
var<storage> column_words: array<u32>;
// Two words to a limb.
var<storage, read_write> sums: array<atomic<u32>>;

var<workgroup> limbs: array<atomic<i32>, MAX_SPECIES * 4u * LIMBS>;

fn add_piece(limb: u32, piece: u32, sign: i32) {
    if (piece & 0xffffu) != 0u {
        atomicAdd(&limbs[limb], sign * i32(piece & 0xffffu));
    }
}

fn add_number(first_limb: u32, bits: u32, kind: u32) {
    let is_negative = kind != UNSIGNED && bits >= 0x80000000u;
    var magnitude = select(bits, 0u - bits, is_negative);
    var place = PLACE_OF_ONE;
    if kind == FLOAT {
        let exponent = (bits >> 23u) & 0xffu;
        magnitude = (bits & 0x7fffffu) | select(0x800000u, 0u, exponent == 0u);
        place = max(exponent, 1u) + PLACE_OF_ONE - 150u;
    }
    let limb = first_limb + place / 16u;
    let upper = magnitude >> (16u - place % 16u);
    let sign = select(1, -1, is_negative);
    add_piece(limb, magnitude << (place % 16u), sign);
    add_piece(limb + 1u, upper, sign);
    add_piece(limb + 2u, upper >> 16u, sign);
}

@compute @workgroup_size(TILE_THREADS)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {
    let first = group_index(group) * TILE_ITEMS;
    if first >= counts.live {
        return;
    }
    let limb_count = summed.species_count * summed.fields * LIMBS;
    for (var limb = lane; limb < limb_count; limb += TILE_THREADS) {
        atomicStore(&limbs[limb], 0);
    }
    workgroupBarrier();
    for (var agent = first + lane; agent < min(first + TILE_ITEMS, counts.live); agent += TILE_THREADS) {
        let species = min(species_words[first_word(summed.species, agent)], summed.species_count - 1u);
        let element = first_word(summed.column, agent);
        for (var field = 0u; field < summed.fields; field++) {
            add_number((species * summed.fields + field) * LIMBS, column_words[element + summed.words[field]], summed.kinds[field]);
        }
    }
    workgroupBarrier();
    for (var limb = lane; limb < limb_count; limb += TILE_THREADS) {
        let amount = atomicLoad(&limbs[limb]);
        if amount != 0 {
            let word = 2u * (summed.first_limb + limb);
            let carries = atomicAdd(&sums[word], u32(amount)) > ~u32(amount);
            atomicAdd(&sums[word + 1u], u32(carries) - u32(amount < 0));
        }
    }
}
