//! What outlasts the window: its preferences, the recent files and the shelf.

use std::path::Path;

use glam::UVec2;

use super::request::Request;
use super::state::Shell;
use crate::app::autosave::RunId;
use crate::app::editor::Document;
use crate::app::files::FileOutcome;
use crate::app::library::{self, Choice};
use crate::app::panels::text::{time_at, title};
use crate::app::panels::{Tab, scene};
use crate::app::saving::{Contents, Purpose, unused_name};
use crate::app::shelf::{Order, Shelf, Specimen};
use crate::app::store::{self, Store};
use crate::app::{creature_file, pictures, preferences};
use crate::error::{Error, Result};
use crate::gpu::shader_file;
use crate::job::Job;
use crate::render::{Renderer, Viewpoint};
use crate::scenario::{Change, Fields, Scenario};
use crate::simulation::{Agents, Viewfinder};

/// A recent file's picture is taken again after so many steps, when there is more to see.
const STEPS_TO_PICTURE: u64 = 300;
const PORTRAIT_PIXELS: UVec2 = UVec2::splat(168);
/// The height of a creature's picture, in its radii.
const PORTRAIT_RADII: f32 = 7.0;

/// A picture of the world that a record in the store is waiting for.
pub struct WantedPicture {
    record: String,
    run: RunId,
    step: u64,
}

/// Gives a record of the store the picture of `size` that `renderer` last drew.
pub fn picture_for(record: String, renderer: &Renderer, size: UVec2) -> Result<Job<FileOutcome>> {
    let readback = renderer.readback(size)?;
    readback.copy(renderer)?;
    Ok(Job::start(async move |_| {
        let png = pictures::encode(&readback.read().await?, pictures::CARD_PIXELS)?;
        Ok(FileOutcome::Picture(record, png))
    }))
}

impl Shell {
    pub(super) fn open_store(&mut self, store: Store) {
        self.panels.adopt(store.record(preferences::NAME).unwrap_or_default());
        (self.shelf, self.store) = (Shelf::open(&store), store);
    }

    /// Not during a drag, which would write them in every frame.
    pub(super) fn keep_preferences(&mut self, context: &egui::Context) {
        if !context.input(|input| input.pointer.any_down()) {
            self.store.put_record(preferences::NAME, self.panels.preferences());
        }
    }

    /// That of the interface, as the user has set it.
    pub fn zoom(&mut self) -> &mut f32 {
        &mut self.panels.preferences.zoom
    }

    /// Opens what a card of the browser shows, and with `edits` the editor beside it.
    pub(super) fn choose(&mut self, choice: Choice, edits: bool) {
        if edits || matches!(choice, Choice::Draft(_)) {
            (self.panels.tab, self.panels.are_hidden) = (Some(Tab::Editor), false);
            self.panels.shows_welcome = false;
        }
        let draft = if let Choice::Draft(key) = &choice { self.store.record(key) } else { None };
        if let (Choice::File(path), _) | (_, Some(Document { file: Some(path), .. })) =
            (&choice, &draft)
            && (draft.is_none() || crate::files::exists(path))
        {
            return self.open(path.clone(), false);
        }
        // A draft whose file has gone lives on without one.
        if let Some((Choice::Draft(key), lost)) = Some(&choice).zip(draft.clone()) {
            let kept = Document { file: None, ..lost }.apart_from_others(&self.store);
            self.store.remove_record(key);
            self.store.put_record(&kept.key(), &kept);
        }
        let job = Job::start(async move |_| {
            Ok(FileOutcome::Chosen(Box::new(match (choice, draft) {
                (Choice::Preset(name), _) => Scenario::preset(name)?,
                (_, Some(Document { name, base, .. })) => Scenario::from_world_text(&name, &base)?,
                _ => Scenario::from_world_text("mine.wgsl", shader_file("world_file/starter")?.1)?,
            })))
        });
        self.files.jobs.push((job, Some("Reading the world".to_owned())));
    }

    /// Lists a file that holds the running world among the recent ones, with a picture.
    pub(super) fn note_recent(&mut self, path: &Path, description: &str) {
        let record = library::note(&mut self.store, path, description);
        let (run, now) = (self.files.autosave.run, self.session.step);
        let later = (now < STEPS_TO_PICTURE).then_some(STEPS_TO_PICTURE);
        let wanted = |step| WantedPicture { record: record.clone(), run, step };
        self.wanted_pictures.extend([0].into_iter().chain(later).map(wanted));
    }

    /// Takes one of the pictures that are due, from the frame that was just submitted.
    pub(super) fn take_wanted_picture(&mut self) -> Result<()> {
        let (session, run) = (&self.session, self.files.autosave.run);
        self.wanted_pictures.retain(|wanted| wanted.run == run);
        let is_due = |wanted: &WantedPicture| session.drawn_step() >= Some(wanted.step);
        let Some(place) = self.wanted_pictures.iter().position(is_due) else { return Ok(()) };
        let record = self.wanted_pictures.remove(place).record;
        let job = picture_for(record, &session.renderer, self.panels.picture.1)?;
        self.files.jobs.push((job, None));
        Ok(())
    }

    pub(super) fn use_shelf(&mut self, order: Order) -> Result<()> {
        let Self { shelf, store, .. } = self;
        match &order {
            Order::Keep => return self.keep_creature(),
            Order::Rename(key, name) => shelf.rename(store, key, name.clone()),
            Order::Remove(key) => shelf.remove(store, key),
            Order::PutBack => shelf.put_back(store),
            Order::Take(key) | Order::Drop(key) => {
                let Some(table) = shelf.get(key).map(|it| it.table.clone()) else { return Ok(()) };
                let (home, drops) = (self.scenario().clone(), matches!(order, Order::Drop(_)));
                let job = Job::start(async move |_| {
                    let kept = creature_file::parse(&table, home.world(), &home.blueprint()?)?;
                    Ok(if drops {
                        FileOutcome::Dropped(kept)
                    } else {
                        FileOutcome::Creature(Ok(kept))
                    })
                });
                self.files.jobs.push((job, None));
            }
            Order::Save(key) => {
                let Some(Specimen { name, world, table, .. }) = shelf.get(key).cloned() else {
                    return Ok(());
                };
                let words = name.split(|letter: char| !letter.is_alphanumeric());
                let stem: Vec<_> =
                    ["teem", &world].into_iter().chain(words.filter(|it| !it.is_empty())).collect();
                let path = unused_name(&self.files.folder, &stem.join("-").to_lowercase(), "csv");
                self.ask(Purpose::SaveCreature, &path, Some(Contents::Creature(table)));
            }
        }
        Ok(())
    }

    pub(super) fn drop_in_the_middle(&mut self, fields: Fields) {
        let (session, viewport) = (&self.session, self.panels.picture.1.as_vec2());
        let ground = (session.agents(), session.simulation.has_ground());
        let place = scene::place_at(&session.camera, ground, viewport / 2.0, viewport);
        let gesture = self.panels.pointer.lone_gesture();
        self.requests.push(Request::Change(Change::Add([place, fields].concat()), gesture));
    }

    fn keep_creature(&mut self) -> Result<()> {
        let (session, scenario) = (&self.session, self.session.simulation.scenario());
        let Some(selection) = &session.probe.selection else { return Ok(()) };
        let (agents, creature) = (session.agents(), &selection.creature);
        let table =
            creature_file::table(&Agents::one(agents, creature.elements.clone()), scenario.world());
        let species = creature.bits(agents, "species").unwrap_or(0) as usize;
        let name = format!("{} #{}", title(session.species_name(species)), selection.id);
        let seed = scenario.seed.unwrap_or(0);
        let specimen = Specimen {
            name: name.trim().to_owned(),
            world: scenario.world().to_owned(),
            origin: format!("{} at {}, seed {seed}", scenario.preset, time_at(session.step)),
            table: table.map_err(|cause| Error::failed(cause.to_string()))?,
            kept: store::now(),
        };
        self.notices.news(format!("{} is on the shelf", specimen.name));
        let angles = self.viewpoint();
        let portrait = Viewpoint {
            follow: Some(selection.id),
            height: Some(PORTRAIT_RADII * creature.sighting.radius),
            colour: None,
            trails: None,
            ..angles
        };
        let (is_alive, key) = (!selection.is_dead, self.shelf.add(&mut self.store, specimen));
        if is_alive {
            self.requests.push(Request::Portrait(key, portrait.into()));
        }
        self.panels.tab = Some(Tab::Shelf);
        Ok(())
    }

    /// Draws a creature of the idle world for the shelf.
    pub(super) async fn take_portrait(&mut self, key: String, viewpoint: &Viewpoint) -> Result<()> {
        // It takes the camera that the window's own picture has on the GPU.
        self.session.redraw();
        let simulation = &mut self.session.simulation;
        let mut viewfinder = Viewfinder::for_stills(simulation, viewpoint, 2 * PORTRAIT_PIXELS)?;
        let image = viewfinder.take(simulation).await?;
        let job = Job::start(async move |_| {
            Ok(FileOutcome::Picture(key, pictures::encode(&image, PORTRAIT_PIXELS)?))
        });
        self.files.jobs.push((job, None));
        Ok(())
    }
}
