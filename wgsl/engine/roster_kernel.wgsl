// What the engine's own kernels that change the roster begin with.

#import engine/roster_writing

var<storage> handles: array<Handle>;
var<storage> identities: array<Identity>;
