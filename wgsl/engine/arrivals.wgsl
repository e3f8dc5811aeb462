// Begins a step, and admits the arrivals that are due in it.

#import engine/admission
#import engine/clock

var<uniform> arrivals: Arrivals;

@compute @workgroup_size(1)
fn main() {
    begin_step();
    let due = add_wide(vec2u(roster.owed, arrivals.whole), arrivals.fraction);
    roster.owed = due.x;
    admit(due.y, arrivals.limit);
}
