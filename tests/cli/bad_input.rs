use crate::Folder;

#[test]
fn an_unknown_name_is_answered_with_the_nearest_valid_one() {
    let folder = Folder::new();
    folder.refuses("run primordal", &["'primordal'", "'primordial'"]);
    folder.refuses("run primordial/foodchain", &["'primordial/food-chain'"]);
    folder.refuses("run primordial --set mutaton.rate=1", &["'mutation.rate'"]);
    folder.refuses("run primordial --step 3", &["--steps"]);
    folder.refuses("run primordial --backend vulcan", &["'vulkan'"]);
    folder.refuses("run primordial --adapter nothing-like-it", &["no adapter matches", "0: "]);
    folder.refuses("stress --distribution onepoint", &["one-point"]);
}

#[test]
fn a_bad_value_is_named_with_its_range() {
    let folder = Folder::new();
    for value in ["1.5", "NaN", "high", ""] {
        folder.refuses(
            &format!("run primordial --set mutation.rate={value}"),
            &["mutation.rate", value, "0 to 1"],
        );
    }
    folder.refuses("run primordial --set mutation.rate", &["key=value"]);
    folder.refuses("show primordial --set food.max=10", &["food.initial = 2000", "food.max = 10"]);
    folder.refuses("run primordial --population -5", &["'-5' is not a count"]);
    folder.refuses("run primordial --size 90000x10", &["1 to 8192"]);
    folder.refuses("run primordial --every 0", &["at least 1"]);
    folder.refuses("run primordial --workgroup-size 100", &["64, 128"]);
}

#[test]
fn a_population_that_cannot_fit_is_refused_with_the_largest_that_does() {
    let folder = Folder::new();
    folder.refuses(
        "run primordial --population 1e12",
        &["1,000,000,000,000", "largest population that fits is"],
    );
    folder.refuses(
        "run circles --population 1M --gpu-memory 10MB",
        &["--gpu-memory", "largest population"],
    );
    folder.refuses("run circles --population 1e9 --gpu-memory 64MB", &["the budget of 64.00 MB"]);
    folder.refuses("run circles --population 1e9 --gpu-memory 900GB", &["in one buffer"]);
    folder.refuses(
        "stress --population 1e12 --gpu-memory 64MB",
        &["the budget of 64.00 MB", "largest population that fits is"],
    );
}

#[test]
fn a_bad_file_is_named_and_nothing_is_overwritten() {
    let folder = Folder::new();
    folder.write("mine.toml", "preset = 'primordial'\n[food]\nspawn_rate = -1\n");
    folder.write("huge.toml", "#".repeat(64_000_001));
    folder.write("start.csv", "x,y\n1,2\n3\n");
    folder.write("old.csv", "kept");
    folder.refuses("run mine.toml", &["mine.toml: line 3: food.spawn_rate = -1"]);
    folder.refuses("run huge.toml", &["huge.toml", "limit"]);
    folder.refuses("run missing.toml", &["missing.toml"]);
    folder.refuses("run primordial --start start.csv --stats old.csv", &["start.csv: line 3"]);
    folder.refuses("run primordial --stats old.csv --agents nowhere/a.csv", &["nowhere"]);
    folder.refuses("run primordial --stats old.csv --agents ./old.csv", &["two outputs"]);
    folder.refuses("bench circles --baseline old.csv", &["old.csv", "teem bench --json"]);
    assert_eq!(folder.read("old.csv"), "kept");
}

#[cfg(target_os = "linux")]
#[test]
fn a_machine_without_a_driver_or_a_display_is_told_what_is_missing() {
    let folder = Folder::new();
    let mut command = folder.command("run primordial");
    command
        .env("VK_DRIVER_FILES", folder.path("none.json"))
        .env("VK_ICD_FILENAMES", folder.path("none.json"));
    crate::fails(&mut command, 1, &["no GPU adapter", "mesa-vulkan-drivers"]);
    let mut command = folder.command("");
    command.env_remove("DISPLAY").env_remove("WAYLAND_DISPLAY").env_remove("WAYLAND_SOCKET");
    crate::fails(&mut command, 1, &["teem run"]);
}
