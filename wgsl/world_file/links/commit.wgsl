// Stores what a rule has made of a link, with `skeletons/link_storing.wgsl`.

#import world_file/rules

// After a fault the link stays as it was.
fn commit_link(number: u32, after: Linked, rule: u32, culprit: vec2u) {
    var link = after;
    let wrong_value = tidy_link(&link);
    let reason = select(own_fault(), wrong_value, own_fault() == 0u);
    if reason == 0u {
        store_link(number, link);
    } else {
        report(rule, reason, culprit);
    }
}
