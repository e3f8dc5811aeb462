//! The shaders and kernels of a world whose agents reach each other at any distance.

use super::blueprint::Parts;
use super::columns::scalar;
use super::shader::Writer;
use super::{imports, lines};
use crate::engine::links::{Linking, Links};
use crate::engine::roster::Roster;
use crate::error::Result;
use crate::gpu::{Bindings, DispatchSize, Kernel};
use crate::worlds::Stage;
use crate::worlds::file::language::{Ability, Site};
use crate::worlds::file::plan::{DeclaredField, Plan, Sizes};
use crate::worlds::file::read::Leaf;
use crate::worlds::file::skeleton::filled;

impl Plan {
    /// Each number of `Link`, with its word in a link's row.
    fn link_numbers(&self) -> impl Iterator<Item = (&DeclaredField, &Leaf, u32)> {
        let fields = self.state.links.iter();
        let leaves = fields.flat_map(|field| field.leaves.iter().map(move |leaf| (field, leaf)));
        leaves.zip(2..).map(|((field, leaf), word)| (field, leaf, word))
    }

    /// The numbers in the roster's copy of an agent, each with its word there.
    fn roster_leaves(&self) -> impl Iterator<Item = (&Leaf, u32)> {
        self.moving(self.step.relating.map_or(0, |it| it.copied)).map(|(_, leaf, _)| leaf).zip(0..)
    }

    pub(super) fn links(&self, roster: &Roster, sizes: &Sizes) -> Option<Links> {
        let fields: Vec<_> = self.link_numbers().map(|(it, leaf, _)| scalar(it, leaf)).collect();
        self.parsed.tree.has_links().then(|| Links::new(roster, &fields, sizes.link_capacity))
    }
}

impl Writer<'_> {
    /// The statement that tells the variable `agent` who it is, in a world that needs that.
    pub fn naming(&self, name: &str) -> String {
        lines(self.plan.parsed.has_names.then(|| format!("agent.teem_name = {name};")))
    }

    /// What every shader of such a world has.
    pub fn relations(&self) -> Result<String> {
        let (plan, shader) = (self.plan, self.shader);
        let Some(relating) = plan.step.relating else { return Ok(String::new()) };
        let is_trial = shader.is_at(Site::Network) || shader.is_at(Site::Nests);
        let needs = |ability| shader.needs.contains(&ability);
        let is_birth = shader.is_at(Site::Births) && relating.row.requests > 0;
        let gives = !is_trial && (needs(Ability::Asks) || needs(Ability::Sends) || is_birth);
        let files = imports(&[
            (gives, "world_file/giving"),
            (is_trial, "world_file/giving_nothing"),
            (shader.is_at(Site::Roster), "engine/roster_writing"),
            (!gives && !shader.is_at(Site::Roster), "engine/roster_reading"),
            (true, "world_file/others"),
        ]);
        let loads = plan.roster_leaves().map(|(leaf, word)| {
            let value = leaf.number.with_bits(&format!("row_word(entry, {word}u)"));
            format!("agent{} = {value};", leaf.path)
        });
        let loads = lines(loads) + &self.wide_loads_from(relating.copied, "pooled");
        let wgsl = filled("roster", &[("imports", &files), ("loads", &loads)])?;
        Ok(if relating.links.is_some() { wgsl + &self.link()? } else { wgsl })
    }

    fn link(&self) -> Result<String> {
        let (plan, shader) = (self.plan, self.shader);
        let has_fields = plan.parsed.tree.has_link_fields();
        let writes = shader.is_at(Site::FoundLinks)
            || (shader.is_at(Site::UpdateLinks) && has_fields)
            || shader.calls("unlink");
        let loads = plan.link_numbers().map(|(_, leaf, word)| {
            let bits = format!("word_of_links(number * LINK_WORDS + {word}u)");
            format!("link{} = {};", leaf.path, leaf.number.with_bits(&bits))
        });
        filled(
            "link",
            &[
                ("access", &if writes { "writing" } else { "reading" }),
                ("type", &if has_fields { "user_Link" } else { "u32" }),
                ("loads", &lines(loads)),
            ],
        )
    }

    /// For the sites that change a link's fields.
    pub fn link_storing(&self) -> Result<String> {
        let (mut checks, mut stores) = (String::new(), Vec::new());
        for (field, leaf, word) in self.plan.link_numbers() {
            let value = format!("link{}", leaf.path);
            checks += &self.plan.checks(field, leaf.number, &value, "reason");
            let bits = leaf.number.bits(&value);
            stores.push(format!("set_word_of_links(number * LINK_WORDS + {word}u, {bits});"));
        }
        filled("link_storing", &[("checks", &checks), ("stores", &lines(stores))])
    }

    /// Only a skin takes the colours that its agents get from a field or a family.
    pub fn link_picture(&self) -> Result<String> {
        let is_skin = self.shader.calls("tapered");
        let colour =
            if is_skin { "agent_colour(row_word(entry_at(end), ROW_SLOT), own)" } else { "own" };
        filled("link_picture", &[("skin", &is_skin), ("colour", &colour)])
    }

    pub fn copying(&self) -> Result<String> {
        let stores = self.plan.roster_leaves().map(|(leaf, word)| {
            let bits = leaf.number.bits(&format!("me{}", leaf.path));
            format!("set_row_word(entry, {word}u, {bits});")
        });
        filled("copying", &[("stores", &lines(stores))])
    }

    /// For the sites that run `born`.
    pub fn birth(&self, site: Site) -> Result<String> {
        let (relating, mut wgsl) = (self.plan.step.relating, String::new());
        let mut statements = Vec::from_iter(relating.map(|_| "note_parents(child, parent);"));
        if let Some(relating) = relating.filter(|_| site == Site::Births) {
            let forgetting = "set_row_word(handles[child].entry, ROW_ASKED, 0u);";
            statements.extend((relating.row.requests > 0).then_some(forgetting));
            if relating.row.has_mates {
                let column = if self.plan.layout.joins_lineage { "identities" } else { "lineages" };
                wgsl = filled("mating", &[("generation", &format!("{column}[entry].generation"))])?;
                statements.push("name_mate(handles[child].entry);");
            }
        }
        let statements = lines(statements.into_iter().map(String::from));
        Ok(wgsl + &filled("birth", &[("statements", &statements)])?)
    }

    /// The statements that fill `outcome.received`.
    pub fn receipts(&self) -> impl Iterator<Item = String> {
        let tree = &self.plan.parsed.tree;
        tree.sent_members().into_iter().zip(0..).map(|(member, sum)| {
            let (name, ty) = (&member.name, tree.resolved(&member.ty));
            format!("outcome.received.{name} = received_{ty}({sum}u);")
        })
    }
}

impl Parts<'_> {
    /// For a kernel of `site` that has a thread for each link.
    pub fn with_links(&self, site: Site, links: &Links) -> Bindings {
        self.with(site).with("counts", &links.population.counts)
    }

    /// What `world_file/publish.wgsl` needs, but for the way to its agents.
    pub fn publishing(&self, begins_step: bool, enters_ids: bool) -> Bindings {
        (self.with(Site::Roster).constant("BEGINS_STEP", begins_step))
            .constant("ENTERS_IDS", enters_ids)
    }

    /// Fills the roster for all agents, and its table of ids if a rule of these `sites` looks there.
    fn publish_all(&self, roster: &Roster, begins_step: bool, sites: &[Site]) -> Vec<Kernel> {
        let mut shaders = sites.iter().filter_map(|site| self.plan.shaders.get(site));
        let enters_ids = shaders.any(|shader| shader.calls("agent_with_id"));
        let size = match sites {
            // A batch fills its tables of founders one by one, which leaves it the sizes of the last.
            [Site::FoundLinks] => DispatchSize::Items(self.agents().capacity),
            _ => self.agents().each_live(),
        };
        let each = self.publishing(begins_step, enters_ids).import("engine/each_live");
        let forgetting = enters_ids.then(|| roster.forgetting_ids());
        forgetting.into_iter().chain([each.kernel("world_file/publish", size)]).collect()
    }

    /// What comes before any agent's rule in a step.
    pub fn relating_stage(&self) -> Option<Stage> {
        let roster = self.roster.as_ref()?;
        let sites = [Site::UpdateLinks, Site::Meet, Site::MeetLinks, Site::Act, Site::Settle];
        let mut kernels = self.publish_all(roster, true, &sites);
        for links in self.links.iter().filter(|_| self.runs(Site::UpdateLinks)) {
            let bindings = self.with_links(Site::UpdateLinks, links);
            let each = links.population.each_live();
            kernels.push(bindings.kernel("world_file/links/update_links", each));
        }
        Some(Stage::new(if self.links.is_some() { "links" } else { "roster" }, kernels))
    }

    /// What `born` needs of the other agents.
    pub fn before_births(&self) -> Vec<Kernel> {
        let is_read = self.plan.step.relating.is_some_and(|it| it.is_read_in_births);
        let Some(roster) = self.roster.as_ref().filter(|_| is_read) else { return Vec::new() };
        let publishing = self.publish_all(roster, false, &[Site::Births]);
        publishing.into_iter().chain(roster.keeping_mates()).collect()
    }

    pub fn relinking_stage(&self) -> Option<Stage> {
        let kernels = self.links.as_ref()?.changes(self.plan.step.relating?.links?);
        (!kernels.is_empty()).then(|| Stage::new("relink", kernels))
    }

    pub fn linking(&self) -> Option<Linking> {
        let (roster, links) = self.roster.as_ref().zip(self.links.as_ref())?;
        let mut make = self.publish_all(roster, true, &[Site::FoundLinks]);
        let (bindings, each) =
            (self.with_links(Site::FoundLinks, links), links.population.each_live());
        make.push(bindings.kernel("world_file/links/found_links", each));
        Some(links.linking(self.sizes.link_founders, make))
    }
}
