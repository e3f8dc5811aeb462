mod circles;
mod craigles;
