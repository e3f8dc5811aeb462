// Rows of words that wait for the host, in any order. The first word counts them.
#import common/random

struct Journal {
    rows: atomic<u32>,
    words: array<u32>,
}

var<storage, read_write> journal: Journal;

// Starts a row with the step and the agent's id, and returns the word after those. The host empties
// the journal before it can fill.
fn begin_row(agent: u32, words: u32) -> u32 {
    let first = min(atomicAdd(&journal.rows, 1u), arrayLength(&journal.words) / words - 1u) * words;
    journal.words[first] = clock.step.x;
    journal.words[first + 1u] = id_of(agent).x;
    journal.words[first + 2u] = id_of(agent).y;
    return first + 3u;
}

fn log_birth(agent: u32) {
    let word = begin_row(agent, 6u + GENES + select(0u, 2u, HAS_SECOND_PARENT));
    journal.words[word] = parent_of(agent).x;
    journal.words[word + 1u] = parent_of(agent).y;
    journal.words[word + 2u] = species_of(agent);
    for (var gene = 0u; gene < GENES; gene++) {
        journal.words[word + 3u + gene] = gene_of(agent, gene);
    }
    if HAS_SECOND_PARENT {
        journal.words[word + 3u + GENES] = second_parent_of(agent).x;
        journal.words[word + 4u + GENES] = second_parent_of(agent).y;
    }
}
