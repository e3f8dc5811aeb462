// Reduces up to four fields of one column for each species. `engine/census.rs` describes the layout.

#import common/field
#import common/state
#import engine/reduction

struct CensusBlock {
    species: Field,
    column: Field,
    words: vec4u,
    number_types: vec4u,
    lows: vec4f,
    scales: vec4f,
    species_count: u32,
    fields: u32,
    counts_heads: u32,
    first_word: u32,
}

var<uniform> counts: Counts;
var<uniform> block: CensusBlock;
var<storage> species_words: array<u32>;
var<storage> column_words: array<u32>;

const SPECIES_BITS = vec3u(0u, 1u, 2u);
// A thread takes one field of four threads' agents, species by species. Its runs are then long, and
// it needs an atomic only at the end of each.
const TEAM = TILE_THREADS / 4u;

// For each thread, one bit of the species of all its agents in each of three words, and then which
// of them are alive.
var<workgroup> thread_planes: array<vec4u, TILE_THREADS>;

// Which of a thread's agents are of `species`.
fn members_in(planes: vec4u, species: u32) -> u32 {
    let matches = planes.xyz ^ (((vec3u(species) >> SPECIES_BITS) & vec3u(1u)) - 1u);
    return matches.x & matches.y & matches.z & planes.w;
}

fn planes_from(first: u32) -> vec4u {
    let items = min(divide_up(counts.live - min(first, counts.live), TILE_THREADS), THREAD_ITEMS);
    var planes = vec3u();
    for (var item = 0u; item < items && block.species_count > 1u; item++) {
        let species = min(species_words[first_word(block.species, first + item * TILE_THREADS)], block.species_count - 1u);
        planes |= ((vec3u(species) >> SPECIES_BITS) & vec3u(1u)) << vec3u(item);
    }
    return vec4u(planes, (1u << items) - 1u);
}

// For the agents of the threads `lane`, `lane + TEAM` and so on. Those of two threads share a word.
fn reduce_field(field: u32, tile: u32, lane: u32) {
    let lower = thread_planes[lane] | (thread_planes[lane + TEAM] << vec4u(16u));
    let upper = thread_planes[lane + 2u * TEAM] | (thread_planes[lane + 3u * TEAM] << vec4u(16u));
    var run = Run();
    var bins = Bins();
    var left = vec2u(lower.w, upper.w);
    var alike = vec2u();
    while any(left != vec2u()) {
        let wanted = select(left, left & alike, any((left & alike) != vec2u()));
        let is_upper = wanted.x == 0u;
        let bit = firstTrailingBit(select(wanted.x, wanted.y, is_upper));
        let species = dot((select(lower, upper, is_upper).xyz >> vec3u(bit)) & vec3u(1u), vec3u(1u) << SPECIES_BITS);
        alike = vec2u(members_in(lower, species), members_in(upper, species));
        left ^= vec2u(u32(!is_upper), u32(is_upper)) << vec2u(bit);
        let agent = tile + lane + (2u * u32(is_upper) + bit / 16u) * TEAM + bit % 16u * TILE_THREADS;
        let record = field * block.species_count + species;
        let bits = column_words[first_word(block.column, agent) + block.words[field]];
        run = run_with(run, record, bits, block.number_types[field]);
        if HAS_SQUARES {
            bins = bins_with(bins, record, saturate((bitcast<f32>(bits) - block.lows[field]) * block.scales[field]));
        }
    }
    end_run(run);
    if HAS_SQUARES {
        end_bins(bins);
    }
}

@compute @workgroup_size(TILE_THREADS)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {
    let tile = group_index(group) * TILE_ITEMS;
    if tile >= counts.live {
        return;
    }
    let planes = planes_from(tile + lane);
    thread_planes[lane] = planes;
    let record_count = (block.fields + block.counts_heads) * block.species_count;
    begin_tile(lane, record_count);
    for (var species = 0u; species < block.species_count * block.counts_heads; species++) {
        add_count(block.fields * block.species_count + species, countOneBits(members_in(planes, species)));
    }
    if lane / TEAM < block.fields {
        reduce_field(lane / TEAM, tile, lane % TEAM);
    }
    end_tile(lane, record_count, block.first_word);
}
