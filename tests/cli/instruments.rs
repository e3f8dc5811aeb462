use serde_json::json;

use crate::{Folder, assert_has};

#[test]
fn bench_times_each_population_and_a_refused_one_is_a_row() {
    let folder = Folder::new();
    let bench = "bench circles --populations 500,1e12,10648 --steps 3 --warmup 1 --seed 1";
    let first = folder.json(&format!("{bench} --render 64x48 --report bench.html"));
    assert_has(
        &first,
        "adapter/name results/0/population results/0/step_ms/p99 results/0/stages results/0/agent_steps_per_second \
         results/0/candidates_per_agent results/0/dispatches_per_step results/0/gpu_bytes results/0/frame_ms/mean \
         results/1/error results/2/step_ms/mean version interrupted",
    );
    assert_eq!(first["results"][0]["mean_population"], 500.0);
    assert!(folder.read("bench.html").matches("<svg").count() >= 2);

    folder.write("old.json", first.to_string());
    let text = folder.output(&format!("{bench} --baseline old.json"));
    for expected in ["cannot start", "FLAME GPU 2", "H100 PCIe", "0.259", "against the baseline"] {
        assert!(text.contains(expected), "{text}");
    }
}

#[test]
fn bench_times_each_kernel_and_counts_its_bytes() {
    let report = Folder::new().json(
        "bench primordial --population 5000 --steps 4 --warmup 1 --kernels --render 64x48 \
         --set mutation.rate=0.5",
    );
    assert_eq!(report["settings"], json!({ "population": 5000, "mutation.rate": 0.5 }));
    let result = &report["results"][0];
    let (passes, kernels): (Vec<_>, Vec<_>) =
        result["kernels"].as_array().unwrap().iter().partition(|k| k["stage"] == "render");
    assert_eq!(result["dispatches_per_step"], kernels.len());
    assert!(passes.iter().any(|pass| pass["name"] == "scene"));
    assert!(kernels.iter().all(|k| result["stages"].get(k["stage"].as_str().unwrap()).is_some()));
    let search = kernels.iter().find(|kernel| kernel["name"] == "sense").unwrap();
    assert!(search["ms"].as_f64().unwrap() > 0.0);

    let bytes: u64 = kernels.iter().map(|kernel| kernel["bytes"].as_u64().unwrap()).sum();
    let figure = |name: &str| result[name].as_f64().unwrap();
    let per_agent = bytes as f64 / figure("mean_population");
    assert!((per_agent / figure("bytes_per_agent") - 1.0).abs() < 0.1);
    assert!(figure("host_ms") > 0.0 && figure("gigabytes_per_second") > 0.0);
    assert!(report["copy_gigabytes_per_second"].as_f64().unwrap() > 0.0);
}

#[test]
fn varied_settings_take_turns_and_a_baseline_tells_of_other_settings() {
    let folder = Folder::new();
    let bench = "bench circles --population 500 --steps 2 --warmup 0 --seed 1";
    let report = folder.json(&format!("{bench} --vary radius=1..3:2,1 --rounds 3"));
    let [first, wide, same] = [0, 1, 2].map(|index| &report["results"][index]);
    assert_eq!(wide["variant"], "radius=3");
    assert!(first["state_hash"] == same["state_hash"] && first["state_hash"] != wide["state_hash"]);
    assert_eq!(report["vary"][2]["rounds_ms"].as_array().unwrap().len(), 3);
    assert_has(
        &report,
        "vary/1/change_percent vary/1/ci99_low_percent vary/1/ci99_high_percent vary/1/verdict",
    );
    folder.refuses(&format!("{bench} --vary radius=1,-2"), &["radius = -2"]);
    folder.refuses(&format!("{bench} --vary radius"), &["radius=1,2,4"]);

    folder.write("old.json", folder.json(bench).to_string());
    let compared = folder.command(&format!("{bench} --set radius=1 --baseline old.json")).output();
    let warnings = String::from_utf8(compared.unwrap().stderr).unwrap();
    assert!(warnings.contains("the baseline has settings {}, and this run has {\"radius\":1.0}"));
}

#[test]
fn a_bench_that_times_nothing_fails() {
    Folder::new().refuses("bench circles --populations 1e12", &["no population fits"]);
}

#[test]
fn a_rate_that_anything_holds_is_bounded_by_memory() {
    let found = Folder::new()
        .json("bench circles --target-fps 0.001 --steps 1 --warmup 0 --gpu-memory 200kB");
    let largest = found["results"].as_array().unwrap().last().unwrap();
    assert_eq!(found["target"]["population"], largest["population"]);
    assert!((190_000..=200_000).contains(&largest["gpu_bytes"].as_u64().unwrap()));
}

#[cfg(unix)]
#[test]
fn a_tuning_is_remembered_and_a_flag_overrides_it() {
    let folder = Folder::new();
    let bench = "bench circles --population 100 --steps 2 --warmup 0";
    let tuned = folder.json(&format!("{bench} --tune"));
    assert!(
        tuned["tuning_trials"].as_array().unwrap().iter().all(|trial| trial["same_hash"] == true)
    );
    assert_eq!(folder.json(bench)["tuning"], tuned["tuning"]);
    assert_eq!(
        folder.json(&format!("{bench} --steps-per-submit 3"))["tuning"]["steps_per_submit"],
        3
    );
}

#[test]
fn stress_checks_every_distribution() {
    let folder = Folder::new();
    let report = folder.json(
        "stress --population 300 --dimensions 2 --radius 1.5 --density 2 --report stress.html",
    );
    assert_has(
        &report,
        "adapter/name results/0/distribution results/0/population results/0/build_ms results/0/query_ms \
         results/0/fullest_cell results/0/candidates_per_agent results/0/sampled_agents",
    );
    let results = report["results"].as_array().unwrap();
    assert_eq!(
        (results.len(), &results[6]["distribution"], &results[6]["fullest_cell"]),
        (7, &"one-point".into(), &300.into())
    );
    assert!(results.iter().all(|result| result["mismatches"] == 0 && result["checked"] == 150));
    assert_eq!(folder.read("stress.html").matches("<svg").count(), 2);
}

#[test]
fn doctor_passes_and_dumps_complete_shaders() {
    let folder = Folder::new();
    let report = folder.json("doctor --dump-shaders shaders");
    assert_has(
        &report,
        "adapters/0/name limits/memory_budget_bytes worlds/0/largest_population checks/0/name",
    );
    assert_eq!(report["passed"], true);
    let first = [0, 1].map(|index| &report["checks"][index]["name"]);
    assert_eq!(first, ["buffers start at zero", "0/0 in a rule is a fault"]);
    let shaders: Vec<_> = std::fs::read_dir(folder.path("shaders"))
        .unwrap()
        .map(|file| file.unwrap().path())
        .collect();
    assert!(shaders.len() > 40);
    for shader in shaders {
        naga::front::wgsl::parse_str(&std::fs::read_to_string(shader).unwrap()).unwrap();
    }
}
