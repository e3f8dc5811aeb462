// The links, for a kernel that changes them.

#import engine/links/rows

var<storage, read_write> link_words: array<atomic<u32>>;

fn word_of_links(word: u32) -> u32 {
    return atomicLoad(&link_words[word]);
}

fn set_word_of_links(word: u32, value: u32) {
    atomicStore(&link_words[word], value);
}

fn cut_at(end: u32) {
    atomicOr(&link_words[end_word(end)], CUT);
}

fn write_blank_link(link: u32, ends: vec2u) {
    var words = BLANK_LINK;
    words[0] = ends.x;
    words[1] = ends.y;
    for (var word = 0u; word < LINK_WORDS; word++) {
        set_word_of_links(link * LINK_WORDS + word, words[word]);
    }
}
