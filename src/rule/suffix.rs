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

#[derive(Clone, Copy)]
pub struct Suffix(pub Surface);

/// What is said of one pair of edges.
#[derive(Clone, Copy, Default)]
struct Side {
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

/// A blank where a shift may start is a `+` that came through a query.
fn without_blanks(suffix: &str) -> String {
    suffix.split_whitespace().fold(String::new(), |before, word| {
        let is_shift = before.ends_with(|last: char| last == '*' || last.is_ascii_digit())
            && word.starts_with(|first: char| first.is_ascii_digit());
        before + if is_shift { "+" } else { "" } + word
    })
}

fn surface(suffix: &str) -> Result<Surface, &'static str> {
    const MISSPELT: &str =
        "is misspelt. Write it as :P30,20, :T30,20, :T30+5,20, :K30*,20, :C30,20 or :S30";
    let (kind, sides) = suffix.split_at_checked(1).ok_or(MISSPELT)?;
    let (across, down) = match sides.split_once(',') {
        Some((across, down)) => Side::parse(across).zip(Side::parse(down)),
        None => {
            Side::parse(sides).map(|side| (side, Side { length: side.length, ..Side::default() }))
        }
    }
    .ok_or(MISSPELT)?;
    let (has_twist, has_shift) =
        (across.is_twisted || down.is_twisted, across.shift != 0 || down.shift != 0);
    let is_endless = across.length == 0 || down.length == 0;
    let [joined_across, joined_down] =
        [across, down].map(|side| Edges::Joined { shift: side.shift });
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
        |edges, between: Side| if between.length == 0 { Edges::Absent } else { edges };
    let size = Point::new(across.length.into(), down.length.into());
    Surface::new(size, unless_endless(horizontal, down), unless_endless(vertical, across))
}

impl Side {
    fn parse(text: &str) -> Option<Self> {
        let (length, shift) = text.split_at(text.find(['+', '-']).unwrap_or(text.len()));
        Some(Self {
            length: length.strip_suffix('*').unwrap_or(length).parse().ok()?,
            is_twisted: length.ends_with('*'),
            shift: if shift.is_empty() { 0 } else { shift.parse().ok()? },
        })
    }
}

/// As Golly spells it. Empty for the plane, and for a grid with no cells, which Golly would take as
/// endless.
impl fmt::Display for Suffix {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (Self(surface), size) = (self, self.0.size());
        let kind = match surface.topology() {
            _ if surface.area.is_empty() => return Ok(()),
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
