//! A thud for each kill in view. The bigger the prey, the lower the pitch.

use std::f32::consts::TAU;
use std::sync::mpsc::{Receiver, SyncSender, sync_channel};

use crate::error::{Error, Result};

/// The pitch of a prey of no size, in hertz. The largest is [`OCTAVES`] lower.
const HIGHEST_PITCH: f32 = 440.0;
const OCTAVES: f32 = 2.5;
const THUD_SECONDS: f32 = 0.25;
const MAX_VOICES: usize = 8;
/// A massacre would be a drone without a pause between two thuds.
const LEAST_GAP_SECONDS: f32 = 0.035;
const LOUDNESS: f32 = 0.3;

/// Turns the sizes of prey, from 0 to 1, into samples.
struct Mixer {
    sizes: Receiver<f32>,
    seconds_per_sample: f32,
    /// Each thud's pitch, and the seconds since it began.
    voices: Vec<(f32, f32)>,
}

impl Mixer {
    fn sample(&mut self) -> f32 {
        let has_rested = self.voices.last().is_none_or(|(_, age)| *age > LEAST_GAP_SECONDS);
        if has_rested && self.voices.len() < MAX_VOICES {
            let pitch = |size: f32| HIGHEST_PITCH * (-OCTAVES * size.clamp(0.0, 1.0)).exp2();
            self.voices.extend(self.sizes.try_recv().ok().map(|size| (pitch(size), 0.0)));
        }
        let mut sum = 0.0;
        for (pitch, age) in &mut self.voices {
            // It starts sharp and falls at once, as a drum does.
            let cycles = *pitch * (*age + 0.008 * (1.0 - (-*age / 0.015).exp()));
            let envelope = (*age / 0.003).min(1.0) * (1.0 - *age / THUD_SECONDS).powi(4);
            sum += envelope * (TAU * cycles).sin();
            *age += self.seconds_per_sample;
        }
        self.voices.retain(|(_, age)| *age < THUD_SECONDS);
        (LOUDNESS * sum).tanh()
    }
}

pub struct Speaker {
    sizes: SyncSender<f32>,
    /// It plays for as long as this lives.
    _stream: Box<dyn std::any::Any>,
}

impl Speaker {
    pub fn open() -> Result<Self> {
        let (sizes, queue) = sync_channel(3);
        let mixer = |rate: u32| Mixer {
            sizes: queue,
            seconds_per_sample: 1.0 / rate as f32,
            voices: Vec::with_capacity(MAX_VOICES),
        };
        let stream = output(mixer).map_err(|why| Error::input(format!("No sound: {why}")))?;
        Ok(Self { sizes, _stream: stream })
    }

    /// What the mixer has no room for is left out, so the sound never lags.
    pub fn play(&self, sizes: &[f32]) {
        sizes.iter().try_for_each(|size| self.sizes.try_send(*size)).ok();
    }
}

#[cfg(any(feature = "sound", windows, target_os = "macos", target_family = "wasm"))]
fn output(mixer: impl FnOnce(u32) -> Mixer) -> Result<Box<dyn std::any::Any>, String> {
    use cpal::traits::{DeviceTrait, HostTrait, StreamTrait};
    use cpal::{FromSample, SampleFormat, SizedSample};

    fn stream<T: SizedSample + FromSample<f32>>(
        device: &cpal::Device,
        config: cpal::StreamConfig,
        mut mixer: Mixer,
    ) -> Result<cpal::Stream, cpal::Error> {
        let channels = usize::from(config.channels).max(1);
        let fill = move |samples: &mut [T], _: &cpal::OutputCallbackInfo| {
            samples
                .chunks_mut(channels)
                .for_each(|frame| frame.fill(T::from_sample(mixer.sample())));
        };
        device.build_output_stream(config, fill, |error| log::warn!("sound: {error}"), None)
    }

    // ALSA would print its own account of a missing device. From now on that goes to a buffer.
    #[cfg(target_os = "linux")]
    drop(alsa::Output::local_error_handler());

    let unusable = |error| format!("there is no usable audio device ({error})");
    let device = cpal::default_host().default_output_device().ok_or("there is no audio device")?;
    let config = device.default_output_config().map_err(unusable)?;
    let mixer = mixer(config.sample_rate());
    let stream = match config.sample_format() {
        SampleFormat::I16 => stream::<i16>(&device, config.into(), mixer),
        SampleFormat::I32 => stream::<i32>(&device, config.into(), mixer),
        _ => stream::<f32>(&device, config.into(), mixer),
    };
    let stream = stream.and_then(|stream| stream.play().map(|()| stream)).map_err(unusable)?;
    Ok(Box::new(stream))
}

#[cfg(not(any(feature = "sound", windows, target_os = "macos", target_family = "wasm")))]
fn output(_: impl FnOnce(u32) -> Mixer) -> Result<Box<dyn std::any::Any>, String> {
    // The mixer stays compiled, and so tested, in a build without a device to play it on.
    let _ = Mixer::sample;
    Err("this teem was built without it. Install it with `--features sound`, which needs ALSA's \
        headers (libasound2-dev)."
        .to_owned())
}

#[cfg(test)]
mod tests {
    use super::*;

    const RATE: usize = 48_000;

    fn rendered(sizes: &[f32]) -> Vec<f32> {
        let (sender, queue) = sync_channel(sizes.len());
        sizes.iter().for_each(|size| sender.send(*size).unwrap());
        let seconds_per_sample = 1.0 / RATE as f32;
        let mut mixer = Mixer { sizes: queue, seconds_per_sample, voices: Vec::new() };
        (0..RATE).map(|_| mixer.sample()).collect()
    }

    #[test]
    fn the_pitch_falls_with_the_size_of_the_prey() {
        for (size, hertz) in [(0.0, 440.0), (0.4, 220.0), (0.8, 110.0)] {
            let samples = rendered(&[size]);
            let rising = |i: &usize| samples[*i] < 0.0 && samples[i + 1] >= 0.0;
            let crossings: Vec<usize> = (RATE / 15..RATE / 5).filter(rising).collect();
            let span = (crossings[crossings.len() - 1] - crossings[0]) as f32 / RATE as f32;
            let found = (crossings.len() - 1) as f32 / span;
            assert!((found / hertz - 1.0).abs() < 0.01, "size {size} gave {found} Hz");
            assert!(samples[RATE / 3..].iter().all(|sample| *sample == 0.0));
        }
    }

    #[test]
    fn a_massacre_does_not_clip() {
        let peak = rendered(&[0.5; 100]).iter().fold(0.0, |peak, s| s.abs().max(peak));
        assert!((0.1..0.9).contains(&peak), "{peak}");
    }
}
