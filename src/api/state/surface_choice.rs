//! Which surface a request means, from its fields, its file and its cells.

use crate::api::Request;
use crate::error::{Code, Error, Result};
use crate::format::{Anchor, Content};
use crate::geometry::{Point, Rect};
use crate::surface::{Surface, Topology};

/// What the fields say. Each of them wins over the file.
pub struct SurfaceChoice {
    /// That of the request's rule.
    pub suffix: Option<Surface>,
    pub topology: Option<Topology>,
    /// `width` and `height`.
    pub size: Option<Rect>,
}

impl SurfaceChoice {
    /// A reply always names its surface, which must not hide one that the query's rule asks for.
    pub fn over_a_reply(mut self, request: &Request) -> Self {
        let is_asked = |name| request.has_option(name);
        if self.suffix.is_some() && is_asked("rule") && request.is_reply() {
            let keeps_size = is_asked("width") || is_asked("height") || request.has("bits");
            self.topology = self.topology.filter(|_| is_asked("topology"));
            self.size = self.size.filter(|_| keeps_size);
        }
        self
    }

    /// `in_file` is the suffix of the file's rule.
    pub fn surface(&self, in_file: Option<Result<Surface>>, cells: &Content) -> Result<Surface> {
        // A file's suffix may be wrong, which matters only if it is needed.
        let suffix = match (self.topology, self.size) {
            (Some(Topology::Unbounded), _) => return Ok(Surface::PLANE),
            (Some(Topology::Bounded | Topology::Torus), Some(_)) => None,
            _ => self.suffix.map(Ok).or(in_file).transpose()?,
        };
        let of_cells = match cells {
            Content::Board(board) => Some(board.area()),
            Content::Stack(stack) => Some(stack.area),
            Content::File(_, Anchor::Picture(size)) => self.topology.and(Some(*size)),
            _ => None,
        };
        let grid = self.size.or(suffix.and_then(Surface::grid)).or(of_cells);
        let surface = match (self.topology, suffix, grid) {
            (Some(Topology::Bounded), _, Some(grid)) | (None, None, Some(grid)) => {
                Surface::bounded(grid)
            }
            (Some(Topology::Torus), _, Some(grid)) => Surface::torus(grid),
            (None, None, None) => Surface::PLANE,
            (named, Some(suffix), _) if named.is_none_or(|named| named == suffix.topology()) => {
                self.resized(suffix)?
            }
            (named, ..) => return Err(incomplete(named.unwrap_or(Topology::Bounded))),
        };
        let size = surface.size();
        if !Rect::new(Point::ORIGIN, size.x, size.y).is_addressable() {
            return Err(Code::TooLarge.because(
                "The grid reaches beyond the coordinate range of 4e18. Make `width` and `height` \
                 smaller, or use the `unbounded` topology.",
            ));
        }
        Ok(surface)
    }

    /// On an endless surface, `width` and `height` describe only the cells.
    fn resized(&self, suffix: Surface) -> Result<Surface> {
        let (Some(grid), Some(_)) = (self.size, suffix.grid()) else { return Ok(suffix) };
        let resized = match Point::new(grid.width(), grid.height()) {
            _ if grid.is_empty() && !suffix.topology().is_common() => Err("has no cells"),
            size => Surface::new(size, suffix.horizontal, suffix.vertical),
        };
        resized.map_err(|fault| {
            Code::InvalidRequest
                .because(format!("The grid {fault}. Change its `width` and `height`."))
        })
    }
}

/// The error for a topology that the request names, and does not describe.
fn incomplete(topology: Topology) -> Error {
    let example = match topology {
        Topology::Bounded | Topology::Torus | Topology::Unbounded => {
            let detail =
                format!("The topology `{topology}` needs a size. Give `width` and `height`.");
            return Code::InvalidRequest.because(detail);
        }
        Topology::KleinBottle => ":K30*,20",
        Topology::CrossSurface => ":C30,20",
        Topology::Sphere => ":S30",
        Topology::ShiftedTorus => ":T30+5,20",
        Topology::Tube => ":T0,20",
        Topology::Strip => ":P30,0",
    };
    Code::InvalidRequest.because(format!(
        "The topology `{topology}` needs its suffix on the rule, as in B3/S23{example}."
    ))
}
