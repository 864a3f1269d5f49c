//! PNG and GIF, in two colours, or three with grid lines.

use std::io::{self, Write};
use std::time::Duration;

use super::view::View;
use crate::cost::{self, Work};
use crate::error::Result;
use crate::pattern::Pattern;

/// Red, green and blue for dead cells, for live ones, and for any lines.
pub type Palette = [[u8; 3]];

/// The longest delay between frames that a GIF can hold.
pub const LONGEST_DELAY: Duration = Duration::from_millis(10 * u16::MAX as u64);
/// The shortest delay that is written. Browsers play a shorter one as 100 ms.
const SHORTEST_DELAY: Duration = Duration::from_millis(20);

pub fn write_png(
    pattern: Pattern,
    view: View,
    palette: &Palette,
    mut out: impl Write,
) -> Result<()> {
    let (width, height) = view.size();
    let pixels = view.draw(pattern)?;
    // The encoder would turn an error of `out` into mere text, so it gets a buffer that cannot
    // fail.
    let _memory = pattern.budget().reserve(pixels.len() / 8 * palette.len())?;
    let mut bytes = Vec::new();
    let mut encoder = png::Encoder::new(&mut bytes, width.into(), height.into());
    encoder.set_color(png::ColorType::Indexed);
    let depth = if palette.len() > 2 { png::BitDepth::Two } else { png::BitDepth::One };
    encoder.set_depth(depth);
    encoder.set_palette(palette.as_flattened());
    let mut writer = encoder.write_header().map_err(io::Error::other)?;
    let mut stream = writer.stream_writer().map_err(io::Error::other)?;
    let bits = depth as usize;
    for row in pixels.chunks(width.into()) {
        pattern.budget().spend(cost::render::PIXEL * row.len() as Work)?;
        let packed: Vec<u8> = row.chunks(8 / bits).map(|pixels| pack(pixels, bits)).collect();
        stream.write_all(&packed)?;
    }
    stream.finish().map_err(io::Error::other)?;
    writer.finish().map_err(io::Error::other)?;
    Ok(out.write_all(&bytes)?)
}

/// Packs pixels of this many `bits` into a byte, with the first pixel at the top.
fn pack(pixels: &[u8], bits: usize) -> u8 {
    let mut byte = 0;
    let mut shift = 8;
    for pixel in pixels {
        shift -= bits;
        byte |= pixel << shift;
    }
    byte
}

/// A GIF that loops for ever.
pub struct Animation<W: Write> {
    encoder: gif::Encoder<W>,
    /// The delay between frames, in hundredths of a second.
    hundredths: u16,
}

impl<W: Write> Animation<W> {
    pub fn new(view: View, palette: &Palette, delay: Duration, out: W) -> Result<Self> {
        let (width, height) = view.size();
        let mut encoder =
            gif::Encoder::new(out, width, height, palette.as_flattened()).map_err(from_gif)?;
        encoder.set_repeat(gif::Repeat::Infinite).map_err(from_gif)?;
        let hundredths = ((delay.max(SHORTEST_DELAY).as_millis() + 5) / 10) as u16;
        Ok(Self { encoder, hundredths })
    }

    /// Draws one more frame. `view` must have the size of the one that the animation began with.
    pub fn add_frame(&mut self, pattern: Pattern, view: View) -> Result<()> {
        let (width, height) = view.size();
        let pixels = view.draw(pattern)?;
        // The encoder compresses a whole frame into a buffer of its own.
        let _memory = pattern.budget().reserve(pixels.len() / 2)?;
        let compressing = cost::render::PIXEL * pixels.len() as Work;
        pattern.budget().spend(cost::render::GIF_FRAME + compressing)?;
        let frame = gif::Frame {
            width,
            height,
            delay: self.hundredths,
            buffer: (*pixels).into(),
            ..Default::default()
        };
        Ok(self.encoder.write_frame(&frame).map_err(from_gif)?)
    }

    pub fn finish(self) -> Result<()> {
        self.encoder.into_inner().map_err(from_gif)?;
        Ok(())
    }
}

/// Passes the writer's own error on unchanged, since it may say that the reply is too large.
fn from_gif(error: gif::EncodingError) -> io::Error {
    match error {
        gif::EncodingError::Io(error) => error,
        error => io::Error::other(error),
    }
}
