//! `#doctor`: the self-check, the stress tests and the benchmarks, as one report.

use std::ops::ControlFlow;

use serde_json::json;

use crate::error::Result;
use crate::gpu::{Gpu, GpuOptions};
use crate::measure::bench::{Method, Results};
use crate::measure::doctor::Diagnosis;
use crate::measure::html::Page;
use crate::measure::survey::Survey;
use crate::platform::host;
use crate::scenario::RunLink;
use crate::simulation::{Detail, Source};

pub async fn examine(options: &GpuOptions, takes_all_worlds: bool) -> Result<()> {
    host::set_title("teem doctor");
    let gpu = &Gpu::open(options, &options.instance()?, None).await?;
    let progress = &|work: &str| {
        host::show_progress(&format!("{}: {work}. Keep this tab in view.", gpu.adapter().name));
        ControlFlow::Continue(())
    };
    let checking = |check: &str| progress(&format!("checking {check}"));
    let diagnosis = Diagnosis::take(options, gpu, takes_all_worlds, checking).await?;
    let (mut results, mut parts) = (json!({ "doctor": diagnosis }), Vec::new());
    let report = &mut |name: &str, figures, page| {
        results[name] = figures;
        parts.push(page);
        Ok(())
    };
    let surveyed = Survey { gpu, takes_all_worlds, progress, report }.take().await;
    let verdict = match diagnosis.verdict().and(surveyed) {
        Ok(()) => format!("Every check passed on {}.", gpu.adapter()),
        Err(error) => format!("FAILED: {error}"),
    };
    let mut page = Page::new("teem doctor");
    page.paragraph(&verdict).listing("The adapter, its limits and each check", &diagnosis.text());
    // The benchmarks are what a visitor has come for.
    let stress_tests = parts.len().min(2);
    parts.rotate_left(stress_tests);
    parts.into_iter().fold(&mut page, Page::append);
    host::show_report(&verdict, &page.text(), &format!("{results:#}\n"));
    Ok(())
}

/// As `teem bench LINK --warmup 0` does.
pub async fn time(options: &GpuOptions, link: &str) -> Result<()> {
    host::set_title("teem doctor");
    let mut scenario = RunLink::read(&format!("#{link}"))?.scenario;
    scenario.seed.get_or_insert(1);
    let gpu = &Gpu::open(options, &options.instance()?, None).await?;
    let steps = scenario.run_steps.unwrap_or(200).max(1);
    let progress = &|_, step| {
        host::show_progress(&format!("Timing {}: step {step} of {steps}", scenario.preset));
        ControlFlow::Continue(())
    };
    let (render, close_up, detail) = (None, None, Detail::Stages);
    let method = Method { warmup: 0, steps, render, close_up, detail, progress };
    let row = method.row(gpu, &Source::Fresh(scenario.clone()), None).await?;
    let verdict = match &row.figures {
        Some(it) => format!("A step takes {:.3} ms on {}.", it.step_ms.mean, gpu.adapter()),
        None => row.error.clone().unwrap_or_default(),
    };
    let results = Results::new(gpu, &scenario, method, vec![row]).await;
    host::show_report(&verdict, &results.page().text(), &format!("{:#}\n", json!(results)));
    Ok(())
}
