//! The canvas, and the loop that hands its events to the program.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use async_channel::{Receiver, Sender};
use glam::UVec2;
use wasm_bindgen::prelude::*;
use web_time::Instant;
use winit::application::ApplicationHandler;
use winit::event::{DeviceId, Touch, WindowEvent};
use winit::event_loop::{ActiveEventLoop, EventLoop};
use winit::keyboard::ModifiersState;
use winit::platform::web::{EventLoopExtWebSys, WindowAttributesExtWebSys};
use winit::window::{Window, WindowId};

use super::{files, host};
use crate::error::{Error, Result};
use crate::platform::{Event, Program};

/// Whether the program can end while its window is still there.
pub const CAN_QUIT: bool = false;

/// A timer may go off this much before its time.
const TIMER_SLACK: Duration = Duration::from_millis(2);

/// Only queues, since the program may be waiting for the GPU when an event comes.
struct Relay {
    window: Sender<Result<Arc<Window>>>,
    /// `None` only wakes the program.
    events: Sender<Option<Event>>,
}

fn cannot_open(cause: impl std::fmt::Display) -> Error {
    Error::gpu(format!("cannot use the canvas: {cause}"))
}

impl ApplicationHandler for Relay {
    fn resumed(&mut self, event_loop: &ActiveEventLoop) {
        if !self.window.is_closed() {
            // host.js chooses which keys the browser keeps, so that it can still paste and reload.
            let attributes = Window::default_attributes()
                .with_canvas(Some(host::canvas()))
                .with_prevent_default(false);
            let window = event_loop.create_window(attributes);
            self.window.try_send(window.map(Arc::new).map_err(cannot_open)).ok();
            self.window.close();
        }
    }

    fn window_event(&mut self, _: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        let event = match event {
            WindowEvent::Occluded(is_away) => Event::Away(is_away),
            // winit gives each finger a device of its own, and egui pinches only on one.
            WindowEvent::Touch(touch) => {
                Event::Window(WindowEvent::Touch(Touch { device_id: DeviceId::dummy(), ..touch }))
            }
            // egui knows Cmd only in a build for macOS.
            WindowEvent::ModifiersChanged(held) if held.state().super_key() => {
                let held = held.state() | ModifiersState::CONTROL;
                Event::Window(WindowEvent::ModifiersChanged(held.into()))
            }
            event => Event::Window(event),
        };
        self.events.try_send(Some(event)).ok();
    }
}

fn listener<T: wasm_bindgen::convert::FromWasmAbi + 'static>(
    events: &Sender<Option<Event>>,
    event_of: impl Fn(T) -> Option<Event> + 'static,
) -> js_sys::Function {
    let events = events.clone();
    let send = move |value: T| drop(events.try_send(event_of(value)));
    Closure::<dyn Fn(T)>::new(send).into_js_value().unchecked_into()
}

/// Runs `program` until it ends. The page decides the size of its canvas.
pub async fn run(program: &mut impl Program, _: Option<UVec2>, _: bool) -> Result<()> {
    let ((opened, window), (sender, events)) =
        (async_channel::bounded(1), async_channel::unbounded());
    host::listen(
        &listener(&sender, |entries| files::receive(entries).map(Event::Open)),
        &listener(&sender, |link: String| Some(Event::Open(link.into()))),
        &listener(&sender, |text| Some(Event::Paste(text))),
    );
    let relay = Relay { window: opened, events: sender.clone() };
    EventLoop::new().map_err(cannot_open)?.spawn_app(relay);
    program.open(window.recv().await.map_err(cannot_open)?).await;
    program.handle(Event::Away(host::is_hidden())).await;
    drive(program, &sender, &events).await;
    program.close().await;
    Ok(())
}

async fn drive(
    program: &mut impl Program,
    sender: &Sender<Option<Event>>,
    events: &Receiver<Option<Event>>,
) {
    let mut alarm: Option<Instant> = None;
    while let Some(wake_at) = program.tick().await {
        if alarm.is_none_or(|alarm| wake_at < alarm) {
            let sender = sender.clone();
            alarm = Some(wake_at);
            wasm_bindgen_futures::spawn_local(async move {
                loop {
                    super::sleep(wake_at.duration_since(Instant::now())).await;
                    if wake_at <= Instant::now() + TIMER_SLACK {
                        break;
                    }
                }
                sender.try_send(None).ok();
            });
        }
        for _ in 0..events.len().max(1) {
            match events.recv().await {
                Ok(Some(event)) => program.handle(event).await,
                // An alarm that an earlier one has replaced sets no other.
                _ => drop(alarm.take_if(|alarm| *alarm <= Instant::now() + TIMER_SLACK)),
            }
        }
    }
}

pub fn create_surface(
    instance: &wgpu::Instance,
    window: &Arc<Window>,
) -> Result<wgpu::Surface<'static>> {
    instance.create_surface(window.clone()).map_err(cannot_open)
}

pub fn set_title(_: &Window, title: &str) {
    host::set_title(title);
}

/// Hands the browser what egui has copied.
pub fn take_copied(output: &mut egui::PlatformOutput) {
    output.commands.retain(|command| {
        let egui::OutputCommand::CopyText(text) = command else { return true };
        host::copy(text);
        false
    });
}

/// Says in words what the canvas shows, for a screen reader.
pub fn narrate(text: impl FnOnce() -> String) {
    host::narrate(&text());
}

/// What a link's fragment follows.
pub fn address() -> Option<String> {
    Some(host::address())
}

/// It is only for opening, since a download needs no place.
pub fn choose_file(
    _: Option<&str>,
    _: &[&str],
) -> impl AsyncFnOnce() -> Option<PathBuf> + Send + use<> {
    async || files::receive(host::pick_files().await)
}
