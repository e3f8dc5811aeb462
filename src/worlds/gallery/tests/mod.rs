mod bodies;
mod brains;
mod circles;
mod craigles;
