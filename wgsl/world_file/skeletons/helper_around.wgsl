// The offsets from a cell to those that touch it, with the nearest first.

const helper_AROUND = array($offsets);
