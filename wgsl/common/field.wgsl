// Finds a field of an agent in a column of plain words, whether it moves or is pooled.

struct Field {
    @align(16) stride: u32,
    word: u32,
    words: u32,
    handle_stride: u32,
}

var<storage> handle_words: array<u32>;

fn first_word(field: Field, agent: u32) -> u32 {
    var element = agent;
    if field.handle_stride != 0u {
        element = handle_words[agent * field.handle_stride];
    }
    return element * field.stride + field.word;
}
