//! Decoding the pictures of `/render`.

use std::io::Cursor;

use super::Reply;

/// Rows of colours as 0xRRGGBB.
pub type Pixels = Vec<Vec<u32>>;

impl Reply {
    #[track_caller]
    pub fn png(&self) -> Pixels {
        assert_eq!(self.header("content-type"), "image/png", "{}", self.text());
        let mut decoder = png::Decoder::new(Cursor::new(&self.body));
        decoder.set_transformations(png::Transformations::EXPAND);
        let mut reader = decoder.read_info().unwrap();
        let mut bytes = vec![0; reader.output_buffer_size().unwrap()];
        let frame = reader.next_frame(&mut bytes).unwrap();
        pixels(&bytes, frame.width as usize, 3)
    }

    /// Each frame of a GIF that must loop for ever, with its delay in milliseconds.
    #[track_caller]
    pub fn gif(&self) -> Vec<(Pixels, u32)> {
        assert_eq!(self.header("content-type"), "image/gif", "{}", self.text());
        let mut options = gif::DecodeOptions::new();
        options.set_color_output(gif::ColorOutput::RGBA);
        let decoder = options.read_info(&self.body[..]).unwrap();
        assert_eq!(decoder.repeat(), gif::Repeat::Infinite);
        let frames = decoder.into_iter().map(Result::unwrap);
        frames
            .map(|frame| {
                (pixels(&frame.buffer, frame.width.into(), 4), 10 * u32::from(frame.delay))
            })
            .collect()
    }
}

fn pixels(bytes: &[u8], width: usize, channels: usize) -> Pixels {
    let colour = |pixel: &[u8]| u32::from_be_bytes([0, pixel[0], pixel[1], pixel[2]]);
    bytes.chunks(width * channels).map(|row| row.chunks(channels).map(colour).collect()).collect()
}
