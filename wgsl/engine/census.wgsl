// Counts each species, and sums and bins up to four genes of one column. All of it is in integers, so
// the order of the additions does not matter. `engine/census.rs` describes the layout.

#import common/field
#import common/state
#import common/tile

struct CensusLayout {
    species: Field,
    generation: Field,
    words: vec4u,
    lows: vec4f,
    scales: vec4f,
    stride: u32,
    species_count: u32,
    finds_generation: u32,
    genes: u32,
    first_word: u32,
    last_word: u32,
}

var<uniform> counts: Counts;
var<uniform> fields: CensusLayout;
var<storage> species_words: array<u32>;
var<storage> generation_words: array<u32>;
var<storage> gene_words: array<f32>;
var<storage, read_write> census: array<atomic<u32>>;

var<workgroup> tile_sums: array<atomic<u32>, MAX_SPECIES * SPECIES_WORDS>;
var<workgroup> generation: atomic<u32>;

@compute @workgroup_size(TILE_THREADS)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {
    let first = group_index(group) * TILE_ITEMS;
    if first >= counts.live {
        return;
    }
    for (var word = lane; word < fields.species_count * SPECIES_WORDS; word += TILE_THREADS) {
        atomicStore(&tile_sums[word], 0u);
    }
    if lane == 0u {
        atomicStore(&generation, 0u);
    }
    workgroupBarrier();
    for (var agent = first + lane; agent < min(first + TILE_ITEMS, counts.live); agent += TILE_THREADS) {
        let species = min(species_words[first_word(fields.species, agent)], fields.species_count - 1u);
        let row = species * SPECIES_WORDS;
        atomicAdd(&tile_sums[row], 1u);
        if fields.finds_generation == 1u {
            atomicMax(&generation, generation_words[first_word(fields.generation, agent)]);
        }
        for (var gene = 0u; gene < fields.genes; gene++) {
            let value = saturate((gene_words[fields.stride * agent + fields.words[gene]] - fields.lows[gene]) * fields.scales[gene]);
            let entry = row + 1u + gene * GENE_WORDS;
            let units = u32(value * GENE_UNIT + 0.5);
            atomicAdd(&tile_sums[entry], units);
            // The square in parts, so that a tile's sum of each fits a word.
            let high = units >> 10u;
            let low = units & 1023u;
            atomicAdd(&tile_sums[entry + 2u], high * high);
            atomicAdd(&tile_sums[entry + 4u], high * low);
            atomicAdd(&tile_sums[entry + 6u], low * low);
            atomicAdd(&tile_sums[entry + 8u + min(u32(value * f32(GENE_BINS)), GENE_BINS - 1u)], 1u);
        }
    }
    workgroupBarrier();
    if lane == 0u {
        atomicMax(&census[fields.last_word], atomicLoad(&generation));
    }
    for (var word = lane; word < fields.species_count * SPECIES_WORDS; word += TILE_THREADS) {
        let amount = atomicLoad(&tile_sums[word]);
        // Only a gene's sums can overflow, and the word after each takes the carry.
        if amount != 0u && atomicAdd(&census[fields.first_word + word], amount) > ~amount {
            atomicAdd(&census[fields.first_word + word + 1u], 1u);
        }
    }
}
