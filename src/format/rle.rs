//! Run-length encoding, the format of LifeWiki and Golly: `x = 3, y = 3` and then `bo$2bo$3o!`.

use super::Sink;
use super::document::{Anchor, Cells, Document, Heading, Settings, invalid};
use super::lines::{self, Line};
use super::number;
use crate::budget::Budget;
use crate::error::{Result, quote};
use crate::geometry::{MAX_COORDINATE, Point, Rect, out_of_range};
use crate::pattern::{Pattern, TreeBuilder};

const LINE_LENGTH: usize = 70;

pub(super) fn is_header(line: Line) -> bool {
    let is_key =
        |key| line.after(key).is_some_and(|rest| rest.trim_ascii_start().starts_with(b"="));
    ["x", "y", "rule"].into_iter().any(is_key)
}

pub(super) fn read(text: &[u8], mut settings: Settings, budget: &Budget) -> Result<Document> {
    let mut header = Header::default();
    let mut lines = lines::lines(text, budget).peekable();
    let is_above_body = |line: Line| line.text.is_empty() || line.starts_with(b'#');
    let mut has_header = false;
    while let Some(line) = lines.next_if(|line| {
        line.as_ref().is_ok_and(|&line| {
            is_above_body(line) || is_header(line) || !has_header && line.starts_with(b'!')
        })
    }) {
        let line = line?;
        has_header |= is_header(line);
        header.read(line, &mut settings).map_err(|error| line.locate(error))?;
    }
    if let Some((rule, line)) = header.rule.or(header.comment_rule) {
        settings.set_rule(rule, line)?;
    }

    let corner = header.position.unwrap_or_default();
    let mut body = Body {
        settings: &settings,
        budget,
        upper_case: is_upper_case(text, &settings, budget)?,
        cells: TreeBuilder::new(budget),
        left: corner.x,
        at: corner,
        count: None,
    };
    let mut last = None;
    for line in lines {
        let line = line?;
        if !is_above_body(line) {
            last = Some(line);
            if body.read(line.text).map_err(|error| line.locate(error))? {
                break;
            }
        }
    }
    if let (Some(count), Some(line)) = (body.count, last) {
        let detail = format!("The count {count} has no cell after it. Is the file cut short?");
        return Err(line.locate(invalid(detail)));
    }
    let anchor = match header.position {
        Some(_) => Anchor::Coordinates { corner: header.position },
        None => Anchor::Claimed(Rect::new(Point::ORIGIN, header.width, header.height)),
    };
    Ok(Document { cells: Cells::File(body.cells.finish()?, anchor), settings })
}

/// Whether `B` and `O` are `b` and `o` in capitals, and not states 2 and 15. No program writes
/// those two states and no other.
fn is_upper_case(text: &[u8], settings: &Settings, budget: &Budget) -> Result<bool> {
    let mut has_live = false;
    for line in lines::lines(text, budget) {
        let line = line?;
        if line.starts_with(b'#') || is_header(line) {
            continue;
        }
        for &tag in line.text {
            match tag {
                b'O' => has_live = true,
                b'!' if has_live => return Ok(settings.is_live(2).is_err()),
                b'B' => {}
                _ if tag == b'.' || tag.is_ascii_alphabetic() => return Ok(false),
                _ => {}
            }
        }
    }
    Ok(has_live && settings.is_live(2).is_err())
}

/// The lines above the body. Rules come with their line numbers.
#[derive(Default)]
struct Header<'a> {
    width: i128,
    height: i128,
    position: Option<Point>,
    rule: Option<(&'a [u8], usize)>,
    comment_rule: Option<(&'a [u8], usize)>,
}

impl<'a> Header<'a> {
    fn read(&mut self, line: Line<'a>, settings: &mut Settings) -> Result<()> {
        if is_header(line) {
            return self.read_fields(line);
        } else if let Some(extension) = line.directive("#CXRLE") {
            return self.read_extension(extension, settings);
        }
        // In capitals, `#R` is usually an offset.
        let is_offset = |text| lines::words(text).all(|word| number::integer(word).is_some());
        if let Some(rule) = line.directive("#r").filter(|&text| !is_offset(text))
            && (line.text[1] == b'r' || rule.contains(&b'/') && !rule.contains(&b' '))
        {
            self.comment_rule = Some((rule, line.number));
        }
        Ok(())
    }

    fn read_fields(&mut self, line: Line<'a>) -> Result<()> {
        let mut rest = line.text;
        while !rest.is_empty() {
            let broken = || {
                invalid(format!(
                    "The header has {}. Write it as `x = 3, y = 3, rule = B3/S23`.",
                    quote(rest)
                ))
            };
            let (key, value) = key_and_value(rest).ok_or_else(broken)?;
            let side = match key {
                b"x" | b"X" => &mut self.width,
                b"y" | b"Y" => &mut self.height,
                _ if key.eq_ignore_ascii_case(b"rule") => {
                    let rule = value.strip_suffix(b",").unwrap_or(value);
                    self.rule = Some((rule, line.number)).filter(|_| !rule.is_empty());
                    break;
                }
                _ => return Err(broken()),
            };
            let (size, after) = first_word(value, b",");
            *side = number::integer(size).ok_or_else(broken)?;
            rest = after;
        }
        Ok(())
    }

    /// Golly's `#CXRLE Pos=x,y Gen=n`.
    fn read_extension(&mut self, mut rest: &[u8], settings: &mut Settings) -> Result<()> {
        while !rest.is_empty() {
            let broken =
                || invalid(format!("#CXRLE has {}. Write it as `Pos=-3,5 Gen=10`.", quote(rest)));
            let (key, value) = key_and_value(rest).ok_or_else(broken)?;
            if key.eq_ignore_ascii_case(b"pos") {
                let (x, value) = first_word(value, b",");
                let (y, after) = first_word(value, b",");
                let (x, y) = number::integer(x).zip(number::integer(y)).ok_or_else(broken)?;
                (self.position, rest) = (Some(Point::new(x, y)), after);
            } else if key.eq_ignore_ascii_case(b"gen") {
                let (generation, after) = first_word(value, b"");
                settings.set_generation(generation)?;
                rest = after;
            } else {
                rest = first_word(value, b"").1;
            }
        }
        Ok(())
    }
}

fn key_and_value(text: &[u8]) -> Option<(&[u8], &[u8])> {
    let equals = text.iter().position(|&byte| byte == b'=')?;
    Some((text[..equals].trim_ascii(), text[equals + 1..].trim_ascii()))
}

/// Splits at the first blank or separator, and drops all those that follow it.
fn first_word<'a>(text: &'a [u8], separators: &[u8]) -> (&'a [u8], &'a [u8]) {
    let separates = |byte: &u8| byte.is_ascii_whitespace() || separators.contains(byte);
    let (word, rest) = text.split_at(text.iter().position(separates).unwrap_or(text.len()));
    (word, &rest[rest.iter().take_while(|byte| separates(byte)).count()..])
}

struct Body<'a> {
    settings: &'a Settings,
    budget: &'a Budget,
    upper_case: bool,
    cells: TreeBuilder,
    left: i128,
    at: Point,
    /// Digits whose tag is yet to come, maybe on the next line.
    count: Option<i128>,
}

impl Body<'_> {
    /// Reads one line, and says whether it ended the pattern.
    fn read(&mut self, line: &[u8]) -> Result<bool> {
        let mut tags = line.iter().enumerate().peekable();
        while let Some((column, &tag)) = tags.next() {
            if column % 4096 == 4095 {
                self.budget.spend(5 * 4096)?;
            }
            let state = match tag {
                b'0'..=b'9' => {
                    let count = 10 * self.count.unwrap_or(0) + i128::from(tag - b'0');
                    self.count = Some(
                        Some(count)
                            .filter(|&count| count <= 4 * MAX_COORDINATE)
                            .ok_or_else(out_of_range)?,
                    );
                    continue;
                }
                b'$' => {
                    self.at = Point::new(self.left, self.at.y + self.take_count()?);
                    continue;
                }
                b'!' => {
                    self.count = None;
                    return Ok(true);
                }
                b'b' | b'.' => 0,
                b'o' => 1,
                b'B' | b'O' if self.upper_case => (tag == b'O').into(),
                b'A'..=b'X' => u32::from(tag - b'A') + 1,
                b'p'..=b'y' => match tags.next_if(|(_, next)| (b'A'..=b'X').contains(next)) {
                    Some((_, &low)) => 24 * u32::from(tag - b'o') + u32::from(low - b'A') + 1,
                    None => 1,
                },
                _ if tag.is_ascii_whitespace() => continue,
                _ => {
                    return Err(invalid(format!(
                        "{} is not RLE, which has counts, `b` for dead, `o` for live, `$` for a \
                         new row and `!` at the end.",
                        quote(&line[column..])
                    )));
                }
            };
            let count = self.take_count()?;
            if self.settings.is_live(state)? {
                self.cells.add_run(self.at, count)?;
            }
            self.at.x += count;
        }
        Ok(false)
    }

    fn take_count(&mut self) -> Result<i128> {
        match self.count.take() {
            Some(0) => {
                Err(invalid("A count is 0, which programs read differently. Leave that run out."))
            }
            count => Ok(count.unwrap_or(1)),
        }
    }
}

/// Writes the cells of `pattern`, which are all inside `area`.
pub fn write(pattern: Pattern, area: Rect, heading: Heading, sink: &mut Sink) -> Result<()> {
    if let Pattern::Tree(tree) = pattern {
        // Each change along a row of a leaf is a tag at least.
        let changes = |row: &u16| ((row ^ row >> 1) & 0x7fff).count_ones();
        sink.check(tree.sum(|leaf| leaf.iter().map(changes).sum())?)?;
    }
    let Heading { rule, suffix, generation } = heading;
    let Point { x, y } = area.corner() - heading.origin();
    sink.put(format!("#CXRLE Pos={x},{y} Gen={generation}"))?;
    sink.end_line()?;
    sink.put(format!("x = {}, y = {}, rule = {rule}{suffix}", area.width(), area.height()))?;
    sink.end_line()?;

    let mut line_length = 0;
    let mut put = |count: i128, tag: &str| {
        let mut digits = itoa::Buffer::new();
        let digits = match count {
            0 => return Ok(()),
            1 => "",
            _ => digits.format(count as u64),
        };
        if line_length + digits.len() >= LINE_LENGTH {
            sink.budget().spend(500)?;
            sink.end_line()?;
            line_length = 0;
        }
        line_length += digits.len() + 1;
        sink.put(digits)?;
        sink.put(tag)
    };
    let mut at = area.corner();
    pattern.for_each_run(|run| {
        if run.start.y > at.y {
            put(run.start.y - at.y, "$")?;
            at.x = area.left;
        }
        put(run.start.x - at.x, "b")?;
        at = run.start + Point::new(run.length, 0);
        put(run.length, "o")
    })?;
    put(1, "!")?;
    sink.end_line()
}
