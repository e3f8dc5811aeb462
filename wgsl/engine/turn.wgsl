// Which part of a step is under way, from 0.

struct Turn {
    index: u32,
    count: u32,
}

var<uniform> turn: Turn;
