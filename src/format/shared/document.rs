//! What any input says: its cells, how they are to be placed, and what else a file carries.

use super::number;
use crate::error::{Code, Error, Result, quote};
use crate::geometry::{Point, Rect};
use crate::pattern::{Grid, Soup, Stack, Tree};
use crate::rule::{Rule, Spelling, Suffix};
use crate::surface::Surface;

/// An input that has been read.
pub struct Document {
    pub content: Content,
    pub settings: Settings,
}

/// An input's cells, in the form in which they came. The form decides how they are placed.
pub enum Content {
    /// A matrix with a size of its own.
    Board(Grid),
    /// The boards of an array with more than two axes.
    Stack(Stack),
    /// Random cells that are yet to be drawn.
    Soup(Soup),
    /// Cells that were listed by their coordinates, in the `cells` field or in a table.
    List(Tree),
    /// The cells of a pattern file, and what their coordinates mean.
    File(Tree, Anchor),
    /// The cells of a macrocell file, at Golly's coordinates.
    Macrocell(Tree),
}

/// What the coordinates of a file's cells mean.
#[derive(Clone, Copy)]
pub enum Anchor {
    /// The coordinates are Golly's. An RLE file also gives a corner, which need not be live.
    Coordinates { corner: Option<Point> },
    /// The coordinates start at (0, 0), in a picture of this size.
    Picture(Rect),
    /// The coordinates start at (0, 0), and a header claims this size.
    Claimed(Rect),
}

/// What a file says besides its cells.
#[derive(Clone, Default)]
pub struct Settings {
    /// The request's rule if it has one, else the file's.
    pub spelling: Option<Spelling>,
    /// The file's own rule, as it is written.
    pub rule_text: Option<String>,
    /// The grid that the suffix of the file's rule names. An error here matters only if the request
    /// does not name a grid itself.
    pub suffix: Option<Result<Surface>>,
    pub generation: Option<i128>,
    /// Whether the request has a rule, which wins over the file's.
    is_overruled: bool,
}

impl Settings {
    /// The settings before a file is read, with the rule of the request if it has one.
    pub fn new(requested: Option<Spelling>) -> Self {
        Self { spelling: requested, is_overruled: requested.is_some(), ..Self::default() }
    }

    /// Notes the rule that the file gives on this `line`.
    pub fn set_rule(&mut self, text: &[u8], line: usize) -> Result<()> {
        const LONGEST: usize = 2000;
        if text.len() > LONGEST {
            let detail = format!("{} is too long for a rule. End the line after it.", quote(text));
            return Err(invalid(detail).on_line(line));
        }
        let text = String::from_utf8_lossy(text);
        let own = Spelling::parse(&text);
        if self.is_overruled
            && let Some(requested) = &mut self.spelling
        {
            // The file's rule still says what its states mean.
            requested.annotated |= own.is_ok_and(|own| own.annotated);
        } else {
            self.spelling = Some(own.map_err(|error| error.on_line(line))?);
        }
        self.suffix = Suffix::parse(&text).map_err(|error| error.on_line(line)).transpose();
        self.rule_text = Some(text.into());
        Ok(())
    }

    /// Notes the generation that the file gives.
    pub fn set_generation(&mut self, text: &[u8]) -> Result<()> {
        let Some(generation @ 0..) = number::integer(text) else {
            let detail =
                format!("The generation {} is not a whole number of 0 or more.", quote(text));
            return Err(invalid(detail));
        };
        self.generation = Some(generation);
        Ok(())
    }

    /// Whether the file may have more states than dead and live.
    pub fn is_annotated(&self) -> bool {
        self.spelling.is_some_and(|spelling| spelling.annotated)
    }

    /// Whether a cell in `state` is live.
    #[inline]
    pub fn is_live(&self, state: u32) -> Result<bool> {
        let annotated = self.is_annotated();
        match state {
            0 | 1 => Ok(state == 1),
            6 if annotated => Err(Code::UnsupportedRule.because(
                "State 6 of a History or Super rule kills its neighbours, which lifed does not \
                 run. Remove those cells.",
            )),
            _ if annotated => Ok(state % 2 == 1),
            _ => Err(invalid(format!(
                "A cell has state {state}, but the rule has only dead and live. If the file is \
                 from LifeHistory, name that as its rule."
            ))),
        }
    }
}

/// What a written file says besides its cells.
#[derive(Clone, Copy)]
pub struct Heading {
    pub rule: Rule,
    pub surface: Surface,
    pub generation: u64,
}

impl Heading {
    /// The rule as Golly names it, with its suffix.
    pub fn rule_on_surface(self) -> String {
        format!("{}{}", self.rule, Suffix(self.surface))
    }

    /// The cell that is (0, 0) in the file.
    pub fn origin(self) -> Point {
        self.surface.area.middle()
    }
}

/// An `invalid_pattern` error.
pub fn invalid(detail: impl Into<String>) -> Error {
    Code::InvalidPattern.because(detail)
}

/// Advice for a board that is two numbers wide.
pub const AS_COORDINATES: &str = "If the rows are the x and y of live cells, send them in `cells`.";
