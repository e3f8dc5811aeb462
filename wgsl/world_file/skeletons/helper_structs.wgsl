// The helpers that depend on the file's lattices and measures.

struct helper_Outcome {
    won: bool,
    prize: user_Agent,
    claimed: bool,
    claimant: user_Agent,
    $outcome
}

struct helper_Measures {
    population: f32,
    $measures
}
