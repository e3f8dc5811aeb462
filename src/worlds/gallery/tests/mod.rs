mod brains;
mod circles;
mod craigles;
