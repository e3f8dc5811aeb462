use crate::Folder;

#[test]
fn a_new_world_is_checked_run_and_never_overwritten() {
    let folder = Folder::new();
    assert!(folder.output("new mine.wgsl").contains("teem play mine.wgsl"));
    assert!(folder.output("check mine.wgsl").contains("eastward"));
    folder.refuses("new mine.wgsl --from vicsek", &["exists already"]);
    folder.refuses("new other.wgsl --from viscek", &["did you mean 'vicsek'"]);
    folder.refuses("run mine.wgsl --stats mine.wgsl", &["mine.wgsl"]);

    let run = folder.json("run mine.wgsl --steps 4 --set count=200 --stats s.csv --every 4");
    assert_eq!((&run["world"], &run["population"]), (&"mine".into(), &200.into()));
    assert_eq!(run["measures"]["eastward"], folder.column("s.csv", "eastward")[1]);

    folder.write("mine.wgsl", folder.read("mine.wgsl").replace("other.heading", "other.headng"));
    let mut check = folder.command("check mine.wgsl");
    let words = ["mine.wgsl:", "other.headng", "^^^^^^", "did you mean `heading`?"];
    crate::fails(check.env("VK_DRIVER_FILES", "none").env("VK_ICD_FILENAMES", "none"), 2, &words);
}

#[test]
fn a_snapshot_outlives_its_world_file_and_a_scenario_finds_it_beside_itself() {
    let folder = Folder::new();
    std::fs::create_dir(folder.path("worlds")).unwrap();
    folder.output("new worlds/sheep.wgsl --from wolf-sheep");
    // As an editor on Windows may save it.
    let text = folder.read("worlds/sheep.wgsl").replace('\n', "\r\n");
    folder.write("worlds/sheep.wgsl", format!("\u{feff}{text}"));
    folder.write("worlds/few.toml", "world = 'sheep.wgsl'\nseed = 3\ncount = 300\nwidth = 30");
    let unbroken = folder.json("run worlds/few.toml --steps 20");
    folder.output("run worlds/few.toml --steps 10 --save half.teem");
    std::fs::remove_dir_all(folder.path("worlds")).unwrap();
    assert_eq!(folder.json("run half.teem --steps 10")["state_hash"], unbroken["state_hash"]);
    folder.write("whole.toml", folder.output("show half.teem"));
    assert_eq!(folder.json("run whole.toml --steps 20")["state_hash"], unbroken["state_hash"]);
}

#[test]
fn what_show_prints_opens_even_with_a_group_named_world() {
    let folder = Folder::new();
    folder.output("new boids --from craigles");
    folder.write("boids.toml", folder.output("show boids.wgsl --set world.founders=12"));
    assert_eq!(folder.json("run boids.toml --steps 0")["population"], 12);
}

#[test]
fn a_sweep_measures_a_world_file_and_knows_when_it_has_changed() {
    let folder = Folder::new();
    folder.output("new flock.wgsl --from vicsek");
    let sweep = "sweep flock.wgsl --set count=100 --set width=3 --vary noise=0,6 --seeds 1 --seed 1 \
                 --steps 50 --out noise";
    let table = folder.json(sweep)["table"].as_str().unwrap().to_owned();
    let order = folder.column(&table, "order");
    assert!(order[0] > 0.9 && order[1] < 0.4, "{order:?}");
    folder.write("flock.wgsl", folder.read("flock.wgsl").replace("0.5))", "0.4))"));
    folder.refuses(sweep, &["noise"]);
}

/// Every complete listing runs, and every other is part of one.
#[test]
fn the_manuals_listings_work() {
    let folder = Folder::new();
    for page in ["README.md", "docs/writing-a-world.md", "docs/world-files.md"] {
        let text =
            std::fs::read_to_string(format!("{}/{page}", env!("CARGO_MANIFEST_DIR"))).unwrap();
        let listings = text.split("```wgsl").skip(1).map(|rest| rest.split("```").next().unwrap());
        let mut world = String::new();
        for listing in listings {
            // A listing with no space of its own adds to the one before it.
            world = if listing.contains("@space") { listing.to_owned() } else { world + listing };
            folder.write("listing.wgsl", &world);
            let run = folder.json("run listing.wgsl --steps 30 --screenshot s.png --size 64x48");
            assert!(
                run["population"].as_u64() > Some(0) && run["warnings"][0].is_null(),
                "{listing}"
            );
        }
        assert!(!world.is_empty(), "{page}");
    }
}

/// Those that open a window are only checked for their arguments.
#[test]
fn the_tours_commands_work() {
    let (folder, tour) = (Folder::new(), include_str!("../../docs/tour.md"));
    let listings = |kind: &str| {
        let starts =
            tour.split(&format!("```{kind}")).skip(1).map(str::to_owned).collect::<Vec<_>>();
        starts.into_iter().map(|rest| rest.split("```").next().unwrap().trim().to_owned())
    };
    folder.write("grass.toml", listings("toml").next().unwrap());
    let mut printed = String::new();
    for command in listings("sh").collect::<Vec<_>>().join("\n").lines() {
        let arguments = command.strip_prefix("teem ").unwrap();
        printed = match arguments.strip_prefix("play ") {
            Some(scenario) => folder.output(&format!("show {}", scenario.replace("auto", "1k"))),
            None => folder.output(arguments),
        };
    }
    assert!(folder.read("wolves.wgsl").contains(&listings("text").next().unwrap()));
    assert!(
        printed.lines().any(|row| row.starts_with("population_sheep") && row.ends_with("lower")),
        "{printed}"
    );
}

#[test]
fn nothing_is_written_from_a_step_that_faults() {
    let folder = Folder::new();
    folder.write(
        "late.wgsl",
        "//! @space(9, 9) @founders(20) @deaths(old)
        struct Agent { position: vec2f, age: f32 }
        fn found() -> Agent { return Agent(random_position(), 0.0); }
        fn act(me: ptr<function, Agent>) {
            me.age = select(me.age + 1.0, sqrt(-me.age), step_number() == 210 && me.position.x < 4.0);
            if me.position.x > 4.0 { breed(1); die(OLD); }
        }",
    );
    let outputs =
        "--save r.teem --every 1 --stats s.csv --timings t.csv --births b.csv --deaths d.csv";
    folder.output(&format!("run late.wgsl --seed 1 --steps 200 {outputs}"));
    let saved = std::fs::read(folder.path("r.teem")).unwrap();
    let last_state = "--agents a.csv --screenshot p.png --size 64x64 --lineage l.nwk --video frames/ --video-every 99";
    folder.refuses(&format!("run r.teem --steps 5000 {outputs} {last_state}"), &["in step 210"]);
    assert_eq!(std::fs::read(folder.path("r.teem")).unwrap(), saved);
    for table in ["s.csv", "t.csv", "b.csv", "d.csv"] {
        assert_eq!(folder.column(table, "step").last(), Some(&209.0), "{table}");
    }
    assert!(["a.csv", "p.png", "l.nwk"].iter().all(|name| !folder.path(name).exists()));
    assert_eq!(std::fs::read_dir(folder.path("frames")).map_or(0, Iterator::count), 0);
}

#[test]
fn every_column_has_its_own_name_and_value_whatever_the_file_calls_things() {
    let folder = Folder::new();
    folder.write(
        "w.wgsl",
        "//! @space(10, 10) @founders(20)
        struct Params {
            /// @default(1)
            status: f32,
        }
        struct Agent {
            position: vec2f,
            /// @choices(a, b)
            species: u32,
            /// @gene @range(0, 1)
            step: f32,
            /// @gene @range(0, 1)
            origin_time: f32,
            step_a: f32,
        }
        fn found() -> Agent { return Agent(random_position(), id() % 2u, 0.25, 0.5, 7.0); }
        fn act() { breed(1); }
        /// @mean
        fn set_status(me: Agent) -> f32 { return 9.0; }",
    );
    folder.output("run w.wgsl --steps 1 --stats s.csv --births b.csv --lineage l.csv");
    folder.output("sweep w.wgsl --vary status=3 --seeds 1 --steps 1 --out o");
    for (file, name, value) in [
        ("s.csv", "mean_step_a", 0.25),
        ("s.csv", "mean_step_a_2", 7.0),
        ("b.csv", "step_2", 0.25),
        ("l.csv", "origin_time_2", 0.5),
        ("o/runs.csv", "set_status", 3.0),
        ("o/series.csv", "set_status_2", 9.0),
    ] {
        assert_eq!(folder.column(file, name).last(), Some(&value), "{file}: {name}");
        let text = folder.read(file);
        let names: Vec<_> = text.lines().next().unwrap().split(',').collect();
        assert!((0..names.len()).all(|at| !names[..at].contains(&names[at])), "{names:?}");
    }
}

#[test]
fn a_run_that_its_rules_end_writes_every_file_from_that_step() {
    let folder = Folder::new();
    folder.write(
        "short.wgsl",
        "//! @space(9, 9) @founders(5)
        struct Agent { position: vec2f, age: u32 }
        struct Globals { oldest: f32 }
        fn found() -> Agent { return Agent(random_position(), 0); }
        fn act(me: ptr<function, Agent>) { me.age++; }
        /// @max
        fn age(me: Agent) -> u32 { return me.age; }
        fn update_globals(globals: ptr<function, Globals>, all: Measures) {
            globals.oldest = all.age;
            if all.age == 47 { stop(); }
        }",
    );
    let summary = folder.json(
        "run short.wgsl --seed 1 --steps 500 --every 20 --stats s.csv --agents a{step}.csv \
         --save w{step}.teem --checkpoint-every 30 --screenshot p.png --size 32x32 \
         --video frames/ --video-every 20 --timings t.csv",
    );
    assert_eq!([&summary["step"], &summary["stopped_at"]], [47, 47]);
    assert_eq!(summary["globals"]["oldest"], 47.0);
    assert_eq!(folder.column("s.csv", "oldest"), [0.0, 20.0, 40.0, 47.0]);
    assert_eq!(folder.column("a47.csv", "age"), [47.0; 5]);
    assert_eq!(folder.column("t.csv", "step").len(), 47);
    assert_eq!(std::fs::read_dir(folder.path("frames")).unwrap().count(), 3);
    assert!(folder.path("w30.teem").exists() && folder.path("p.png").exists());

    let stats = folder.read("s.csv");
    let again = folder.output("run w47.teem --every 20 --stats s.csv");
    assert!(again.contains("at step 47, by the world's rules"), "{again}");
    assert!(again.contains(summary["state_hash"].as_str().unwrap()));
    assert_eq!(folder.read("s.csv"), stats);
    folder.refuses("bench short.wgsl --steps 100", &["end the run in step 47"]);
}
