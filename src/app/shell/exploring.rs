//! Opens Explore from the running world, and carries out what its panel asks for.

use glam::UVec2;

use super::keeping::picture_for;
use super::request::Request;
use super::state::Shell;
use crate::app::command::{Action, Command, Exploring};
use crate::app::explore::tile::Drawing;
use crate::app::explore::{Explore, TILES};
use crate::app::files::FileOutcome;
use crate::app::library;
use crate::app::panels::explore::View;
use crate::app::saving::unused_name;
use crate::error::Result;
use crate::job::Job;
use crate::render::{Camera, Colouring, Look, Passes, Viewpoint};
use crate::scenario::{Events, Scenario};
use crate::simulation::Source;

/// A world with more agents or cells is shrunk, so that the nine cost about what it does.
const FEW: u64 = 20_000;

impl Shell {
    /// What a restart would begin with, at a size that suits the wall.
    fn explored_scenario(&self) -> Scenario {
        let mut scenario = self.next_scenario().as_running().unrun();
        (scenario.events, scenario.scale.start_rows) = (Events::default(), None);
        scenario.seed = scenario.seed.or(self.scenario().seed);
        if let Some(own) = scenario.scale.population.filter(|own| *own > FEW) {
            let base = scenario.base_population().unwrap_or(own);
            scenario.scale.population = Some((own / TILES as u64).max(base.max(FEW)).min(own));
        }
        scenario
    }

    pub(super) fn open_explore(&mut self) {
        let scenario = self.explored_scenario();
        let framing = match scenario.blueprint() {
            Ok(blueprint) => blueprint.view.framing,
            Err(error) => return self.notices.error(error),
        };
        self.end_comparison();
        let look = Look { colouring: Colouring::default(), ..self.presentation.look.clone() };
        // The size is a guess until the wall has been laid out.
        let size = (self.panels.picture.1 / 3).max(UVec2::ONE);
        let camera = Camera::new(framing);
        self.explore.open(scenario, Drawing { camera, look, size, format: self.format });
        self.explore.is_unframed = true;
    }

    /// Takes the command if it means something on the wall. Any other is for the window's own run.
    pub(super) fn apply_to_wall(&mut self, command: Command) -> Option<Command> {
        let explore = &mut self.explore;
        let Some(Drawing { camera, look, .. }) = &mut explore.drawing else { return Some(command) };
        let pace = &mut explore.pace;
        match command {
            Command::Explore(wish) => self.fulfil(wish),
            Command::Move(moved) | Command::Turn(moved) => *camera = moved,
            Command::Speed(speed) => pace.speed = speed,
            Command::Act(action) => match action {
                Action::Pause => pace.set_paused(!pace.paused),
                Action::Slower => pace.slow_down(),
                Action::Faster => pace.speed_up(),
                Action::Trails => look.trails ^= true,
                Action::Glow => look.glow ^= true,
                Action::WholeWorld => *camera = camera.overview(),
                Action::Restart => explore.restart(),
                Action::Undo => explore.go_back(),
                Action::NewSeed => {
                    let parent = explore.trail().last().map(|last| last.parent.clone());
                    parent.into_iter().for_each(|parent| explore.descend(parent));
                }
                Action::Back if self.panels.dialogs.shows_help => return Some(command),
                Action::Back | Action::Explore => explore.close(),
                Action::Help | Action::Fullscreen | Action::Quit | Action::Open => {
                    return Some(command);
                }
                _ => {}
            },
            command => return Some(command),
        }
        None
    }

    fn fulfil(&mut self, wish: Exploring) {
        let explore = &mut self.explore;
        let chosen = |index: usize| explore.tiles.get(index).map(|tile| tile.scenario.clone());
        match wish {
            Exploring::Choose(index) => {
                chosen(index).into_iter().for_each(|it| explore.descend(it))
            }
            Exploring::Back => explore.go_back(),
            Exploring::Stray(stray) => explore.adjust(|generation| generation.stray = stray),
            Exploring::Vary(key, true) => explore.adjust(|it| it.keys.extend([key])),
            Exploring::Vary(key, false) => explore.adjust(|it| it.keys.retain(|own| *own != key)),
            Exploring::Star(index) => self.star(index),
            Exploring::Open(index) => {
                let Some(scenario) = chosen(index) else { return };
                // It goes on from the picture that was chosen.
                self.requests.push(Request::Start(Source::Fresh(scenario).into()));
                self.requests.push(Request::RunTo(explore.tiles[index].step()));
                self.pace.set_paused(explore.pace.paused);
                explore.close();
            }
        }
    }

    /// Keeps a variation as a scenario that leads to the picture on the wall.
    fn star(&mut self, index: usize) {
        let Some((tile, drawing)) =
            self.explore.tiles.get(index).zip(self.explore.drawing.as_ref())
        else {
            return;
        };
        let scenario = Scenario {
            description: format!("{}, a variation of {}", tile.name, tile.scenario.preset),
            run_steps: Some(tile.step()),
            view: Viewpoint::of(&drawing.camera, drawing.size.as_vec2(), &drawing.look, None),
            ..tile.scenario.clone()
        };
        let stem = format!("{}-{}", scenario.world(), tile.name.to_lowercase());
        let path = unused_name(&self.files.folder, &stem, "toml");
        let record = library::note(&mut self.store, &path, &scenario.description);
        let picture = tile.renderer().and_then(|it| picture_for(record, it, drawing.size).ok());
        self.files.jobs.extend(picture.map(|job| (job, None)));
        let size = (drawing.size.as_vec2() * 1920.0 / drawing.size.max_element() as f32).round();
        let command = format!(
            "teem run {} --screenshot picture.png --size {}x{}",
            path.display(),
            size.x,
            size.y
        );
        self.explore.starred.insert(tile.name.clone(), command.clone());
        let job = Job::start(async move |_| {
            scenario.save(&path).map(|()| FileOutcome::Starred(path, command))
        });
        self.files.jobs.push((job, None));
    }

    /// Gives the pictures the size of their places. At first they show what the window did, or as
    /// much of their smaller worlds.
    pub(super) fn fit_wall(&mut self) {
        let Some(drawing) = &mut self.explore.drawing else { return };
        drawing.size = self.panels.wall.places[0].1;
        if std::mem::take(&mut self.explore.is_unframed) {
            let (viewport, own) = (drawing.size.as_vec2(), self.session.camera);
            let picture = self.panels.picture.1.as_vec2();
            drawing.camera.turn_to(own.angles());
            drawing.camera.fill(viewport);
            drawing.camera.approach(own.pixel_size(picture) * picture.y, viewport);
        }
    }

    /// In a submit of its own, since a frame's timer has no room for so many passes.
    pub(super) fn draw_wall(&mut self, target: &wgpu::Texture) -> Result<()> {
        let Some(drawing) = &self.explore.drawing else { return Ok(()) };
        let (mut passes, view) =
            (Passes::new(&self.gpu, None), target.create_view(&Default::default()));
        drop(passes.render("render/wall", &view, None, Some(wgpu::Color::BLACK)));
        for (tile, place) in self.explore.tiles.iter_mut().zip(self.panels.wall.places) {
            tile.draw(&mut passes, drawing)?;
            tile.show(&mut passes, target, place)?;
        }
        self.gpu.queue.submit([passes.encoder.finish()]);
        Ok(())
    }
}

pub fn wall_view(explore: &Explore) -> Option<View<'_>> {
    let (generation, before) = explore.trail().split_last()?;
    Some(View {
        generation,
        depth: before.len(),
        tiles: &explore.tiles,
        starred: &explore.starred,
        camera: explore.drawing.as_ref()?.camera,
        pace: explore.pace,
        step: explore.goal,
    })
}
