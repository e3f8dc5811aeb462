// Of the founding links between the same two agents, keeps only one.

#import engine/each_live
#import engine/links/adjacency
#import engine/links/writing

fn update(link: u32) {
    if link_between(entry_at(2u * link), entry_at(2u * link + 1u)) != link {
        cut_at(2u * link);
    }
}
