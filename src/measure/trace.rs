//! Timings as a trace for Perfetto or `chrome://tracing`, written as they come.

use std::fs::File;
use std::io::{BufWriter, Write};
use std::path::{Path, PathBuf};

use serde_json::{Value, json};

use crate::error::{Error, Result};
use crate::gpu::Adapter;
use crate::simulation::StepTiming;

pub struct Trace {
    path: PathBuf,
    out: BufWriter<File>,
    tracks: Vec<&'static str>,
    /// The GPU's clock at the trace's zero.
    gpu_origin_ms: Option<f64>,
    last_step_end_ms: f64,
}

impl Trace {
    pub fn create(path: &Path, adapter: &Adapter) -> Result<Self> {
        let mut out = BufWriter::new(File::create(path).map_err(Error::file(path))?);
        let name = format!("teem on {adapter}");
        let process = json!({ "ph": "M", "name": "process_name", "pid": 1, "tid": 0, "args": { "name": name } });
        write!(out, "{{\"displayTimeUnit\":\"ms\",\"traceEvents\":[\n{process}")
            .map_err(Error::file(path))?;
        Ok(Self {
            path: path.to_owned(),
            out,
            tracks: Vec::new(),
            gpu_origin_ms: None,
            last_step_end_ms: 0.0,
        })
    }

    fn event(&mut self, event: &Value) -> Result<()> {
        write!(self.out, ",\n{event}").map_err(Error::file(&self.path))
    }

    /// Adds a slice to a track. Slices of one track nest or follow each other.
    pub fn span(
        &mut self,
        track: &'static str,
        name: &str,
        start_ms: f64,
        ms: f64,
        args: Value,
    ) -> Result<()> {
        if !self.tracks.contains(&track) {
            self.tracks.push(track);
            let tid = self.tracks.len();
            self.event(&json!({ "ph": "M", "name": "thread_name", "pid": 1, "tid": tid, "args": { "name": track } }))?;
        }
        let tid = 1 + self.tracks.iter().take_while(|known| **known != track).count();
        // In whole nanoseconds, so that a slice ends exactly where the next begins.
        let [start, end] = [start_ms, start_ms + ms].map(|ms| (ms * 1e6).round());
        let (ts, dur) = (start / 1e3, (end - start) / 1e3);
        self.event(&json!({ "ph": "X", "name": name, "pid": 1, "tid": tid, "ts": ts, "dur": dur, "args": args }))
    }

    /// Adds a step at the time that the GPU began it, with its stages laid end to end inside.
    pub fn step(&mut self, timing: &StepTiming, stage_names: &[&str]) -> Result<()> {
        let earliest = self.last_step_end_ms;
        let on_gpu = timing
            .start_ms
            .map(|start| start - *self.gpu_origin_ms.get_or_insert(start - earliest));
        let mut start = on_gpu.unwrap_or(earliest).max(earliest);
        self.last_step_end_ms = start + timing.ms;
        let source = super::timing_source(timing.stages.is_some());
        self.span(
            "steps",
            "step",
            start,
            timing.ms,
            json!({ "step": timing.step, "timing_source": source }),
        )?;
        for (name, ms) in stage_names.iter().zip(timing.stages.iter().flatten()) {
            self.span("steps", name, start, *ms, json!({}))?;
            start += ms;
        }
        Ok(())
    }

    pub fn finish(mut self) -> Result<()> {
        writeln!(self.out, "\n]}}").and_then(|()| self.out.flush()).map_err(Error::file(&self.path))
    }
}
