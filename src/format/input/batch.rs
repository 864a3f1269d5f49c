//! What the text of a batch holds: RLE files one after another, or a request on each line.
//!
//! Any other file is refused, since each of its rows would pass for a pattern.

use bytes::Bytes;

use super::recognise::{InputFormat, recognise};
use super::rle_files::split_files;
use crate::budget::{Budget, Buffer};
use crate::error::{Code, Error, Result, quote};
use crate::format::pasted::declaration::DeclaredFormat;
use crate::format::pasted::{matrix, prose, unwrap};
use crate::format::shared::lines::{Line, Lines};
use crate::format::{named, pbm, rle};

pub use super::rle_files::FileSpan;

/// The text of a batch, by the way in which it holds its requests.
pub enum BatchText {
    /// One request on each line.
    Lines(Bytes),
    /// RLE files one after another, each of which is a request.
    RleFiles { text: Bytes, files: Buffer<FileSpan> },
}

impl BatchText {
    /// Tells how `text` holds its requests, or refuses it as one file. It must have been decoded.
    pub fn recognise(text: Bytes, budget: &Budget) -> Result<Self> {
        let is_image = pbm::has_signature(&text);
        // Files that were joined may each have brought a byte order mark.
        let text = if is_image { text } else { unwrap::with_plain_blanks(text, budget)? };
        let mut lines = Lines::new(&text, budget);
        if lines.clone().first(Line::has_content)?.is_some_and(rle::is_header) {
            let files = split_files(&text, budget)?;
            return Ok(Self::RleFiles { text, files });
        }
        if let Some(first) = lines.first(|line| !line.text.is_empty())?
            && (is_image || starts_a_file(first, lines)? || starts_a_matrix(first, &text, budget)?)
        {
            return Err(file_as_a_batch(first));
        }
        Ok(Self::Lines(text))
    }
}

/// Refuses a line that is not JSON, a name, an apgcode, or an RLE that ends in `!`.
pub fn check_line(line: &[u8], budget: &Budget) -> Result<()> {
    let line = line.trim_ascii();
    let format = recognise(line, budget)?.format;
    if is_a_request(line, format) {
        return Ok(());
    }
    let advice = match named::nearest(line) {
        Some(name) => format!("The nearest name is `{name}`."),
        None => "Put any other file in a line of JSON, as its `pattern`.".into(),
    };
    Err(Code::InvalidPattern.because(format!(
        "{} is not a request. A line of a batch is JSON, a name, an apgcode, or an RLE that ends \
         in `!`. {advice}",
        quote(line)
    )))
}

/// Whether a line of this format is a whole request.
fn is_a_request(line: &[u8], format: InputFormat) -> bool {
    match format {
        InputFormat::Object | InputFormat::Array | InputFormat::Name(_) | InputFormat::Apgcode => {
            true
        }
        InputFormat::BareRle => rle::ends_at_its_first_bang(line),
        _ => false,
    }
}

/// Whether a line is a comment, a header or a row of a file. `below` are the lines after it.
fn starts_a_file(first: Line, mut below: Lines) -> Result<bool> {
    let budget = below.budget;
    if prose::is_comment(first) {
        return Ok(true);
    }
    let format = recognise(first.text, budget)?.format;
    if is_a_request(first.text, format) {
        return Ok(false);
    }
    if matches!(
        format,
        InputFormat::Table
            | InputFormat::Picture
            | InputFormat::Declared(DeclaredFormat::Macrocell)
    ) {
        return Ok(true);
    }
    if rle::is_body(first.text) {
        return Ok(!first.text.contains(&b'!'));
    }
    // Any words may head a table, so only the row below them tells.
    let Some(second) = below.first(|line| !line.text.is_empty())? else { return Ok(false) };
    Ok(recognise(second.text, budget)?.format == InputFormat::Table)
}

/// Whether the text is one matrix, which `first` leaves open or of which it is one row.
fn starts_a_matrix(first: Line, text: &[u8], budget: &Budget) -> Result<bool> {
    let opened = memchr::memchr3_iter(b'[', b'(', b'{', first.text).count();
    let closed = memchr::memchr3_iter(b']', b')', b'}', first.text).count();
    let inside = first.after("[").unwrap_or_default().trim_ascii_start();
    let is_one_row = inside.first().is_some_and(u8::is_ascii_alphanumeric);
    if opened <= closed && !is_one_row {
        return Ok(false);
    }
    match matrix::read(text, budget) {
        Ok(_) => Ok(true),
        Err(error) if error.code.is_about_input() => Ok(false),
        Err(error) => Err(error),
    }
}

fn file_as_a_batch(first: Line) -> Error {
    let detail = format!(
        "{} starts a file, but a batch has a request on each line, or else RLE files with their \
         headers. Run the file without a batch, or put it in a line of JSON, as its `pattern`.",
        quote(first.text)
    );
    Code::InvalidRequest.because(detail).on_line(first.number)
}
