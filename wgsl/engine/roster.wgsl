// A row of words for each entry of the pool. `engine/roster.rs` declares where each part starts,
// and how many words it has in this world:
//
//     ROW_COPY         the fields that others read
//     ROW_SLOT         the agent's slot, and then its id and its generation
//     ROW_MATE         the name of the agent that it breeds with
//     ROW_BUCKET       the first name in the bucket of ids that has this row's number
//     ROW_NEXT         the next name in the bucket of this agent's id
//     ROW_GONE         1 if it has died in this step, so that the entry may be a child's by now
//     ROW_ASKED        how many requests it has made
//     ROW_ACCEPTED     a bit for each of those that becomes a link
//     ROW_REQUESTS     a name for each, with BREAKS if the link is to go
//     ROW_SUMS         what it has been sent
//
// `roster_reading.wgsl` or `roster_writing.wgsl` declares the buffer.

#import common/hash

const NO_NAME = 0u;
const BREAKS = 0x80000000u;

fn bucket_of(id: u32, capacity: u32) -> u32 {
    return mix_bits(id) % max(capacity, 1u);
}
