//! `teem experiment`

use std::io::IsTerminal;
use std::path::{Path, PathBuf};
use std::time::Duration;

use serde_json::{Value, json};

use super::arguments::{GpuArguments, ScenarioArguments, USUAL_SIZE, parse_interval};
use super::output;
use crate::error::{Error, Result};
use crate::files::{self, Claims};
use crate::job::Job;
use crate::lab::assistant::{Assistant, Message, Settings, Subject};
use crate::lab::experiment::{self, Effect, FILES, Outcome, PROTOCOL_FILE, REPORT, Stretch};
use crate::lab::{Figures, Protocol};
use crate::measure::text_table;
use crate::platform::Wait;
use crate::simulation::{Simulation, Source};

/// Where a model's design waits, apart from the protocol that the folder's results came from.
const DESIGN_FILE: &str = "design.toml";
const PROTOCOL: &str = "the input of --protocol";
const EXAMPLES: &str = "\
Examples:
  teem experiment primordial --protocol primordial-half-food --out half-food
  teem experiment primordial --ask \"Does fleeing pay?\" --out fleeing";

#[derive(clap::Args)]
#[command(group = clap::ArgGroup::new("design").required(true).args(["protocol", "ask"]))]
#[command(after_help = EXAMPLES)]
pub struct Arguments {
    #[command(flatten)]
    scenario: ScenarioArguments,
    /// The protocol: a file, or an example such as primordial-half-food
    #[arg(long, value_name = "F.toml")]
    protocol: Option<PathBuf>,
    /// Have a language model design the protocol, and analyse the results
    #[arg(long, value_name = "QUESTION")]
    ask: Option<String>,
    /// The folder for the censuses, the effects and report.html
    #[arg(long, value_name = "DIR", required_unless_present = "answer_only")]
    out: Option<PathBuf>,
    /// Print the summary as one JSON document
    #[arg(long)]
    json: bool,
    /// Run the model's protocol without asking first
    #[arg(long, short, help_heading = "Assistant")]
    yes: bool,
    /// Have the model answer --ask in words, with no experiment
    #[arg(long, conflicts_with_all = ["protocol", "out"], help_heading = "Assistant")]
    answer_only: bool,
    /// Have the model analyse the results of --protocol
    #[arg(long, alias = "analyze", help_heading = "Assistant")]
    analyse: bool,
    #[command(flatten)]
    model: ModelArguments,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Assistant")]
struct ModelArguments {
    /// The API's address, or TEEM_ENDPOINT; a key is read from TEEM_API_KEY
    #[arg(long, value_name = "URL")]
    endpoint: Option<String>,
    /// The model's name, or TEEM_MODEL
    #[arg(long, value_name = "NAME")]
    model: Option<String>,
    /// The API's kind, or TEEM_API; the default follows the address
    #[arg(long, value_parser = ["openai", "anthropic"])]
    api: Option<String>,
    /// The model's context, or TEEM_CONTEXT; 4096 is assumed for a local server
    #[arg(long, value_name = "TOKENS")]
    context: Option<String>,
    /// How long one request may take
    #[arg(long, value_name = "SECONDS", default_value_t = Settings::TIMEOUT_SECONDS, value_parser = parse_interval)]
    timeout: u64,
    /// How long one reply may be
    #[arg(long, value_name = "N", default_value_t = Settings::MAX_TOKENS, value_parser = parse_interval)]
    max_tokens: u64,
}

impl ModelArguments {
    fn assistant(&self) -> Result<Assistant> {
        let usual = Settings::from_environment();
        Assistant::new(&Settings {
            endpoint: self.endpoint.clone().unwrap_or(usual.endpoint),
            model: self.model.clone().unwrap_or(usual.model),
            api: self.api.clone().unwrap_or(usual.api),
            context: self.context.clone().unwrap_or(usual.context),
            key: usual.key,
            timeout_seconds: self.timeout,
            max_tokens: self.max_tokens,
        })
    }
}

pub fn execute(arguments: &Arguments, gpu: &GpuArguments) -> Result<()> {
    let source = arguments.scenario.load(gpu, USUAL_SIZE)?;
    let question = arguments.ask.as_deref().unwrap_or_default().trim();
    if arguments.ask.is_some() && question.is_empty() {
        return Err(Error::input("--ask needs a question"));
    }
    let Some(out) = &arguments.out else { return answer(arguments, &source, question, gpu) };

    if let Some(path) = &arguments.protocol {
        let assistant = arguments.analyse.then(|| arguments.model.assistant()).transpose()?;
        let (protocol, text) = Protocol::open(path)?;
        protocol.treatment(source.scenario()).map_err(|error| error.at(path.display()))?;
        let _claims = claim_files(arguments, &source, out)?;
        let (simulation, subject) = start(&source, gpu)?;
        protocol.check_metrics(&subject.census).map_err(|error| error.at(path.display()))?;
        return conclude(
            arguments,
            out,
            conduct(arguments, simulation, &protocol)?,
            &text,
            assistant,
        );
    }

    let assistant = arguments.model.assistant()?;
    let _claims = claim_files(arguments, &source, out)?;
    let (simulation, subject) = start(&source, gpu)?;
    output::note(format_args!("asking {assistant}"));
    let protocol = wait_for(Job::start(assistant.design(subject, Vec::new(), question)))?;
    output::note(format_args!("\nThe model's protocol:\n\n{}", protocol.to_toml()));
    let (path, text) = (out.join(DESIGN_FILE), protocol.to_toml());
    save_text(&path, &text)?;
    if arguments.yes || confirm(&protocol) {
        let outcome = conduct(arguments, simulation, &protocol)?.asked(question);
        return conclude(arguments, out, outcome, &text, Some(assistant));
    }
    output::note(format_args!(
        "It has not run. To run it, replace --ask with: --protocol {} --analyse\n\
         With --yes, a model's protocol runs at once.",
        path.display()
    ));
    if arguments.json {
        output::print_results(
            json!({ "protocol": protocol.json(), "replicates": 0, "effects": [] }),
        )
    } else {
        output::print(path.display())
    }
}

fn claim_files(arguments: &Arguments, source: &Source, out: &Path) -> Result<Claims> {
    files::make_folder(out)?;
    let mut claims = arguments.scenario.claims(source, arguments.json);
    arguments.protocol.iter().for_each(|path| claims.input(PROTOCOL, path));
    let design = arguments.ask.is_some().then_some(DESIGN_FILE);
    FILES.into_iter().chain(design).try_for_each(|name| claims.output(&out.join(name)))?;
    claims.update(&out.join(PROTOCOL_FILE), PROTOCOL).map(|()| claims)
}

fn save_text(path: &Path, text: &str) -> Result<()> {
    files::write_whole(path, |file| file.write_all(text.as_bytes()))
}

fn start(source: &Source, gpu: &GpuArguments) -> Result<(Simulation, Subject)> {
    let mut simulation = source.start(&gpu.open()?).wait()?;
    if source.scenario().seed.is_none() {
        output::note(format_args!("seed: {}", simulation.seed()));
    }
    let census = Figures::of(&simulation.census()?);
    let subject = Subject { scenario: simulation.scenario().clone(), census };
    Ok((simulation, subject))
}

fn answer(
    arguments: &Arguments,
    source: &Source,
    question: &str,
    gpu: &GpuArguments,
) -> Result<()> {
    let assistant = arguments.model.assistant()?;
    let (_, subject) = start(source, gpu)?;
    output::note(format_args!("asking {assistant}"));
    let answer = wait_for(Job::start(assistant.answer(&subject, vec![Message::user(question)])))?;
    if arguments.json {
        output::print_results(json!({ "answer": answer }))
    } else {
        output::print(answer)
    }
}

fn wait_for<T>(mut job: Job<T>) -> Result<T> {
    while !output::interrupted() {
        match job.poll() {
            Some(result) => return result,
            None => std::thread::sleep(Duration::from_millis(20)),
        }
    }
    Err(Error::failed("the call to the model was interrupted"))
}

/// Without a terminal there is nobody to say yes.
fn confirm(protocol: &Protocol) -> bool {
    if !std::io::stdin().is_terminal() {
        return false;
    }
    let steps = crate::units::grouped(protocol.warmup_steps() + protocol.paired_steps());
    output::note(format_args!("Run its {steps} steps? [y/N]"));
    // On a thread, so that Ctrl-C is a no.
    let read = Job::start(async |_| Ok(std::io::stdin().lines().next().and_then(Result::ok)));
    let line = wait_for(read).ok().flatten().unwrap_or_default();
    ["y", "yes"].contains(&line.trim().to_lowercase().as_str())
}

fn conduct(
    arguments: &Arguments,
    mut simulation: Simulation,
    protocol: &Protocol,
) -> Result<Outcome> {
    let steps = protocol.warmup_steps() + protocol.steps();
    simulation.check_events(steps).wait()?;
    let end = simulation.steps_begun() + steps;
    output::warn(arguments.scenario.overridden(simulation.scenario(), end));
    let bar = output::progress_bar(protocol.warmup_steps() + protocol.paired_steps());
    let warmed = simulation
        .advance(protocol.warmup_steps(), None, |report| {
            Ok(output::advance(&bar, report.steps.len() as u64))
        })
        .wait();
    warmed.map_err(|error| error.at(format_args!("the warm-up, seed {}", simulation.seed())))?;
    let (gpu, state) = (simulation.gpu().clone(), simulation.snapshot()?);
    let warnings = simulation.setup_warnings();
    // The branches need its memory.
    drop(simulation);
    experiment::run(&gpu, &state, protocol, &mut |steps| output::advance(&bar, steps))
        .wait()
        .map(|outcome| outcome.warned(warnings))
}

fn conclude(
    arguments: &Arguments,
    out: &Path,
    mut outcome: Outcome,
    protocol_text: &str,
    assistant: Option<Assistant>,
) -> Result<()> {
    output::warn(outcome.cautions());
    // A protocol that was read from its place in the folder stays as its author saved it.
    let copy = out.join(PROTOCOL_FILE);
    let is_there = arguments.protocol.iter().any(|path| files::is_same_file(path, &copy));
    let copied = if is_there { Ok(()) } else { save_text(&copy, protocol_text) };
    // The results are on the disk before the model can fail, and are printed whatever fails.
    let mut finished = copied.and(outcome.save(&out.to_owned())).and(outcome.check());
    if let Some(assistant) = assistant.filter(|_| finished.is_ok() && !output::interrupted()) {
        output::note(format_args!("asking {assistant} for an analysis"));
        finished = wait_for(Job::start(assistant.analyse(&outcome))).and_then(|analysis| {
            outcome.analysis = Some(analysis);
            outcome.save(&out.to_owned())
        });
    }
    let report = out.join(REPORT);
    if arguments.json {
        output::print_results(summary_json(&outcome, &report))?;
    } else {
        output::print(summary_text(&outcome, &report))?;
    }
    finished
}

fn summary_json(outcome: &Outcome, report: &Path) -> Value {
    json!({
        "world": outcome.control.world(),
        "preset": outcome.control.preset,
        "settings": outcome.control.changes(),
        "seed": outcome.seed(),
        "adapter": outcome.adapter,
        "protocol": outcome.protocol.json(),
        "start_step": outcome.start_step,
        "replicates": outcome.replicates(),
        "arms": outcome.stretches().iter().map(Stretch::json).collect::<Value>(),
        "effects": outcome.effects().iter().map(Effect::json).collect::<Value>(),
        "cautions": outcome.cautions(),
        "analysis": outcome.analysis,
        "report": report.to_string_lossy(),
    })
}

fn summary_text(outcome: &Outcome, report: &Path) -> String {
    let author =
        if outcome.protocol.designed_by.is_some() { "The model's hypothesis: " } else { "" };
    let mut text = format!("{author}{}\n", outcome.protocol.hypothesis);
    text.extend(outcome.course_lines().into_iter().map(|line| line + "\n"));
    text += &format!("\n{}", text_table(&Effect::table(&outcome.effects())));
    if let Some(analysis) = &outcome.analysis {
        text +=
            &format!("\n\nWritten by the language model {}:\n{}", analysis.model, analysis.text);
    }
    format!("{text}\n\n{}", report.display())
}
