//! What any input says: its cells, how they are to be placed, and what else a file carries.

use super::number;
use crate::error::{Code, Error, Result, quote};
use crate::geometry::{Point, Rect};
use crate::pattern::{Grid, Soup, Stack, Tree};
use crate::rule::{Rule, Spelling, Suffix};
use crate::surface::Surface;

pub struct Document {
    pub content: Content,
    pub settings: Settings,
}

pub enum Content {
    Board(Grid),
    Stack(Stack),
    Soup(Soup),
    /// From the `cells` field.
    List(Tree),
    File(Tree, Anchor),
    Macrocell(Tree),
}

/// What the coordinates of a file's cells mean.
#[derive(Clone, Copy)]
pub enum Anchor {
    /// They are Golly's. An RLE file also has a corner that need not be live.
    Coordinates { corner: Option<Point> },
    /// They start at (0, 0) in a picture of this size.
    Picture(Rect),
    /// They start at (0, 0), and a header claims this size.
    Claimed(Rect),
}

/// What a file says besides its cells.
#[derive(Clone, Default)]
pub struct Settings {
    /// The request's rule if it has one, else the file's.
    pub spelling: Option<Spelling>,
    /// The file's own rule, as it is written.
    pub rule_text: Option<String>,
    /// An error here matters only if the request does not name a grid itself.
    pub suffix: Option<Result<Surface>>,
    pub generation: Option<i128>,
    overruled: bool,
}

impl Settings {
    pub fn new(requested: Option<Spelling>) -> Self {
        Self { spelling: requested, overruled: requested.is_some(), ..Self::default() }
    }

    pub fn set_rule(&mut self, text: &[u8], line: usize) -> Result<()> {
        const LONGEST: usize = 2000;
        if text.len() > LONGEST {
            let detail = format!("{} is too long for a rule. End the line after it.", quote(text));
            return Err(invalid(detail).on_line(line));
        }
        let text = String::from_utf8_lossy(text);
        match (&mut self.spelling, Spelling::parse(&text)) {
            // The file's rule still says what its states mean.
            (Some(requested), own) if self.overruled => {
                requested.annotated |= own.is_ok_and(|own| own.annotated);
            }
            (spelling, own) => *spelling = Some(own.map_err(|error| error.on_line(line))?),
        }
        self.suffix = Suffix::parse(&text).map_err(|error| error.on_line(line)).transpose();
        self.rule_text = Some(text.into());
        Ok(())
    }

    pub fn set_generation(&mut self, text: &[u8]) -> Result<()> {
        let generation = number::integer(text).filter(|&generation| generation >= 0);
        self.generation = Some(generation.ok_or_else(|| {
            invalid(format!("The generation {} is not a whole number of 0 or more.", quote(text)))
        })?);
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

pub fn invalid(detail: impl Into<String>) -> Error {
    Code::InvalidPattern.because(detail)
}

/// Advice for a board that is two numbers wide.
pub const AS_COORDINATES: &str = "If the rows are the x and y of live cells, send them in `cells`.";
