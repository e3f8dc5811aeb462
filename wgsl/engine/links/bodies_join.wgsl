// Makes one body of the two ends of each link.

#import engine/each_live
#import engine/links/bodies
#import engine/links/reading

fn update(link: u32) {
    unite(entry_at(2u * link), entry_at(2u * link + 1u));
}
