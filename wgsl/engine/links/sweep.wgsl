// Hands the links that are cut to compaction.

#import engine/each_live
#import engine/fates
#import engine/links/reading

fn update(link: u32) {
    set_fate(link, u32(is_cut(link)), 0u);
}
