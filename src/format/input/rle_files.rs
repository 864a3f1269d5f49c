//! Cutting RLE files apart that stand one after another, as `cat *.rle` leaves them.

use memchr::memmem;

use crate::budget::{Budget, Buffer};
use crate::error::Result;
use crate::format::pasted::declaration::declared_by;
use crate::format::rle::{is_body, is_full_header, is_header, is_last_line, starts_a_row};
use crate::format::shared::lines::{Line, Lines};

/// Where one file is in the text, in bytes.
#[derive(Clone, Copy)]
pub struct FileSpan {
    pub start: usize,
    pub end: usize,
}

/// Finds each file. Text that follows a `!` and starts no other file is in none of them.
pub fn split_files(text: &[u8], budget: &Budget) -> Result<Buffer<FileSpan>> {
    let mut splitter = Splitter { text, files: Buffer::new(budget), open: None };
    let mut lines = Lines::new(text, budget);
    while let Some(line) = lines.next() {
        let mut rest = line?;
        while !rest.text.is_empty() {
            rest = part_of(rest, splitter.read(rest, &lines)?);
        }
    }
    if let Some(last) = splitter.open
        && last.has_begun
    {
        splitter.files.push(FileSpan { start: last.start, end: text.len() })?;
    }
    Ok(splitter.files)
}

/// The state of the search for files: those that have ended, and the one that is being read.
struct Splitter<'a> {
    text: &'a [u8],
    files: Buffer<FileSpan>,
    open: Option<OpenFile>,
}

/// A file whose end is yet to come.
#[derive(Clone, Copy, Default)]
struct OpenFile {
    start: usize,
    /// Whether a header or cells have come, and not only comments and the words among them.
    has_begun: bool,
    /// Whether its `x = ..., y = ...` line has come.
    has_size: bool,
    /// The end of its last line so far that is no comment.
    end: usize,
}

impl<'a> Splitter<'a> {
    /// Reads the start of a line, and returns what is left of it. `below` are the lines after it.
    fn read(&mut self, line: Line<'a>, below: &Lines) -> Result<&'a [u8]> {
        let offset = line.text.as_ptr().addr() - self.text.as_ptr().addr();
        let Some(file) = &mut self.open else {
            let Some(start) = start_of_a_file(line, below.clone())? else { return Ok(b"") };
            self.open = Some(OpenFile { start: offset + start, ..OpenFile::default() });
            return Ok(&line.text[start..]);
        };
        file.has_begun |= begins_a_pattern(line);
        if !file.has_begun || !line.has_content() {
            return Ok(b"");
        }
        if file.has_size && is_full_header(line) {
            // The file lacks its `!`. The comments above this header belong to the next one.
            self.files.push(FileSpan { start: file.start, end: file.end })?;
            let start = self.text.len() - self.text[file.end..].trim_ascii_start().len();
            *file = OpenFile { start, ..OpenFile::default() };
            return Ok(line.text);
        }
        file.has_size |= is_full_header(line);
        file.end = offset + line.text.len();
        if is_header(line) {
            return Ok(b"");
        }
        let Some(mark) = memchr::memchr(b'!', line.text) else { return Ok(b"") };
        self.files.push(FileSpan { start: file.start, end: offset + mark + 1 })?;
        self.open = None;
        Ok(line.text[mark + 1..].trim_ascii_start())
    }
}

/// Whether a line is a header or cells, and so no part of the remarks above a pattern.
fn begins_a_pattern(line: Line) -> bool {
    is_header(line) || declared_by(line).is_some() || starts_a_row(line) || is_last_line(line)
}

/// Where the next file starts in a line that follows a `!`.
fn start_of_a_file(line: Line, mut below: Lines) -> Result<Option<usize>> {
    if line.starts_with(b'#') || is_header(line) {
        return Ok(Some(0));
    }
    // A file that ends in words and no line break leaves them before the next one's first line.
    if let Some(start) = memmem::find(line.text, b"#CXRLE") {
        return Ok(Some(start));
    }
    let Some(start) = last_x_key(line.text) else { return Ok(None) };
    if !is_full_header(part_of(line, &line.text[start..])) {
        return Ok(None);
    }
    // Words may mention an x and a y too, but no cells follow those.
    let has_cells = below.first(Line::has_content)?.is_some_and(|next| is_body(next.text));
    Ok(has_cells.then_some(start))
}

/// The place of the last `x =`.
fn last_x_key(text: &[u8]) -> Option<usize> {
    for equals in memchr::memrchr_iter(b'=', text) {
        if let Some(before_key) = text[..equals].trim_ascii_end().strip_suffix(b"x") {
            return Some(before_key.len());
        }
    }
    None
}

/// The end of a line, as if it were a line of its own.
fn part_of<'a>(line: Line<'a>, text: &'a [u8]) -> Line<'a> {
    Line { number: line.number, text, untrimmed: text }
}
