//! What `web/boot.js` starts: the window or the doctor, as the address's fragment asks.

mod doctor;

use std::path::Path;
use std::time::Duration;

use glam::UVec2;
use wasm_bindgen::prelude::wasm_bindgen;

use crate::app::{self, AutosaveOptions, Settings};
use crate::error::Result;
use crate::files;
use crate::gpu::{Gpu, GpuOptions};
use crate::measure::fitting::Fitting;
use crate::platform::host;
use crate::scenario::{RunLink, Scenario};
use crate::simulation::Source;
use crate::worlds::SHOWCASE;

/// Often, since a page may be closed without a moment to save.
const AUTOSAVE_EVERY: Duration = Duration::from_secs(30);

#[wasm_bindgen]
pub async fn run() {
    std::panic::set_hook(Box::new(|panic| host::show_failure(&format!("teem failed: {panic}"))));
    let options =
        GpuOptions { memory_bytes: Some(host::memory_bytes() as u64), ..Default::default() };
    let outcome = match host::fragment().as_str() {
        "#doctor" => doctor::examine(&options, false).await,
        "#doctor=full" => doctor::examine(&options, true).await,
        text if let Some(link) = text.strip_prefix("#doctor&") => {
            doctor::time(&options, link).await
        }
        "" => play(None, options).await,
        link => async { play(Some(RunLink::read(link)?), options).await }.await,
    };
    outcome.unwrap_or_else(|error| host::show_failure(&error.to_string()));
}

/// At the population that this device shows smoothly.
async fn showcase(options: &GpuOptions) -> Result<(Scenario, Fitting)> {
    host::show_progress("Measuring this device, to choose a world that fits it");
    let gpu = Gpu::open(options, &options.instance()?, None).await?;
    let (scenario, size) = (Scenario::preset(SHOWCASE)?, UVec2::from_slice(&host::canvas_pixels()));
    let fitting = Fitting::measure(&gpu, &scenario, size).await?;
    gpu.device.destroy();
    Ok((scenario.with_population(fitting.population), fitting))
}

async fn play(link: Option<RunLink>, gpu: GpuOptions) -> Result<()> {
    let opening = link.as_ref().map(|link| link.opening);
    let (scenario, fitting) = match link {
        Some(link) => (link.scenario, None),
        None => showcase(&gpu).await.map(|(scenario, fitting)| (scenario, Some(fitting)))?,
    };
    host::show_progress(&format!("Compiling the shaders of {} for this GPU", scenario.preset));
    // A figure in someone's page leaves the visitor's own things alone.
    let is_embedded = opening.is_some_and(|opening| opening.is_embedded);
    let restored = if is_embedded { None } else { Some(files::restore().await) };
    let own = matches!(restored, Some(Ok(()))).then_some(Path::new(files::OWN_FOLDER));
    let unkept = |why| format!("This browser keeps no autosaves, drafts or shelf here: {why}");
    let settings = Settings {
        source: Source::Fresh(scenario),
        opening,
        caution: restored.and_then(Result::err).map(unkept),
        fitting,
        watched: None,
        gpu,
        size: None,
        fullscreen: false,
        vsync: true,
        frames: None,
        timings: None,
        trace: None,
        autosave: AutosaveOptions {
            folder: own.map(|own| own.join("autosave")),
            every: AUTOSAVE_EVERY,
        },
        store: own.map(|own| own.join("window")),
        note: |_| {},
        interrupted: || false,
    };
    app::play(settings).await.map(drop)
}
