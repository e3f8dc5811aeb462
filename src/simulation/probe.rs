//! Asks the GPU about single agents, and takes the answers when they come.

use bytemuck::pod_read_unaligned;
use glam::{UVec2, Vec2};

use super::{Census, Simulation};
use crate::engine::ancestry::{Ancestry, Family, Pedigree};
use crate::engine::{Population, ScalarKind};
use crate::error::Result;
use crate::gpu::{Buffer, Dispatch, Memory, Staging};
use crate::render::Colouring;
use crate::scenario::Fields;
use crate::worlds::Interaction;
use crate::worlds::link_list::LinkList;
use crate::worlds::probe::{
    CHILDREN, Children, DEATHS, Deaths, MAX_KILLS, NEURONS, Query, SEARCH, SIGHTINGS, Sighting,
};

/// An agent as it was a frame or two ago.
#[derive(Clone, Debug)]
pub struct Creature {
    pub sighting: Sighting,
    /// Its element of each column.
    pub elements: Vec<Vec<u32>>,
}

impl Creature {
    pub fn bits(&self, agents: &Population, field: &str) -> Option<u64> {
        agents.scalar(field).map(|(column, scalar)| scalar.get(&self.elements[column]))
    }

    /// All that a copy of it needs.
    pub fn fields(&self, agents: &Population) -> Fields {
        let own =
            agents.scalars().filter(|(_, s)| !s.is_derived && !matches!(s.kind, ScalarKind::Id));
        own.map(|(column, s)| (s.name.clone(), s.text(&self.elements[column]))).collect()
    }
}

pub struct Selection {
    pub id: u64,
    /// As it was last seen.
    pub creature: Creature,
    pub is_dead: bool,
    pub cause_of_death: Option<String>,
    pub killer: Option<u64>,
    /// Where there is a tree.
    pub pedigree: Option<Pedigree>,
    /// How many of its children are alive, and the ids of some.
    pub children: (u32, Vec<u64>),
    /// Where it has a network, the values of its neurons.
    pub neurons: Vec<f32>,
    /// In a world with links.
    pub links: Option<LinkList>,
}

impl Selection {
    pub fn family_in<'a>(&self, census: &'a Census) -> Option<&'a Family> {
        let label = self.pedigree.as_ref().filter(|_| !self.is_dead)?.label;
        census.families.iter().find(|family| family.label == label)
    }
}

/// What a frame wants to know.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Question {
    /// In pixels of the picture, with the distance that still counts as a hit.
    pub pointer: Option<(Vec2, f32)>,
    pub colour_field: Option<String>,
    pub listens: bool,
}

#[derive(Clone, Debug, Default, PartialEq)]
struct Asked {
    question: Question,
    selected: Option<u64>,
    is_click: bool,
}

pub struct Probe {
    pub pointed_at: Option<Creature>,
    pub selection: Option<Selection>,
    /// The colour field, with its least and greatest value.
    pub range: Option<(String, [f32; 2])>,
    /// The kills since they were last taken, as shares of the largest prey's size.
    pub kills: Vec<f32>,
    /// Who was to be selected, and turned out not to be alive.
    pub missed: Option<u64>,
    /// Who is to be selected.
    wanted: Option<u64>,
    /// A click that waits to be told what it hit.
    click: Option<(Vec2, f32)>,
    last: Asked,
    answered: Question,
    in_flight: Option<Asked>,
    /// Whether the world or the question has changed since the last readback began.
    is_stale: bool,
    interaction: Box<Interaction>,
    ancestry: Option<Ancestry>,
    causes: Vec<String>,
    memory: Memory,
    /// Built for a colour field when it is first needed.
    pick: Option<(Option<String>, Vec<Dispatch>)>,
    staging: Staging,
}

fn sources(interaction: &Interaction, ancestry: Option<&Ancestry>) -> Vec<Buffer> {
    let always = [&**SEARCH, &SIGHTINGS, &CHILDREN, &interaction.fields()].map(Clone::clone);
    let pedigree = ancestry.map(|ancestry| (*ancestry.pedigree_words()).clone());
    let neurons = interaction.network.as_ref().map(|_| (**NEURONS).clone());
    let links = interaction.links.as_ref().map(|links| (*links.words).clone());
    always
        .into_iter()
        .chain(neurons)
        .chain(links)
        .chain(pedigree)
        .chain([(**DEATHS).clone()])
        .collect()
}

impl Probe {
    pub fn new(simulation: &Simulation) -> Result<Self> {
        let interaction = &simulation.blueprint.interaction;
        let bytes =
            sources(interaction, simulation.ancestry()).iter().map(|source| source.bytes()).sum();
        Ok(Self {
            pointed_at: None,
            selection: None,
            range: None,
            kills: Vec::new(),
            missed: None,
            wanted: None,
            click: None,
            last: Asked::default(),
            answered: Question::default(),
            in_flight: None,
            is_stale: false,
            interaction: interaction.clone(),
            ancestry: simulation.ancestry().cloned(),
            causes: simulation.blueprint.causes.clone(),
            memory: simulation.memory.clone(),
            pick: None,
            staging: Staging::new(simulation.gpu(), bytes)?,
        })
    }

    /// Goes on with new handles on the same buffers.
    pub fn adopt(&mut self, simulation: &Simulation) {
        (self.interaction, self.memory) =
            (simulation.blueprint.interaction.clone(), simulation.memory.clone());
        self.ancestry = simulation.ancestry().cloned();
    }

    /// Goes on with the selection of a probe of other buffers.
    pub fn take_over(&mut self, old: Self, has_same_rules: bool) {
        // Under new rules the agent may have other fields, so it is looked for anew.
        let anew = old.living_selection().filter(|_| !has_same_rules);
        (self.wanted, self.click) = (old.wanted.or(anew), old.click);
        self.selection = old.selection.filter(|_| has_same_rules);
    }

    pub fn is_waiting(&self) -> bool {
        self.in_flight.is_some()
    }

    /// Selects this agent, once it has been found.
    pub fn look_for(&mut self, id: u64) {
        (self.wanted, self.is_stale) = (Some(id), true);
    }

    pub fn is_looking(&self) -> bool {
        self.wanted.is_some()
    }

    /// After a rewind, the selected agent may be alive again.
    pub fn revive(&mut self) {
        self.selection.iter_mut().for_each(|selection| selection.is_dead = false);
    }

    /// Selects the agent that the ring shows, or else whichever turns out to be at `pointer`.
    pub fn click(&mut self, pointer: (Vec2, f32)) {
        let is_current = self.answered.pointer.is_some_and(|(at, s)| at.distance(pointer.0) < s);
        match self.pointed_at.clone().filter(|_| is_current) {
            Some(creature) => self.select(Some(creature)),
            None => self.click = Some(pointer),
        }
    }

    fn select(&mut self, creature: Option<Creature>) {
        self.selection = creature.and_then(|creature| {
            let id = creature.bits(self.interaction.agents(), "id")?;
            Some(Selection {
                id,
                creature,
                is_dead: false,
                cause_of_death: None,
                killer: None,
                pedigree: None,
                children: (0, Vec::new()),
                neurons: Vec::new(),
                links: None,
            })
        });
    }

    fn living_selection(&self) -> Option<u64> {
        self.selection.as_ref().filter(|selection| !selection.is_dead).map(|s| s.id)
    }

    /// Submits the search, if the picture or the question has changed. The camera's uniform must
    /// be that of this frame.
    pub fn ask(
        &mut self,
        simulation: &mut Simulation,
        mut question: Question,
        has_changed: bool,
    ) -> Result<()> {
        question.pointer = self.click.or(question.pointer);
        let selected = self.wanted.or(self.living_selection());
        let asked = Asked { question, selected, is_click: self.click.is_some() };
        let is_new = std::mem::replace(&mut self.last, asked.clone()) != asked;
        let question = &asked.question;
        let searches =
            is_new || asked != Asked { question: question.only_listening(), ..Asked::default() };
        self.is_stale |= is_new || (has_changed && asked != Asked::default());
        if !self.is_stale {
            return Ok(());
        }
        simulation.probe_deaths(selected.is_some() || question.listens)?;

        let (pointer, slack) = question.pointer.unwrap_or((Vec2::ZERO, -1.0));
        let id = selected.unwrap_or(u64::MAX);
        let selected = UVec2::new(id as u32, (id >> 32) as u32);
        self.memory.update(&Query { pointer, selected, slack }.uniform())?;
        let mut encoder = self.memory.gpu().encoder();
        if searches {
            let field = question.colour_field.clone();
            let pick = match self.pick.take() {
                Some((built_for, pick)) if built_for == field => pick,
                _ => {
                    let mut kernels = self
                        .interaction
                        .pick(&Colouring { field: field.clone(), ..Colouring::default() });
                    kernels.extend(self.ancestry.iter().map(|tree| tree.pedigree(&SIGHTINGS)));
                    Dispatch::all(&self.memory, &kernels)?
                }
            };
            self.memory.clear(&mut encoder, &SEARCH)?;
            self.memory.clear(&mut encoder, &CHILDREN)?;
            Dispatch::record_all("pick", &pick, &[], &mut encoder);
            self.pick = Some((field, pick));
        }
        if self.in_flight.is_some() {
            // The markers still need the sightings.
            self.memory.gpu().queue.submit([encoder.finish()]);
            return Ok(());
        }
        for source in sources(&self.interaction, self.ancestry.as_ref()) {
            self.staging.copy(&mut encoder, self.memory.get(&source)?, 0, source.bytes());
        }
        let kills = std::mem::offset_of!(Deaths, kills) as u64;
        encoder.clear_buffer(self.memory.get(&DEATHS)?, kills, Some(4));
        self.staging.submit(encoder);
        (self.in_flight, self.is_stale, self.click) = (Some(asked), false, None);
        Ok(())
    }

    /// Takes in an answer, and returns whether there was one.
    pub fn poll(&mut self) -> Result<bool> {
        if !self.is_waiting() {
            return Ok(false);
        }
        let Some(bytes) = self.staging.try_take(<[u8]>::to_vec)? else { return Ok(false) };
        let Some(asked) = self.in_flight.take() else { return Ok(false) };
        let (search, rest) = bytes.split_at(16);
        let (sightings, rest) = rest.split_at(2 * size_of::<Sighting>());
        let (children, rest) = rest.split_at(CHILDREN.bytes() as usize);
        let (fields, rest) = rest.split_at(self.interaction.fields().bytes() as usize);
        let neuron_bytes = self.interaction.network.as_ref().map_or(0, |_| NEURONS.bytes());
        let (neurons, rest) = rest.split_at(neuron_bytes as usize);
        let link_bytes = self.interaction.links.as_ref().map_or(0, |links| links.words.bytes());
        let (links, rest) = rest.split_at(link_bytes as usize);
        let pedigree_bytes = self.ancestry.as_ref().map_or(0, |tree| tree.pedigree_words().bytes());
        let (pedigree, deaths) = rest.split_at(pedigree_bytes as usize);

        let sightings: [Sighting; 2] = pod_read_unaligned(sightings);
        let [pointed_at, selected] = [0, 1].map(|which| {
            let mut words = fields
                .chunks(4)
                .map(pod_read_unaligned)
                .skip(which * self.interaction.agent_words() as usize);
            let columns = self.interaction.agents().columns.iter();
            let elements = columns
                .map(|column| words.by_ref().take(column.words as usize).collect())
                .collect();
            let sighting = sightings[which];
            (sighting.is_found == 1).then_some(Creature { sighting, elements })
        });
        let deaths = deaths.get(..size_of::<Deaths>()).map(pod_read_unaligned::<Deaths>);
        if let Some(id) = self.wanted.take_if(|id| Some(*id) == asked.selected) {
            match &selected {
                Some(creature) => self.select(Some(creature.clone())),
                None => self.missed = Some(id),
            }
        }
        if let Some(selection) = self.selection.as_mut().filter(|s| Some(s.id) == asked.selected) {
            selection.is_dead = selected.is_none();
            if let Some(creature) = selected {
                selection.creature = creature;
                selection.neurons = bytemuck::pod_collect_to_vec(neurons);
                selection.links = self.interaction.links.as_ref().map(|it| it.read(links));
                selection.pedigree =
                    self.ancestry.as_ref().map(|tree| tree.read_pedigree(pedigree));
                selection.children =
                    pod_read_unaligned::<Children>(&children[..size_of::<Children>()]).listed();
            }
            let death = deaths.filter(|death| death.id == selection.id && selection.is_dead);
            let cause = death.and_then(|death| death.cause.checked_sub(1));
            selection.cause_of_death = cause.and_then(|c| self.causes.get(c as usize).cloned());
            selection.killer = death.map(|death| death.killer).filter(|id| *id != u64::MAX);
        }
        if let Some((deaths, (_, largest))) = deaths.zip(self.interaction.kills) {
            let radii = &deaths.radii[..MAX_KILLS.min(deaths.kills as usize)];
            self.kills = radii.iter().map(|radius| radius / largest).collect();
        }
        let range = crate::worlds::probe::range_in(pod_read_unaligned(search));
        self.range = asked.question.colour_field.clone().map(|field| (field, range));
        if asked.is_click {
            self.select(pointed_at.clone());
        }
        (self.pointed_at, self.answered) = (pointed_at, asked.question);
        Ok(true)
    }
}

impl Question {
    fn only_listening(&self) -> Self {
        Self { listens: self.listens, ..Self::default() }
    }
}
