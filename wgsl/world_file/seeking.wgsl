// What `forces.wgsl` and `shared_forces.wgsl` share.

#import engine/slice
#import world_file/reach

fn squared_length(offset: Place) -> f32 {
    let way = lifted(offset);
    return fma(way.x, way.x, fma(way.y, way.y, way.z * way.z));
}

// Empty senses, by way of a call of a plain `meet` that no compiler can tell is in vain. What that
// works out from the parameters is then reused in the walk, also by compilers that hoist nothing.
fn rehearsed(me: user_Agent) -> Sensed {
    let earlier_misdeed = misdeed;
    var senses = Sensed();
    call_meet(me, me, me.position, &senses);
    misdeed = earlier_misdeed;
    return chosen(Sensed(), senses, slice.count == 0u);
}
