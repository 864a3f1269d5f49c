//! Pictures in any usual pair of symbols. Plaintext, in `.` and `O`, is the one that has a fast
//! path.

use super::prose;
use crate::error::{Code, Error, Result, quote};
use crate::format::plaintext::{self, RowReader};
use crate::format::shared::document::{Anchor, Content, Document, Settings, invalid};
use crate::format::shared::lines::{Line, Lines, words};
use crate::geometry::{Point, Rect};
use crate::pattern::RowBuilder;

/// The symbols for a dead cell.
const DEAD: &str = ".-_·□◻";
/// The symbols for a live cell.
const LIVE: &str = "Oo*#Xx@█■◼";

/// The state that a character stands for: true for live, false for dead, `None` if it is no symbol.
pub fn state(mark: char) -> Option<bool> {
    if DEAD.contains(mark) {
        Some(false)
    } else if LIVE.contains(mark) {
        Some(true)
    } else {
        None
    }
}

/// Whether a line has only symbols and blanks, and is no comment.
pub fn is_row(line: Line) -> bool {
    if line.text.is_empty() {
        return false;
    }
    plaintext::is_row(line) || (after_cells(line).is_empty() && !is_remark(line))
}

/// Whether a line is a row with both a dead and a live cell.
pub fn has_both_states(line: Line) -> bool {
    let has_one_of = |symbols: &str| line.as_str().contains(|mark| symbols.contains(mark));
    is_row(line) && has_one_of(DEAD) && has_one_of(LIVE)
}

/// What is left of a line after its symbols and blanks.
fn after_cells(line: Line<'_>) -> &str {
    line.as_str()
        .trim_start_matches(|mark: char| mark.is_ascii_whitespace() || state(mark).is_some())
}

/// Whether a line starts with `#` and has letters, so that it may be a comment. Life 1.05's `#R`
/// and `#P` are not: skipping them would lose a rule or a position.
fn is_remark(line: Line) -> bool {
    let cells = || &line.text[..line.text.len() - after_cells(line).len()];
    line.starts_with(b'#')
        && line.text.iter().any(|mark| mark.is_ascii_alphabetic() && !b"Oo".contains(mark))
        && !cells().contains(&b'.')
        && line.directive("#R").or(line.directive("#P")).is_none()
}

/// Whether a line is words, and could not be cells with a mistake or a remark in them.
fn is_title(line: Line) -> bool {
    const SAMPLE: usize = 200;
    let marks = line.as_str().chars().take(SAMPLE).filter(|mark| !mark.is_ascii_whitespace());
    let (symbols, others): (Vec<_>, Vec<_>) = marks.partition(|&mark| state(mark).is_some());
    let is_words = others.iter().any(|mark| mark.is_alphabetic())
        && others.iter().any(|&other| other != others[0])
        && others.len() >= symbols.len();
    // `.O. top row` is no title, but `-- Glider --` is.
    let is_cells = |word: &str| word.chars().all(|mark| state(mark).is_some());
    let mut words = line.as_str().split_ascii_whitespace();
    let starts_with_cells =
        words.next().is_some_and(is_cells) && !words.next_back().is_some_and(is_cells);
    is_words && !starts_with_cells && !line.starts_with(b'#') && !others.contains(&'$')
}

/// Whether a line is a comment. If `#` is a cell in this picture, a `#` comment needs a word that
/// stands apart, since a mistyped row has none.
fn is_comment(line: Line, has_hash_cells: bool) -> bool {
    if line.starts_with(b'!') {
        return true;
    }
    if !is_remark(line) || after_cells(line).is_empty() {
        return false;
    }
    let is_word =
        |word: &[u8]| word.len() > 1 && word.iter().any(|&mark| state(mark.into()).is_none());
    !has_hash_cells || words(line.text).skip(1).any(is_word)
}

/// Reads a picture, with any titles and any size above it. A picture with a size is a board.
pub fn read(lines: Lines, mut settings: Settings) -> Result<Document> {
    let mut picture = PictureReader {
        cells: RowBuilder::new(lines.budget)?,
        rows: RowReader::default(),
        size: None,
        symbols: Symbols::default(),
        gap: None,
        area: Rect::default(),
        narrowest: i128::MAX,
        y: 0,
    };
    let has_hash_cells = lines.contain(b'#')
        && lines.clone().first(|line| line.text.contains(&b'#') && is_row(line))?.is_some();
    let mut below = lines.clone();
    let mut last_title: Option<Line> = None;
    let mut last_line = 0;
    while let Some(line) = below.first(|line| !is_comment(line, has_hash_cells))? {
        let has_rows = !picture.area.is_empty();
        if line.text.is_empty() {
            if has_rows {
                picture.y += 1;
            }
            continue;
        }
        last_line = line.number;
        let may_be_a_heading = !has_rows && picture.size.is_none();
        if may_be_a_heading {
            if let Some([rows, columns]) = prose::size_in(line) {
                picture.size = Some(Rect::new(Point::ORIGIN, columns, rows));
                if let Some(title) = last_title {
                    prose::read_counter(title, &mut settings)?;
                }
                continue;
            }
            if is_title(line) {
                last_title = Some(line);
                continue;
            }
            let follows_a_title = last_title.is_some_and(|title| title.number + 1 == line.number);
            if is_underline(line, follows_a_title, below.clone())? {
                continue;
            }
        }
        picture.read_row(line, last_title.is_none()).map_err(|error| line.locate(error))?;
    }
    picture.check_the_whole(last_line)?;
    if let Some(last_title) = last_title {
        for line in lines {
            let line = line?;
            if line.number > last_title.number {
                break;
            }
            let is_a_title = !is_comment(line, has_hash_cells) && is_title(line);
            if is_a_title && picture.has_a_row_in(line.as_str()) {
                return Err(prose::holds_a_row(line));
            }
        }
    }
    let cells = picture.cells.finish()?;
    let content = match picture.size {
        Some(size) => Content::Board(cells.to_grid(size)?),
        None => Content::File(cells, Anchor::Picture(picture.area)),
    };
    Ok(Document { content, settings })
}

/// Whether a line above the picture is an underline. A line of `=` always is. Hyphens are one only
/// right below a title, and only if the next row is unlike them; otherwise they are a dead row.
fn is_underline(line: Line, follows_a_title: bool, mut below: Lines) -> Result<bool> {
    if line.text.iter().all(|&mark| mark == b'=') {
        return Ok(true);
    }
    if !follows_a_title || !prose::is_underline(line) {
        return Ok(false);
    }
    let Some(next) = below.first(|next| !next.text.is_empty())? else { return Ok(false) };
    let is_alike = |mark: &char| *mark == '-' || state(*mark) == Some(true);
    Ok(next.as_str().chars().filter(is_alike).count() != line.text.len())
}

/// A picture whose rows are being read.
struct PictureReader<'a> {
    cells: RowBuilder,
    rows: RowReader,
    /// The size that a heading gives, as in the Life kata.
    size: Option<Rect>,
    symbols: Symbols,
    /// The spacing of the cells, once a row has had two of them.
    gap: Option<Gap<'a>>,
    /// The rectangle that the rows so far cover.
    area: Rect,
    /// The width of the shortest row so far.
    narrowest: i128,
    /// The y of the next row.
    y: i128,
}

/// The first symbol that a picture has used for each state.
#[derive(Clone, Copy, Default)]
struct Symbols {
    dead: Option<char>,
    live: Option<char>,
}

/// The blanks that stand between two cells of a row. There may be none.
#[derive(Clone, Copy)]
struct Gap<'a> {
    blanks: &'a str,
    /// The number of the first line that has two cells.
    line: usize,
}

impl<'a> PictureReader<'a> {
    /// Adds a row to the picture. Only a picture with no title `may_be_plaintext`, which may mix
    /// its symbols for a live cell.
    fn read_row(&mut self, line: Line<'a>, may_be_plaintext: bool) -> Result<()> {
        let width = if may_be_plaintext && self.is_plaintext_so_far() && plaintext::is_row(line) {
            self.read_plaintext(line)?
        } else {
            self.read_symbols(line)?
        };
        if let Some(size) = self.size {
            if size.width() != width {
                return Err(Code::NotRectangular.because(format!(
                    "The row has {width} cells, but the heading says {}. It gives rows, then columns.",
                    size.width()
                )));
            }
            if self.y != self.area.bottom {
                return Err(invalid(
                    "A picture with a size has no blank lines among its rows. Remove them.",
                ));
            }
        }
        self.area = self.area.union(Rect::new(Point::new(0, self.y), width, 1));
        self.narrowest = self.narrowest.min(width);
        self.y += 1;
        Ok(())
    }

    fn is_plaintext_so_far(&self) -> bool {
        matches!(self.symbols.dead, None | Some('.'))
            && matches!(self.symbols.live, None | Some('O' | 'o' | '*'))
            && !self.is_spaced()
    }

    /// Whether blanks stand between the cells.
    fn is_spaced(&self) -> bool {
        self.gap.is_some_and(|gap| !gap.blanks.is_empty())
    }

    /// Reads a row of plaintext by the fast path, and returns its width.
    fn read_plaintext(&mut self, line: Line<'a>) -> Result<i128> {
        let corner = Point::new(0, self.y);
        self.rows.read(line, corner, |start, bits| self.cells.add_bits(start, bits))?;
        if self.symbols.dead.is_none() && line.text.contains(&b'.') {
            self.symbols.dead = Some('.');
        }
        if self.symbols.live.is_none() {
            self.symbols.live =
                line.text.iter().find(|&&mark| mark != b'.').map(|&mark| mark.into());
        }
        if self.gap.is_none() && line.text.len() > 1 {
            self.gap = Some(Gap { blanks: "", line: line.number });
        }
        Ok(line.text.len() as i128)
    }

    /// Reads a row in any symbols, and returns its width.
    fn read_symbols(&mut self, line: Line<'a>) -> Result<i128> {
        let strays = after_cells(line);
        if !strays.is_empty() {
            return Err(not_a_row(strays.as_bytes(), self.area.is_empty()));
        }
        self.rows.check_indent(line)?;
        let mut marks = line.as_str().chars();
        let mut x = 0;
        while let Some(symbol) = marks.next() {
            let is_live = self.read_symbol(symbol)?;
            self.cells.add_bits(Point::new(x, self.y), is_live.into())?;
            let after = marks.as_str();
            let rest = after.trim_ascii_start();
            if !rest.is_empty() {
                let blanks = &after[..after.len() - rest.len()];
                let first_gap = self.gap.get_or_insert(Gap { blanks, line: line.number });
                if blanks != first_gap.blanks {
                    return Err(invalid(
                        "The cells are not evenly spaced. If the blanks are dead cells, write them as `.`.",
                    ));
                }
            }
            marks = rest.chars();
            x += 1;
        }
        Ok(x)
    }

    /// Says whether a symbol is a live cell. It refuses a second symbol for the same state.
    fn read_symbol(&mut self, symbol: char) -> Result<bool> {
        if self.symbols.live == Some(symbol) {
            return Ok(true);
        }
        if self.symbols.dead == Some(symbol) {
            return Ok(false);
        }
        let is_live = LIVE.contains(symbol);
        let known = if is_live { &mut self.symbols.live } else { &mut self.symbols.dead };
        if let Some(first) = known {
            return Err(invalid(format!(
                "The picture has both `{first}` and `{symbol}` for a {} cell. Keep to one symbol for each state.",
                if is_live { "live" } else { "dead" }
            )));
        }
        *known = Some(symbol);
        Ok(is_live)
    }

    /// Refuses the faults that show only when all rows have been read.
    fn check_the_whole(&self, last_line: usize) -> Result<()> {
        if let Some(size) = self.size {
            if size.height() != self.area.height() {
                let detail = format!(
                    "The picture has {} rows, but its heading says {}. It gives rows, then columns.",
                    self.area.height(),
                    size.height()
                );
                return Err(invalid(detail).on_line(last_line));
            }
        } else if let Some(gap) = self.gap
            && !gap.blanks.is_empty()
            && self.symbols.dead.is_none()
        {
            let detail = "The picture has no dead cell, so its blanks may be dead cells or only \
                          spacing. Write them as `.`, or remove them.";
            return Err(invalid(detail).on_line(gap.line));
        }
        Ok(())
    }

    /// Whether a character could be a cell of this picture.
    fn is_cell(&self, mark: char) -> bool {
        let Some(is_live) = state(mark) else { return false };
        let known = if is_live { self.symbols.live } else { self.symbols.dead };
        known.is_none_or(|known| known == mark)
    }

    /// Whether a title may hold a row. It may if it has a run of this picture's symbols as long as
    /// a row, or if it ends in a shorter run that stands apart and has a live cell.
    fn has_a_row_in(&self, mut title: &str) -> bool {
        if let Some(words) = title.strip_suffix("...")
            && words.ends_with(char::is_alphabetic)
        {
            title = words;
        }
        let is_spaced = self.is_spaced();
        let is_in_a_run =
            |mark: char| self.is_cell(mark) || (is_spaced && mark.is_ascii_whitespace());
        let ends_a_run = |mark: char| !is_in_a_run(mark);
        let first_run = title.split(ends_a_run).next().unwrap_or_default();
        let last_run = title.rsplit(ends_a_run).next().unwrap_or_default();
        if !last_run.is_empty() && first_run.trim() == last_run.trim() {
            return false; // It is decorated, as `-- Glider --` is.
        }

        let cells_in = |run: &str| run.chars().filter(|&mark| self.is_cell(mark)).count() as i128;
        let is_as_long_as_a_row = |run: &str| cells_in(run) >= self.narrowest.max(2);
        if is_as_long_as_a_row(last_run) {
            return true;
        }
        for run in title.split(ends_a_run) {
            // A run of letters alone, such as `oo`, is a part of a word.
            let has_a_sign = run.contains(|mark: char| self.is_cell(mark) && !mark.is_alphabetic());
            if has_a_sign && is_as_long_as_a_row(run) {
                return true;
            }
        }
        let before = &title[..title.len() - last_run.trim_start().len()];
        let stands_apart =
            before.trim_end().ends_with(':') || (before.ends_with(' ') && cells_in(last_run) > 1);
        stands_apart && last_run.contains(|mark| state(mark) == Some(true))
    }
}

/// The error for `text` that stands where a row should.
pub fn not_a_row(text: &[u8], may_be_a_title: bool) -> Error {
    let hint = if may_be_a_title { " If the line is a title, start it with `!`." } else { "" };
    let spaced = |symbols: &str| Vec::from_iter(symbols.chars().map(String::from)).join(" ");
    invalid(format!(
        "{} is not a row of a picture, which has one of `{}` for dead and one of `{}` for live.{hint}",
        quote(text),
        spaced(DEAD),
        spaced(LIVE)
    ))
}
