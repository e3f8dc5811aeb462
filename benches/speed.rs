//! The figures of docs/performance.md: `cargo bench --bench speed [-- SECTION...]`.
//!
//! It runs the `teem` command, so each figure can be had by hand too. The commands of a section
//! take turns for several rounds, and each figure is the median.

use std::process::{Command, Stdio};
use std::time::Instant;

use serde_json::Value;

const ROUNDS: usize = 3;

type Outcome<T = ()> = Result<T, Box<dyn std::error::Error>>;
type Section = (&'static str, fn() -> Outcome);

fn main() -> Outcome {
    let sections: [Section; 6] = [
        ("grid", grid),
        ("circles", circles),
        ("worlds", worlds),
        ("rendering", rendering),
        ("close-up", close_up),
        ("start", start),
    ];
    let wanted: Vec<String> = std::env::args().skip(1).filter(|a| !a.starts_with('-')).collect();
    if let Some(unknown) =
        wanted.iter().find(|name| sections.iter().all(|(known, _)| known != name))
    {
        return Err(format!("there is no section '{unknown}'").into());
    }
    println!("adapter: {}", teem("run circles --population 1 --steps 0")?["adapter"]);
    for (name, section) in sections {
        if wanted.is_empty() || wanted.iter().any(|wanted| wanted == name) {
            println!("\n{name}");
            section()?;
        }
    }
    Ok(())
}

fn teem(arguments: &str) -> Outcome<Value> {
    let mut command = Command::new(env!("CARGO_BIN_EXE_teem"));
    let output = command
        .args(arguments.split(' '))
        .args(["--seed", "1", "--json"])
        .stdin(Stdio::null())
        .output()?;
    if !output.status.success() {
        return Err(format!("teem {arguments}: {}", String::from_utf8_lossy(&output.stderr)).into());
    }
    Ok(serde_json::from_slice(&output.stdout)?)
}

fn median(values: impl Iterator<Item = f64>) -> f64 {
    let mut values: Vec<f64> = values.collect();
    values.sort_by(f64::total_cmp);
    values[values.len() / 2]
}

/// One command's first result, from each round.
struct Runs(Vec<Value>);

impl Runs {
    /// The median of the figure at a JSON pointer.
    fn figure(&self, pointer: &str) -> f64 {
        median(
            self.0
                .iter()
                .map(|run| run.pointer(pointer).and_then(Value::as_f64).unwrap_or(f64::NAN)),
        )
    }
}

fn interleaved(commands: &[String]) -> Outcome<Vec<Runs>> {
    let mut all: Vec<_> = commands.iter().map(|_| Runs(Vec::new())).collect();
    for _ in 0..ROUNDS {
        for (command, runs) in commands.iter().zip(&mut all) {
            runs.0.push(teem(command)?["results"][0].take());
        }
    }
    Ok(all)
}

fn world_names() -> Vec<&'static str> {
    vec!["primordial", "craigles", "island", "circles"]
}

fn grid() -> Outcome {
    let cases =
        ["uniform --dimensions 2", "uniform --dimensions 3", "one-point --neighbour-budget 16"];
    let commands = cases.map(|case| format!("stress --population 1M --distribution {case}"));
    for (case, runs) in cases.iter().zip(interleaved(&commands)?) {
        let [cells, scan, build, query] =
            ["/cells", "/scan_ms", "/build_ms", "/query_ms"].map(|p| runs.figure(p));
        println!(
            "1M {case}: scan of {cells} cells {scan:.3} ms, build {build:.2} ms, query {query:.2} ms"
        );
    }
    Ok(())
}

fn circles() -> Outcome {
    for runs in interleaved(
        &[10_648, 64_000].map(|n| format!("bench circles --population {n} --warmup 0 --steps 200")),
    )? {
        let [population, ms, candidates] =
            ["/population", "/step_ms/mean", "/candidates_per_agent"].map(|p| runs.figure(p));
        println!(
            "{population} agents, steps 1-200: {ms:.3} ms, {candidates:.1} candidates per agent"
        );
    }
    Ok(())
}

fn worlds() -> Outcome {
    // A software driver's first few steps are slow, which would flatter the larger size.
    let sizes = |world| {
        ["100k", "1M"]
            .map(|size| format!("bench {world} --population {size} --warmup 10 --steps 10"))
    };
    let all = interleaved(&world_names().into_iter().flat_map(sizes).collect::<Vec<_>>())?;
    for (world, pair) in world_names().into_iter().zip(all.chunks(2)) {
        let [small, large] = [&pair[0], &pair[1]];
        let per_agent =
            |runs: &Runs| runs.figure("/step_ms/mean") / runs.figure("/mean_population");
        let stages = large.0[0]["stages"].as_object().into_iter().flatten();
        let stages: Vec<_> =
            stages.map(|(name, _)| (name, large.figure(&format!("/stages/{name}")))).collect();
        let total: f64 = stages.iter().map(|(_, ms)| ms).sum();
        println!(
            "{world}: 100k {:.2} ms, 1M {:.2} ms, per agent {:.2} times; at 1M {:.0} agents, {:.1} candidates, {} dispatches, {:.0} bytes an agent, {:.0} MB, forces {:.0}% of {stages:.1?}",
            small.figure("/step_ms/mean"),
            large.figure("/step_ms/mean"),
            per_agent(large) / per_agent(small),
            large.figure("/mean_population"),
            large.figure("/candidates_per_agent"),
            large.figure("/dispatches_per_step"),
            large.figure("/bytes_per_agent"),
            large.figure("/gpu_bytes") / 1e6,
            100.0 * large.figure("/stages/forces") / total,
        );
    }
    Ok(())
}

fn rendering() -> Outcome {
    let command =
        |world| format!("bench {world} --population 1M --warmup 2 --steps 6 --render 1920x1080");
    for (world, runs) in world_names()
        .into_iter()
        .zip(interleaved(&world_names().into_iter().map(command).collect::<Vec<_>>())?)
    {
        let [drawing, step] =
            ["/render_ms/mean", "/step_ms/mean"].map(|pointer| runs.figure(pointer));
        println!("{world}, 1M, all in view: drawing {drawing:.1} ms, a step {step:.1} ms");
    }
    Ok(())
}

fn close_up() -> Outcome {
    // Each height shows creatures as sprites or bodies, and lies well inside the smaller world.
    let views = [("primordial", 720), ("craigles", 30), ("island", 60), ("circles", 4)];
    let sizes = |(world, height)| {
        let view = format!("--render 1920x1080 --close-up {height}");
        ["10k", "1M"]
            .map(|size| format!("bench {world} --population {size} --warmup 2 --steps 6 {view}"))
    };
    let all = interleaved(&views.into_iter().flat_map(sizes).collect::<Vec<_>>())?;
    for ((world, height), pair) in views.into_iter().zip(all.chunks(2)) {
        let [small, large] = [&pair[0], &pair[1]].map(|runs| runs.figure("/render_ms/mean"));
        println!(
            "{world}, {height} units high: 10k {small:.1} ms, 1M {large:.1} ms, {:.2} times",
            large / small
        );
    }
    Ok(())
}

fn start() -> Outcome {
    let seconds = |_| {
        let started = Instant::now();
        teem("run primordial --steps 1").map(|_| started.elapsed().as_secs_f64())
    };
    // The first round fills the driver's shader cache.
    let rounds = (0..=ROUNDS).map(seconds).collect::<Outcome<Vec<_>>>()?;
    println!("a whole run of one step: {:.2} s", median(rounds.into_iter().skip(1)));
    Ok(())
}
