//! Where the time goes, and how evenly the grid is filled.

use egui::{Color32, Ui};
use egui_plot::Line;

use super::style;
use crate::app::command::{Command, Commands};
use crate::app::frames::{FRAME_STAGES, Frame, FrameLog};
use crate::gpu::Gpu;
use crate::simulation::grid_map::GridMap;
use crate::simulation::{Census, StepParts};
use crate::units::{byte_size, grouped};

/// The frames that the stages' times are averaged over.
const AVERAGED_FRAMES: usize = 60;

type Measure = fn(&Frame) -> f64;

pub struct View<'a> {
    pub gpu: &'a Gpu,
    pub bytes: u64,
    /// How many there are, and their bytes.
    pub keyframes: (usize, u64),
    pub census: &'a Census,
    pub frames: &'a FrameLog,
    pub parts: &'a StepParts,
    pub occupancy: Option<&'a GridMap>,
}

/// `texture` holds the map of the grid from frame to frame.
pub fn show(
    ui: &mut Ui,
    view: &View<'_>,
    texture: &mut Option<egui::TextureHandle>,
    out: &mut Commands,
) {
    ui.weak(view.gpu.adapter().to_string());
    let (used, room) = (view.bytes, view.gpu.room.total);
    ui.label(format!("{} of GPU memory, out of {}", byte_size(used), byte_size(room)));
    let (keyframes, bytes) = view.keyframes;
    ui.label(format!("{} more for rewinding, in {keyframes} keyframes", byte_size(bytes)));
    let census = view.census;
    let warnings = [
        (census.sampled_agents, "searches were over the neighbour budget, and took a sample"),
        (census.refused_births, "births were refused at the world's capacity"),
    ];
    for (count, text) in warnings.into_iter().filter(|(count, _)| *count > 0) {
        ui.colored_label(ui.visuals().warn_fg_color, format!("{} {text}", grouped(count)));
    }
    let text = if view.frames.is_capturing() { "Stop capturing" } else { "Capture timings" };
    out.on(ui.button(text).on_hover_text("Writes a CSV row for every frame"), || {
        Command::ToggleTimings
    });
    frame_times(ui, view.frames);
    stage_times(ui, view);
    view.occupancy
        .filter(|map| !map.counts.is_empty())
        .into_iter()
        .for_each(|map| occupancy(ui, map, texture));
}

fn frame_times(ui: &mut Ui, frames: &FrameLog) {
    style::heading(ui, "Frame time in ms");
    let on_gpu = |frame: &Frame| frame.stages.iter().map(|(_, ms)| ms).sum();
    let curves: [(_, _, Measure); 3] = [
        ("between frames", style::TEXT, |frame| frame.interval_ms),
        ("on the GPU", style::ACCENT, on_gpu),
        ("on the CPU", Color32::from_rgb(230, 159, 0), |frame| frame.cpu_ms),
    ];
    style::key(ui, curves.map(|(name, colour, _)| (colour, name.to_owned())));
    let plot = style::plot("frames", 90.0).include_y(0.0).show_axes([false, true]);
    plot.show_grid([false, true]).show(ui, |plot| {
        for (name, colour, ms) in curves {
            let frames = frames.recent.iter().filter(|frame| frame.is_running).enumerate();
            let points: Vec<_> = frames.map(|(index, f)| [index as f64, ms(f)]).collect();
            plot.line(Line::new(name, points).color(colour));
        }
    });
}

fn stage_times(ui: &mut Ui, view: &View<'_>) {
    let running = view.frames.recent.iter().rev().filter(|frame| frame.is_running);
    let frames: Vec<_> = running.take(AVERAGED_FRAMES).collect();
    let steps: u32 = frames.iter().map(|frame| frame.timed_steps).sum();
    let mean = |count: usize, ms: &dyn Fn(&Frame) -> f64| {
        frames.iter().map(|frame| ms(frame)).sum::<f64>() / count.max(1) as f64
    };
    let by_stage = |stages: &[&'static str], count| -> Vec<_> {
        stages.iter().map(|stage| (*stage, mean(count, &|frame| frame.stage_ms(stage)))).collect()
    };
    let parts = view.parts;
    time_bars(ui, "GPU ms per step", &by_stage(&parts.stages, steps as usize));
    time_bars(ui, "GPU ms per frame", &by_stage(&FRAME_STAGES, frames.len()));
    ui.collapsing("Kernels and passes", |ui| {
        let kernel = |(index, (_, name)): (usize, &(usize, String))| {
            (name.clone(), mean(steps as usize, &|f| f.kernels.get(index).copied().unwrap_or(0.0)))
        };
        let kernels: Vec<_> =
            parts.kernels.iter().enumerate().map(kernel).filter(|k| k.1 > 0.0).collect();
        time_bars(ui, "Kernels, GPU ms per step", &kernels);
        time_bars(
            ui,
            "Passes, GPU ms in the last frame",
            frames.first().map_or(&[], |f| &f.passes),
        );
    });
}

fn occupancy(ui: &mut Ui, map: &GridMap, texture: &mut Option<egui::TextureHandle>) {
    style::heading(ui, "Agents per grid cell");
    let fullest = map.counts.iter().copied().max().unwrap_or(0);
    let shade = |count: &u32| match count {
        0 => Color32::BLACK,
        _ => style::ramp((count - 1) as f32 / (fullest - 1).max(1) as f32),
    };
    let size = [map.size.x as usize, map.size.y as usize];
    let image = egui::ColorImage::new(size, map.counts.iter().map(shade).collect());
    let options = egui::TextureOptions::NEAREST;
    let blank = || ui.ctx().load_texture("occupancy", image.clone(), options);
    let texture = texture.get_or_insert_with(blank);
    texture.set(image, options);
    let shape = egui::vec2(map.extent.x, map.extent.y);
    let fitted = shape * (egui::vec2(ui.available_width(), 190.0) / shape).min_elem();
    ui.image((texture.id(), fitted)).on_hover_text("The fullest cell at each place");
    ui.horizontal(|ui| style::ramp_key(ui, "1", &grouped(fullest)));
}

fn time_bars(ui: &mut Ui, heading: &str, times: &[(impl AsRef<str>, f64)]) {
    let sum: f64 = times.iter().map(|(_, ms)| ms).sum();
    if sum == 0.0 {
        style::heading(ui, heading);
        ui.weak("There are no GPU timestamps to show.");
        return;
    }
    style::heading(ui, &format!("{heading}: {sum:.3}"));
    let longest = times.iter().map(|(name, _)| name.as_ref().len()).max().unwrap_or(0);
    let grid = egui::Grid::new(heading).min_col_width(40.0).min_row_height(14.0);
    grid.spacing([6.0, 1.0]).show(ui, |ui| {
        for (name, ms) in times {
            ui.label(name.as_ref());
            style::gauge(
                ui,
                (ms / sum) as f32,
                if longest > 12 { 50.0 } else { 140.0 },
                style::ACCENT,
            );
            ui.label(format!("{ms:.3}"));
            ui.end_row();
        }
    });
}
