//! Golly's suffix on a rule string, which names a surface.
//!
//! ```text
//! :P30,20   walls          :K30*,20  Klein bottle, with the edges of length 30 twisted
//! :T30,20   torus          :C30,20   cross-surface
//! :T30+5,20 with a shift   :S30      sphere              A side of 0 has no end.
//! ```

use std::fmt;

use crate::error::{Code, Result, quote};
use crate::geometry::Point;
use crate::surface::{Edges, Surface, Topology};

/// A surface as the suffix of a rule string.
#[derive(Clone, Copy)]
pub struct Suffix(pub Surface);

/// One number of a suffix, with its marks. It describes one pair of edges.
#[derive(Clone, Copy, Default)]
struct GridSide {
    length: u64,
    is_twisted: bool,
    shift: i64,
}

impl Suffix {
    /// Reads the suffix of a whole rule string, if it has one.
    pub fn parse(rule: &str) -> Result<Option<Surface>> {
        let Some((_, suffix)) = rule.split_once(':') else { return Ok(None) };
        surface(&without_blanks(suffix)).map(Some).map_err(|fault| {
            Code::UnsupportedRule.because(format!("The grid {} {fault}.", quote(suffix)))
        })
    }
}

/// A suffix without its blanks. A blank where a shift may start becomes `+`, which is what it was
/// before it came through a query.
fn without_blanks(suffix: &str) -> String {
    let mut joined = String::new();
    for word in suffix.split_whitespace() {
        let is_shift = joined.ends_with(|last: char| last == '*' || last.is_ascii_digit())
            && word.starts_with(|first: char| first.is_ascii_digit());
        if is_shift {
            joined.push('+');
        }
        joined.push_str(word);
    }
    joined
}

/// The surface that a suffix names. An error is the words that follow "The grid ..." in a message.
fn surface(suffix: &str) -> Result<Surface, &'static str> {
    const MISSPELT: &str =
        "is misspelt. Write it as :P30,20, :T30,20, :T30+5,20, :K30*,20, :C30,20 or :S30";
    let (kind, sides) = suffix.split_at_checked(1).ok_or(MISSPELT)?;
    let (across, down) = parse_sides(sides).ok_or(MISSPELT)?;
    let has_twist = across.is_twisted || down.is_twisted;
    let has_shift = across.shift != 0 || down.shift != 0;
    let is_endless = across.length == 0 || down.length == 0;
    let joined_across = Edges::Joined { shift: across.shift };
    let joined_down = Edges::Joined { shift: down.shift };
    let (horizontal, vertical) = match &*kind.to_ascii_uppercase() {
        "P" | "T" | "C" | "S" if has_twist => {
            return Err("has a `*`, which only a Klein bottle (:K) takes");
        }
        "P" | "C" | "S" if has_shift => return Err("has a shift, which only :T and :K take"),
        "K" | "C" | "S" if is_endless => {
            return Err("has an endless side, which only :P and :T take");
        }
        "T" if is_endless && has_shift => {
            return Err("has both an endless side and a shift. Keep one");
        }
        "P" => (Edges::Walls, Edges::Walls),
        "T" => (joined_across, joined_down),
        "C" => (Edges::Twisted { shift: 0 }, Edges::Twisted { shift: 0 }),
        "S" => (Edges::Adjacent, Edges::Adjacent),
        "K" if across.is_twisted && down.is_twisted => {
            return Err("has two twists. Use :C for a cross-surface");
        }
        "K" if across.is_twisted => (Edges::Twisted { shift: across.shift }, joined_down),
        "K" => (joined_across, Edges::Twisted { shift: down.shift }),
        _ => return Err(MISSPELT),
    };
    let unless_endless =
        |edges, between: GridSide| if between.length == 0 { Edges::Absent } else { edges };
    let size = Point::new(across.length.into(), down.length.into());
    Surface::new(size, unless_endless(horizontal, down), unless_endless(vertical, across))
}

/// Reads the width and then the height of a grid. A single number gives a square.
fn parse_sides(text: &str) -> Option<(GridSide, GridSide)> {
    if let Some((across, down)) = text.split_once(',') {
        return Some((GridSide::parse(across)?, GridSide::parse(down)?));
    }
    let across = GridSide::parse(text)?;
    Some((across, GridSide { length: across.length, ..GridSide::default() }))
}

impl GridSide {
    fn parse(text: &str) -> Option<Self> {
        let (length, shift) = text.split_at(text.find(['+', '-']).unwrap_or(text.len()));
        Some(Self {
            length: length.strip_suffix('*').unwrap_or(length).parse().ok()?,
            is_twisted: length.ends_with('*'),
            shift: if shift.is_empty() { 0 } else { shift.parse().ok()? },
        })
    }
}

/// Writes the suffix as Golly spells it. The plane has none. Nor has a grid with no cells, which
/// Golly would take as endless.
impl fmt::Display for Suffix {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self(surface) = self;
        if surface.area.is_empty() {
            return Ok(());
        }
        let size = surface.size();
        let kind = match surface.topology() {
            Topology::Unbounded => return Ok(()),
            Topology::Sphere => return write!(f, ":S{}", size.x),
            Topology::CrossSurface => return write!(f, ":C{},{}", size.x, size.y),
            Topology::Bounded | Topology::Strip => 'P',
            Topology::Torus | Topology::ShiftedTorus | Topology::Tube => 'T',
            Topology::KleinBottle => 'K',
        };
        let marks = |edges| match edges {
            Edges::Twisted { shift: 0 } => "*".to_owned(),
            Edges::Twisted { shift } => format!("*{shift:+}"),
            Edges::Joined { shift } if shift != 0 => format!("{shift:+}"),
            _ => String::new(),
        };
        write!(
            f,
            ":{kind}{}{},{}{}",
            size.x,
            marks(surface.horizontal),
            size.y,
            marks(surface.vertical)
        )
    }
}
