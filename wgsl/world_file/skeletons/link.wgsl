// For every shader of a world with links.

#import engine/links/$access
#import world_file/links/linked

alias Linked = $type;

fn load_link(number: u32) -> Linked {
    var link: Linked;
$loads
    return link;
}
