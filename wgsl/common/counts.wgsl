// The counts, for a kernel that only reads it.

#import common/state

var<uniform> counts: Counts;
