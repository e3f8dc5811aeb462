// The plots that hold carrion.

#import worlds/island/site

var<storage> carcasses: array<Carcass>;

fn dot_of(item: u32) -> Dot {
    let site = site_of(item);
    return dot_at(site, carcasses[site.plot].carrion > 0u);
}
