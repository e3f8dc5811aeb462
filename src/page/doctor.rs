//! `#doctor`: the self-check, the stress tests and the benchmarks, as one report.

use std::ops::ControlFlow;

use serde_json::json;

use crate::error::Result;
use crate::gpu::{Gpu, GpuOptions};
use crate::measure::doctor::Diagnosis;
use crate::measure::html::Page;
use crate::measure::survey::Survey;
use crate::platform::host;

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
