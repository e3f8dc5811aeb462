// The links, for a shader that only reads them.

#import engine/links/rows

var<storage> link_words: array<u32>;

fn word_of_links(word: u32) -> u32 {
    return link_words[word];
}
