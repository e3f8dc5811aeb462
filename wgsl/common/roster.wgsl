// The roster, for a kernel that only reads it.

#import common/state

var<uniform> roster: Roster;
