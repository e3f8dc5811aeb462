//! The real window, on an X server of its own, with real clicks and keys.

use std::io::{BufRead, BufReader, Read};
use std::process::{Child, Stdio};
use std::time::{Duration, Instant};

use super::*;

const WORLD: &str = "primordial --seed 3 --population 200";

/// A process that ends with the test.
struct Running(Child);

impl Running {
    /// Waits for it to succeed, and returns what it printed.
    fn summary(&mut self) -> String {
        let mut summary = String::new();
        self.0.stdout.take().unwrap().read_to_string(&mut summary).unwrap();
        assert!(self.0.wait().unwrap().success());
        summary
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        self.0.kill().ok();
        self.0.wait().ok();
    }
}

struct Display {
    name: String,
    _server: Running,
}

impl Display {
    fn start() -> Self {
        Self::of_size("800x600")
    }

    fn of_size(size: &str) -> Self {
        let mut server = Command::new("Xvfb");
        server.args(format!("-displayfd 1 -screen 0 {size}x24 -nolisten tcp -noreset").split(' '));
        let server = server.stdout(Stdio::piped()).stderr(Stdio::null()).spawn();
        let (mut server, mut number) = (Running(server.expect("Xvfb")), String::new());
        BufReader::new(server.0.stdout.as_mut().unwrap()).read_line(&mut number).unwrap();
        Self { name: format!(":{}", number.trim()), _server: server }
    }

    fn play(&self, folder: &Folder, arguments: &str) -> Command {
        let mut command = folder.command(&format!("play {WORLD} --autosave saves {arguments}"));
        command.env("DISPLAY", &self.name).env("WINIT_X11_SCALE_FACTOR", "1");
        command.env_remove("WAYLAND_DISPLAY").env_remove("WAYLAND_SOCKET");
        command
    }

    /// Starts `play`, and returns it with its window, which has the keyboard.
    fn open(&self, play: &mut Command) -> (Running, String) {
        let play = Running(play.stdout(Stdio::piped()).spawn().unwrap());
        let window = self.xdotool("search --sync --onlyvisible --name ^teem").trim().to_owned();
        self.xdotool(&format!("windowfocus --sync {window}"));
        (play, window)
    }

    fn xdotool(&self, arguments: &str) -> String {
        let mut command = Command::new("timeout");
        stdout(
            command.args(["120", "xdotool"]).args(arguments.split(' ')).env("DISPLAY", &self.name),
        )
    }
}

/// The value in a row of the summary.
fn row(summary: &str, name: &str) -> String {
    let found = summary.lines().find_map(|line| line.strip_prefix(name));
    found.unwrap_or_else(|| panic!("no {name} in {summary}")).trim().replace(',', "")
}

/// Waits until the window has drawn a frame with all the input so far, by asking for a screenshot.
fn screenshot(display: &Display, folder: &Folder) {
    let is_png = |entry: &std::fs::DirEntry| entry.path().extension().is_some_and(|e| e == "png");
    let count = || std::fs::read_dir(folder.path("")).unwrap().flatten().filter(is_png).count();
    let (before, deadline) = (count(), Instant::now() + Duration::from_secs(120));
    display.xdotool("key p");
    while count() == before {
        assert!(Instant::now() < deadline, "the window took no screenshot");
        std::thread::sleep(Duration::from_millis(20));
    }
}

#[test]
fn clicks_and_keys_drive_the_window_to_the_state_of_a_run() {
    let (display, folder) = (Display::start(), Folder::new());
    let (mut play, window) = display.open(&mut display.play(&folder, "--size 640x400"));
    screenshot(&display, &folder);

    // The buttons Pause, Restart and Step.
    for (x, times) in [(168, 1), (341, 1), (223, 2)] {
        for _ in 0..times {
            display.xdotool(&format!("mousemove {x} 17 click 1"));
            screenshot(&display, &folder);
        }
    }
    for input in ["key period", "mousemove 150 280 click 4 click 1 key t", "key h", "key F1"] {
        display.xdotool(input);
        screenshot(&display, &folder);
    }
    display.xdotool(&format!("windowsize --sync {window} 301 203"));
    screenshot(&display, &folder);
    display.xdotool("key ctrl+q");

    let summary = play.summary();
    assert_eq!(row(&summary, "step"), "3");
    let run = folder.json(&format!("run {WORLD} --steps 3"));
    assert_eq!(row(&summary, "state hash"), run["state_hash"]);
}

#[test]
fn frames_are_timed_and_summed_up() {
    let (display, folder) = (Display::start(), Folder::new());
    let arguments = "--size 320x200 --frames 8 --vsync off --timings t.csv --trace t.json";
    let summary = stdout(&mut display.play(&folder, arguments));
    assert!(row(&summary, "frames/s").contains("1% low"));
    assert_eq!(folder.column("t.csv", "frame"), (1..=8).map(f64::from).collect::<Vec<_>>());
    for column in ["interval_ms", "cpu_ms", "wait_ms", "population", "render_ms", "ui_ms"] {
        assert!(folder.column("t.csv", column).iter().sum::<f64>() > 0.0, "{column}");
    }
    let trace: Value = serde_json::from_str(&folder.read("t.json")).unwrap();
    let events = trace["traceEvents"].as_array().unwrap();
    assert_eq!(events.iter().filter(|event| event["name"] == "frame").count(), 8);
}

#[test]
fn a_signal_keeps_the_run_and_finishes_the_files() {
    for (signal, is_hidden) in [("TERM", false), ("HUP", true)] {
        let (display, folder) = (Display::start(), Folder::new());
        let arguments = "--size 320x200 --timings t.csv --trace t.json";
        let (mut play, window) = display.open(&mut display.play(&folder, arguments));
        screenshot(&display, &folder);
        display.xdotool("key v key period");
        screenshot(&display, &folder);
        screenshot(&display, &folder);
        display.xdotool(&if is_hidden {
            format!("windowunmap --sync {window}")
        } else {
            "key space".to_owned()
        });
        stdout(Command::new("sh").args(["-c", &format!("kill -{signal} {}", play.0.id())]));
        let summary = play.summary();

        let files = |name| std::fs::read_dir(folder.path(name)).unwrap().map(|e| e.unwrap().path());
        let save = files("saves").next().unwrap();
        let run = folder.json(&format!("run {} --steps 0", save.display()));
        assert_eq!(row(&summary, "state hash"), run["state_hash"]);
        assert_eq!(folder.column("t.csv", "frame").len().to_string(), row(&summary, "frames "));
        serde_json::from_str::<Value>(&folder.read("t.json")).unwrap();
        let video = files("").find(|path| path.extension().is_some_and(|end| end == "mp4"));
        stdout(Command::new("ffmpeg").arg("-i").arg(video.unwrap()).args(["-f", "null", "-"]));
    }
}

#[test]
fn the_default_size_is_in_points_and_fits_the_monitor_and_the_flag_is_in_pixels() {
    for (monitor, scale, flag, size) in [
        ("2880x1800", "2", "", "2560x1440"),
        ("1920x1080", "2", "", "1804x928"),
        ("1920x1080", "2", "--size 640x400", "640x400"),
    ] {
        let (display, folder) = (Display::of_size(monitor), Folder::new());
        let mut play = display.play(&folder, flag);
        let (_play, window) = display.open(play.env("WINIT_X11_SCALE_FACTOR", scale));
        let geometry = display.xdotool(&format!("getwindowgeometry {window}"));
        assert!(geometry.contains(&format!("Geometry: {size}\n")), "{monitor}: {geometry}");
    }
}

#[test]
fn a_missing_audio_device_prints_nothing() {
    let (display, folder) = (Display::start(), Folder::new());
    folder.write("alsa.conf", "");
    let mut play = display.play(&folder, "--size 320x200");
    play.env("ALSA_CONFIG_PATH", folder.path("alsa.conf"));
    let (mut play, _) =
        display.open(play.stderr(std::fs::File::create(folder.path("err")).unwrap()));
    screenshot(&display, &folder);
    display.xdotool("key m");
    screenshot(&display, &folder);
    display.xdotool("key ctrl+q");
    play.summary();
    assert!(!folder.read("err").contains("ALSA"), "{}", folder.read("err"));
}

#[test]
fn a_window_library_that_cannot_be_loaded_is_named() {
    let display = Display::start();
    for library in ["libxkbcommon", "libxkbcommon-x11"] {
        // The loader stops at the first file of a name, even an empty one.
        let folder = Folder::new();
        folder.write(&format!("{library}.so"), "");
        folder.write(&format!("{library}.so.0"), "");
        let mut play = display.play(&folder, "--frames 1");
        play.env("LD_LIBRARY_PATH", folder.path(""));
        crate::fails(&mut play, 1, &[&format!("{library} cannot be loaded"), "apt install"]);
    }
}
