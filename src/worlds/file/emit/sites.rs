//! The generated part that only one site's shader has.

use super::columns::{MOVING, SENSES};
use super::shader::Writer;
use super::{imports, lines, listed, storage};
use crate::error::Result;
use crate::worlds::file::language::Site;
use crate::worlds::file::plan::{Plan, Step};
use crate::worlds::file::read::{Leaf, Number};
use crate::worlds::file::skeleton::filled;

const SET_FATE: &str = "set_fate(slot, cause_in(own_fate), children_in(own_fate));";
const NAME_IN_SLOT: &str = "handles[slot].entry + 1u";
const PASS_FATE: &str = "intents[slot].fate = own_fate;";

/// Some of the senses, as they lie between `meet` and `act`.
struct StoredSenses<'a> {
    /// Without one, they are among the intents.
    buffer: Option<&'static str>,
    leaves: Vec<&'a Leaf>,
}

impl StoredSenses<'_> {
    fn element(&self) -> String {
        match self.leaves.len() {
            words @ (2 | 4) if self.buffer.is_some() => format!("vec{words}u"),
            words => format!("array<u32, {words}>"),
        }
    }

    fn place(&self) -> String {
        self.buffer.map_or("intents[slot].senses".to_owned(), |name| format!("{name}[slot]"))
    }
}

impl Writer<'_> {
    pub fn for_site(&self, site: Site) -> Result<String> {
        match site {
            Site::Found => self.newcomer("found"),
            Site::Arrive => self.newcomer("arrive"),
            Site::Meet => Ok(self.meeting()? + &self.search()?),
            Site::Act => self.acting(),
            Site::Settle => self.settling(),
            Site::Network => Ok(self.meeting()? + &self.neurons()?),
            Site::Picture => self.picture(),
            Site::LinkPicture => self.link_picture(),
            Site::AgentMeasures
            | Site::CellMeasures
            | Site::LinkMeasures
            | Site::DerivedMeasures => self.measures(site),
            Site::Roster => self.copying(),
            Site::FoundLinks | Site::UpdateLinks => self.link_storing(),
            Site::MeetLinks => self.link_senses(),
            Site::FoundGlobals => self.global_storing(),
            Site::Globals => Ok(self.global_storing()? + &self.step_measures()?),
            Site::Housing => self.housing(&self.passing(false)),
            Site::Births | Site::Nests => self.birth(site),
            Site::FoundCells | Site::UpdateCells | Site::PaintCells => Ok(String::new()),
        }
    }

    fn newcomer(&self, hook: &str) -> Result<String> {
        let species = self.plan.state.fields.iter().find(|field| field.name == "species");
        let chosen = species.map(|field| format!("species % {}u", field.choices.len()));
        filled(
            "newcomer",
            &[
                ("hook", &hook),
                ("number", &format!("IN_{}", hook.to_uppercase())),
                ("wide", &(self.plan.layout.wide_columns > 0)),
                ("clears", &self.wide_clears()),
                ("set", &lines(chosen.iter().map(|it| format!("agent.species = {it};")))),
                ("has", &chosen.map_or("true".to_owned(), |it| format!("agent.species == {it}"))),
            ],
        )
    }

    fn meeting(&self) -> Result<String> {
        let (senses, seen) = (&self.plan.state.senses, self.shader.other);
        let element = |column: usize| match column {
            0 => "first".to_owned(),
            _ => format!("{}[slot]", MOVING[column].0),
        };
        let choices = senses.iter().map(|(Leaf { path, .. }, _)| {
            format!("both{path} = select(kept{path}, senses{path}, is_met);")
        });
        let weights = (senses.iter().filter(|(_, is_sum)| *is_sum)).map(|(leaf, _)| {
            format!("senses{} *= {}(weight);", leaf.path, leaf.number.stored_type())
        });
        let loads = self.loads(seen, element) + &self.wide_loads(seen) + &self.naming(NAME_IN_SLOT);
        filled(
            "meeting",
            &[("loads", &loads), ("choices", &lines(choices)), ("weights", &lines(weights))],
        )
    }

    /// Each buffer holds four words, and the last all that the others have no room for.
    fn stored_senses(&self) -> Vec<StoredSenses<'_>> {
        let Plan { state, layout, step, .. } = self.plan;
        let mut leaves = state.senses.iter().map(|(leaf, _)| leaf);
        let parts =
            if step.acts_at_once || leaves.len() == 0 { 0 } else { layout.sense_buffers.max(1) };
        let part = |index: usize| StoredSenses {
            buffer: (layout.sense_buffers > 0).then_some(SENSES[index]),
            leaves: leaves.by_ref().take(if index + 1 == parts { usize::MAX } else { 4 }).collect(),
        };
        (0..parts).map(part).collect()
    }

    /// The buffers in which `meet` and `act` leave what they have begun.
    fn passing(&self, writes_senses: bool) -> String {
        let (step, mut members, mut wgsl) = (&self.plan.step, Vec::new(), String::new());
        for part in self.stored_senses() {
            match part.buffer {
                Some(name) => wgsl += &storage(name, &part.element(), writes_senses),
                None => members.push(format!("senses: {}", part.element())),
            }
        }
        if step.claims {
            members.push("prize: u32, winner: u32".to_owned());
            let words = self.plan.moving(step.party_fields).zip(0..);
            members.extend(words.map(|(_, word)| format!("word_{word}: u32")));
        }
        members.extend(step.passes_fate().then(|| "fate: u32".to_owned()));
        members.extend(step.turn_members());
        members.extend(step.taken.iter().map(|it| format!("cell_{it}: u32, demand_{it}: f32")));
        members.extend(self.staged_members());
        if !members.is_empty() {
            wgsl += &format!("struct Intent {{ {} }}\n", listed(members));
            wgsl += &storage("intents", "Intent", true);
        }
        wgsl
    }

    /// The statements that store the variable `senses`.
    fn sense_stores(&self) -> Vec<String> {
        Vec::from_iter(self.stored_senses().iter().map(|part| {
            let words = part.leaves.iter().map(|it| it.number.bits(&format!("senses{}", it.path)));
            format!("{} = {}({});", part.place(), part.element(), listed(words))
        }))
    }

    /// Those that fill it again.
    fn sense_loads(&self) -> String {
        let mut loads = Vec::new();
        for part in self.stored_senses() {
            loads.extend(part.leaves.iter().zip(0..).map(|(leaf, word)| {
                let value = leaf.number.with_bits(&format!("{}[{word}]", part.place()));
                format!("senses{} = {value};", leaf.path)
            }));
        }
        lines(loads)
    }

    fn link_senses(&self) -> Result<String> {
        let loads = if self.plan.step.meets { self.sense_loads() } else { String::new() };
        let (imports, stores) = (self.passing(true), lines(self.sense_stores()));
        filled("link_senses", &[("imports", &imports), ("loads", &loads), ("stores", &stores)])
    }

    fn search(&self) -> Result<String> {
        let Step { acts_at_once, claims, is_meet_plain, .. } = self.plan.step;
        let mut finish = self.sense_stores();
        finish.extend(claims.then(|| "lodge_claim(slot);".to_owned()));
        finish.extend(acts_at_once.then(|| "act_on(slot, me, senses);".to_owned()));
        let passing = if acts_at_once { String::new() } else { self.passing(true) };
        let imports = passing + &imports(&[(claims, "world_file/claiming")]);
        filled(
            "search",
            &[("imports", &imports), ("plain", &is_meet_plain), ("finish", &lines(finish))],
        )
    }

    fn rule_imports(&self, site: Site) -> String {
        let Plan { state, step, .. } = self.plan;
        self.passing(false)
            + &imports(&[
                (!state.stocks.is_empty(), "world_file/changes"),
                (step.claims, "world_file/contests"),
                (step.fate_site() == Some(site), "engine/fates"),
            ])
    }

    fn acting(&self) -> Result<String> {
        let (step, mut statements) = (&self.plan.step, Vec::new());
        if step.has_fate_in_act || step.passes_fate() {
            statements.push(if step.passes_fate() { PASS_FATE } else { SET_FATE }.to_owned());
        }
        statements.extend(step.turn_stores(Site::Act));
        for stock in &step.taken {
            let wish = format!("wishes[{stock}]");
            statements.push(format!("intents[slot].cell_{stock} = {wish}.cell;"));
            let demand = format!("demand_stock({wish}.cell, {stock}u, {wish}.amount)");
            statements.push(format!("intents[slot].demand_{stock} = {demand};"));
        }
        if step.claims {
            let copies =
                self.plan.moving(step.party_fields).zip(0..).map(|((_, leaf, _), word)| {
                    let bits = leaf.number.bits(&format!("me{}", leaf.path));
                    format!("intents[slot].word_{word} = {bits};")
                });
            let copies = lines(copies) + &self.staging();
            statements.push(format!("if takes_part(slot) {{ {copies} }}"));
        }
        let imports = self.rule_imports(Site::Act);
        Ok(filled("acting", &[("imports", &imports), ("statements", &lines(statements))])?
            + &filled("stored_senses", &[("loads", &self.sense_loads())])?)
    }

    fn settling(&self) -> Result<String> {
        let (Plan { state, step, .. }, mut imports) = (self.plan, self.rule_imports(Site::Settle));
        let mut outcome = Vec::from_iter(
            step.has_fate_in_act.then(|| "own_fate = intents[slot].fate;".to_owned()),
        );
        outcome.extend(step.turn_loads().chain(self.receipts()));
        for &stock in &step.taken {
            let (name, demand) =
                (&state.stocks[stock].name, format!("intents[slot].demand_{stock}"));
            let share = format!("take_stock(intents[slot].cell_{stock}, {stock}u, {demand})");
            outcome.push(format!("if {demand} > 0.0 {{ outcome.taken.{name} = {share}; }}"));
        }
        if step.claims {
            let loads = self.plan.moving(step.party_fields).zip(0..).map(|((_, leaf, _), word)| {
                let value = leaf.number.with_bits(&format!("intents[slot].word_{word}"));
                format!("agent{} = {value};", leaf.path)
            });
            imports += &filled(
                "parties",
                &[("loads", &(lines(loads) + &self.party_loads() + &self.naming(NAME_IN_SLOT)))],
            )?;
            outcome.push("add_parties(slot, &outcome);".to_owned());
        }
        let fate = match step.fate_site() {
            Some(_) => Some(SET_FATE),
            None => step.passes_fate().then_some(PASS_FATE),
        };
        let after = lines(fate.map(String::from).into_iter().chain(step.turn_stores(Site::Settle)));
        filled(
            "settling",
            &[("imports", &imports), ("outcome", &lines(outcome)), ("after", &after)],
        )
    }

    fn neurons(&self) -> Result<String> {
        let Some(network) = &self.plan.network else { return Ok(String::new()) };
        let neurons = (network.layers.iter()).flat_map(|layer| {
            (0..layer.size).map(|index| format!("layers.{}[{index}]", layer.name))
        });
        let stores =
            neurons.enumerate().map(|(place, neuron)| format!("neurons[{place}] = {neuron};"));
        let call = self.call(&network.name, &["me", "senses"]).unwrap_or_default();
        filled("neurons", &[("call", &call), ("stores", &lines(stores))])
    }

    fn picture(&self) -> Result<String> {
        let Plan { default_look, state, .. } = self.plan;
        let species = if default_look.has_species { "me.species" } else { "0u" };
        let look = match &default_look.direction {
            Some(field) => format!("helper_arrow(me.{field}, helper_palette({species}))"),
            None => format!("helper_disc(helper_palette({species}))"),
        };
        // Each lattice glows in a colour of its own, and more dimly under agents. A lone number gets
        // the ramp, which tells more levels apart.
        let strength = if self.plan.parsed.has_agents { 0.2 } else { 0.8 };
        let glows = state.stocks.iter().zip([3, 1, 2, 4, 5, 6, 7, 0]).map(|(stock, colour)| {
            let value = format!("helper_sample(position).{}", stock.name);
            let amount = format!("max(f32({value}), 0.0)");
            let is_plain_amount = self.plan.parsed.has_agents && stock.number() == Number::Float;
            let share = match stock.range.filter(|_| !is_plain_amount) {
                _ if !stock.choices.is_empty() => {
                    return format!(" + {strength} * species_colour({value}) * f32({value} > 0u)");
                }
                _ if stock.number() == Number::Bool => amount,
                Some([low, high]) if low < high => {
                    format!("(f32({value}) - f32({low:e})) / {:e}", high - low)
                }
                _ => format!("{amount} / ({amount} + 1.0)"),
            };
            match (self.plan.parsed.has_agents, state.stocks.len(), stock.number()) {
                (false, 1, Number::Float | Number::Unsigned | Number::Signed) => {
                    format!(" + helper_ramp({share}) * {share}")
                }
                _ => format!(" + {strength} * species_colour({colour}u) * {share}"),
            }
        });
        let ground = format!("vec3f(0.0026, 0.0042, 0.0085){}", glows.collect::<String>());
        filled(
            "picture",
            &[
                ("discs", &self.shader.calls("disc")),
                ("smooth", &self.plan.is_smooth()),
                ("cubes", &self.shader.calls("cube")),
                ("shapes", &self.shader.calls("shaped")),
                ("look", &self.call("look", &["me"]).unwrap_or(look)),
                ("ground", &self.call("ground", &["position"]).unwrap_or(ground)),
            ],
        )
    }
}
