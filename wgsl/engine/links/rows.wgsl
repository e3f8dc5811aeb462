// The words of a link: the entries of its source and its target, and then its fields.
// `reading.wgsl` or `writing.wgsl` declares the buffer.

// On either end, it marks a link that goes at the end of the step.
const CUT = 0x80000000u;

fn end_word(end: u32) -> u32 {
    return end / 2u * LINK_WORDS + end % 2u;
}

fn entry_at(end: u32) -> u32 {
    return word_of_links(end_word(end)) & ~CUT;
}

fn is_cut(link: u32) -> bool {
    return (word_of_links(link * LINK_WORDS) | word_of_links(link * LINK_WORDS + 1u)) >= CUT;
}
