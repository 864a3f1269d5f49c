//! Golly's grid suffix on a rule string: `:P30,20` for a bounded grid and `:T30,20` for a torus.

use std::fmt;

use crate::error::{Code, Result, quote};
use crate::geometry::{Point, Rect, Topology};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Suffix {
    pub topology: Topology,
    pub grid: Rect,
}

impl Suffix {
    /// Reads the suffix of a whole rule string, if it has one.
    pub fn parse(rule: &str) -> Result<Option<Self>> {
        let Some((_, suffix)) = rule.split_once(':') else { return Ok(None) };
        let refuse = |what: &str| {
            Code::UnsupportedRule.because(format!(
                "The grid {} is {what}. Use :Pwidth,height for a bounded grid or :Twidth,height \
                 for a torus.",
                quote(suffix)
            ))
        };
        let mut letters = suffix.trim().chars();
        let topology = match letters.next().map(|letter| letter.to_ascii_uppercase()) {
            Some('P') => Topology::Bounded,
            Some('T') => Topology::Torus,
            Some('K') => return Err(refuse("a Klein bottle, which lifed does not run")),
            Some('C') => return Err(refuse("a cross-surface, which lifed does not run")),
            Some('S') => return Err(refuse("a sphere, which lifed does not run")),
            _ => return Err(refuse("misspelt")),
        };
        let size = letters.as_str();
        if topology == Topology::Torus && size.contains(['+', '-']) {
            return Err(refuse("a shifted torus, which lifed does not run"));
        }
        let (width, height) = size.split_once(',').unwrap_or((size, size));
        match (width.trim().parse::<u64>(), height.trim().parse::<u64>()) {
            // In Golly a side of 0 has no end.
            (Ok(0), Ok(0)) => {
                Ok(Some(Self { topology: Topology::Unbounded, grid: Rect::default() }))
            }
            (Ok(0), Ok(_)) | (Ok(_), Ok(0)) => {
                Err(refuse("half-infinite, which lifed does not run"))
            }
            (Ok(width), Ok(height)) => {
                let grid = Rect::new(Point::ORIGIN, width.into(), height.into());
                Ok(Some(Self { topology, grid }))
            }
            _ => Err(refuse("misspelt")),
        }
    }
}

/// Empty for the plane, and for a grid with no cells, which Golly would take as endless.
impl fmt::Display for Suffix {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let letter = match self.topology {
            Topology::Bounded if !self.grid.is_empty() => 'P',
            Topology::Torus if !self.grid.is_empty() => 'T',
            _ => return Ok(()),
        };
        write!(f, ":{letter}{},{}", self.grid.width(), self.grid.height())
    }
}
