//! Pictures in any usual pair of symbols. Plaintext, in `.` and `O`, is the one that has a fast path.

use super::prose;
use crate::error::{Code, Error, Result, quote};
use crate::format::plaintext::{self, RowReader};
use crate::format::shared::document::{Anchor, Content, Document, Settings, invalid};
use crate::format::shared::lines::{Line, Lines, words};
use crate::geometry::{Point, Rect};
use crate::pattern::RowBuilder;

const DEAD: &str = ".-_·□◻";
const LIVE: &str = "Oo*#Xx@█■◼";

/// Whether a character is a live cell, if it is a symbol at all.
pub fn state(mark: char) -> Option<bool> {
    if DEAD.contains(mark) { Some(false) } else { LIVE.contains(mark).then_some(true) }
}

pub fn is_row(line: Line) -> bool {
    !line.text.is_empty()
        && (plaintext::is_row(line) || after_cells(line).is_empty() && !is_remark(line))
}

pub fn has_both_states(line: Line) -> bool {
    is_row(line) && [DEAD, LIVE].iter().all(|all| line.as_str().contains(|mark| all.contains(mark)))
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

pub fn read(lines: Lines, mut settings: Settings) -> Result<Document> {
    let mut picture = Picture {
        cells: RowBuilder::new(lines.budget)?,
        rows: RowReader::default(),
        size: None,
        symbols: [None; 2],
        gap: None,
        area: Rect::default(),
        narrowest: i128::MAX,
        y: 0,
    };
    // `#` may be a cell too. Then a comment needs a word that stands apart, as a mistyped row has none.
    let has_hash_cells = lines.contain(b'#')
        && lines.clone().first(|line| line.text.contains(&b'#') && is_row(line))?.is_some();
    let is_comment = |line: Line| {
        let is_word =
            |word: &[u8]| word.len() > 1 && word.iter().any(|&mark| state(mark.into()).is_none());
        line.starts_with(b'!')
            || is_remark(line)
                && !after_cells(line).is_empty()
                && (!has_hash_cells || words(line.text).skip(1).any(is_word))
    };
    let (mut below, mut title, mut last_line) = (lines.clone(), None, 0);
    while let Some(line) = below.first(|line| !is_comment(line))? {
        let is_above = picture.area.is_empty() && picture.size.is_none();
        let follows_a_title = title.is_some_and(|title: Line| title.number + 1 == line.number);
        if line.text.is_empty() {
            picture.y += i128::from(!picture.area.is_empty());
            continue;
        } else if is_above && let Some([rows, columns]) = prose::size_in(line) {
            picture.size = Some(Rect::new(Point::ORIGIN, columns, rows));
            title.map_or(Ok(()), |title| prose::read_counter(title, &mut settings))?;
        } else if is_above && is_title(line) {
            title = Some(line);
        } else if !(is_above && is_underline(line, follows_a_title, below.clone())?) {
            picture.read_row(line, title.is_none()).map_err(|error| line.locate(error))?;
        }
        last_line = line.number;
    }
    picture.check_the_whole(last_line)?;
    if let Some(last) = title {
        let holds_a_row =
            |line| !is_comment(line) && is_title(line) && picture.has_a_row_in(line.as_str());
        let found = lines.clone().first(|line| line.number > last.number || holds_a_row(line))?;
        found
            .filter(|line| line.number <= last.number)
            .map_or(Ok(()), |line| Err(prose::holds_a_row(line)))?;
    }
    let cells = picture.cells.finish()?;
    let content = match picture.size {
        Some(size) => Content::Board(cells.to_grid(size)?),
        None => Content::File(cells, Anchor::Picture(picture.area)),
    };
    Ok(Document { content, settings })
}

/// Hyphens right below a title are a dead row if the next row is like them.
fn is_underline(line: Line, follows_a_title: bool, mut below: Lines) -> Result<bool> {
    if !prose::is_underline(line) || line.starts_with(b'=') || !follows_a_title {
        return Ok(line.text.iter().all(|&mark| mark == b'='));
    }
    let is_alike = |mark: &char| *mark == '-' || state(*mark) == Some(true);
    let next = below.first(|next| !next.text.is_empty())?;
    Ok(next.is_some_and(|next| next.as_str().chars().filter(is_alike).count() != line.text.len()))
}

struct Picture<'a> {
    cells: RowBuilder,
    rows: RowReader,
    /// What the Life kata's heading says.
    size: Option<Rect>,
    /// For dead, and for live.
    symbols: [Option<char>; 2],
    /// What stands between two cells, and the first line that shows it.
    gap: Option<(&'a str, usize)>,
    /// What the rows so far cover, and the width of the shortest.
    area: Rect,
    narrowest: i128,
    y: i128,
}

impl<'a> Picture<'a> {
    /// Plaintext has no title, and may mix its symbols for a live cell.
    fn read_row(&mut self, line: Line<'a>, may_be_plaintext: bool) -> Result<()> {
        let is_plain = matches!(
            (self.symbols, self.gap),
            ([None | Some('.'), None | Some('O' | 'o' | '*')], None | Some(("", _)))
        );
        let (start, cells) = (Point::new(0, self.y), &mut self.cells);
        let width = if may_be_plaintext && is_plain && plaintext::is_row(line) {
            self.rows.read(line, start, |start, bits| cells.add_bits(start, bits))?;
            let first = |live| {
                line.text.iter().find(|&&mark| (mark != b'.') == live).map(|&mark| mark.into())
            };
            self.symbols =
                [false, true].map(|live| self.symbols[usize::from(live)].or_else(|| first(live)));
            self.gap = self.gap.or((line.text.len() > 1).then_some(("", line.number)));
            line.text.len() as i128
        } else {
            self.read_symbols(line)?
        };
        if let Some(size) = self.size.filter(|size| size.width() != width) {
            return Err(Code::NotRectangular.because(format!(
                "The row has {width} cells, but the heading says {}. It gives rows, then columns.",
                size.width()
            )));
        } else if self.size.is_some() && self.y != self.area.bottom {
            return Err(invalid(
                "A picture with a size has no blank lines among its rows. Remove them.",
            ));
        }
        (self.area, self.narrowest) =
            (self.area.union(Rect::new(start, width, 1)), self.narrowest.min(width));
        self.y += 1;
        Ok(())
    }

    /// Returns the row's width.
    fn read_symbols(&mut self, line: Line<'a>) -> Result<i128> {
        if let strays @ [_, ..] = after_cells(line).as_bytes() {
            return Err(not_a_row(strays, self.area.is_empty()));
        }
        self.rows.check_indent(line)?;
        let (mut marks, mut x) = (line.as_str().chars(), 0);
        while let Some(symbol) = marks.next() {
            let is_live = self.symbols[1] == Some(symbol)
                || self.symbols[0] != Some(symbol) && LIVE.contains(symbol);
            let first = *self.symbols[usize::from(is_live)].get_or_insert(symbol);
            if symbol != first {
                return Err(invalid(format!(
                    "The picture has both `{first}` and `{symbol}` for a {} cell. Keep to one symbol for each state.",
                    if is_live { "live" } else { "dead" }
                )));
            }
            self.cells.add_bits(Point::new(x, self.y), is_live.into())?;
            let (after, rest) = (marks.as_str(), marks.as_str().trim_ascii_start());
            let gap = &after[..after.len() - rest.len()];
            if !rest.is_empty() && self.gap.get_or_insert((gap, line.number)).0 != gap {
                return Err(invalid(
                    "The cells are not evenly spaced. If the blanks are dead cells, write them as `.`.",
                ));
            }
            (marks, x) = (rest.chars(), x + 1);
        }
        Ok(x)
    }

    fn check_the_whole(&self, last_line: usize) -> Result<()> {
        match (self.size, self.gap, self.symbols) {
            (Some(size), ..) if size.height() != self.area.height() => Err(invalid(format!(
                "The picture has {} rows, but its heading says {}. It gives rows, then columns.",
                self.area.height(),
                size.height()
            ))
            .on_line(last_line)),
            (None, Some((gap, line)), [None, _]) if !gap.is_empty() => Err(invalid(
                "The picture has no dead cell, so its blanks may be dead cells or only spacing. \
                 Write them as `.`, or remove them.",
            )
            .on_line(line)),
            _ => Ok(()),
        }
    }

    /// Whether a title has a run of this picture's symbols as long as a row, or ends in a shorter
    /// one that stands apart and has a live cell.
    fn has_a_row_in(&self, title: &str) -> bool {
        let without_ellipsis = title.strip_suffix("...");
        let title =
            without_ellipsis.filter(|words| words.ends_with(char::is_alphabetic)).unwrap_or(title);
        let is_cell = |mark| {
            state(mark)
                .is_some_and(|live| self.symbols[usize::from(live)].is_none_or(|own| own == mark))
        };
        let is_spaced = self.gap.is_some_and(|gap| !gap.0.is_empty());
        let in_a_run = |mark: char| is_cell(mark) || is_spaced && mark.is_ascii_whitespace();
        let (start, end) = (
            title.split(|mark| !in_a_run(mark)).next(),
            title.rsplit(|mark| !in_a_run(mark)).next().unwrap_or_default(),
        );
        if start.map(str::trim) == Some(end.trim()) && !end.is_empty() {
            return false; // It is decorated, as `-- Glider --` is.
        }
        let length = |run: &str| run.chars().filter(|&mark| is_cell(mark)).count() as i128;
        let before = &title[..title.len() - end.trim_start().len()];
        let is_apart = before.trim_end().ends_with(':') || before.ends_with(' ') && length(end) > 1;
        let is_a_row = |run: &str| length(run) >= self.narrowest.max(2);
        let mut not_within_words = title
            .split(|mark| !in_a_run(mark))
            .filter(|run| run.contains(|mark: char| is_cell(mark) && !mark.is_alphabetic()));
        is_a_row(end)
            || not_within_words.any(is_a_row)
            || is_apart && end.contains(|mark| state(mark) == Some(true))
    }
}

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
