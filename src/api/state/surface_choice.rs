//! Which surface a request means, from its fields, its file and its cells.

use crate::error::{Code, Error, Result};
use crate::format::{Anchor, Content};
use crate::geometry::{Point, Rect};
use crate::surface::{Surface, Topology};

/// What a request and its file say about the surface.
pub struct SurfaceChoice {
    /// The surface that the rule's suffix names. A file's suffix may be wrong, which is an error
    /// only if the surface depends on it.
    pub suffix: Option<Result<Surface>>,
    pub topology: Option<Topology>,
    /// The request's `width` and `height`.
    pub size: Option<Rect>,
}

impl SurfaceChoice {
    /// The surface that `cells` go on.
    pub fn surface(&self, cells: &Content) -> Result<Surface> {
        let suffix = match (self.topology, self.size) {
            (Some(Topology::Unbounded), _) => return Ok(Surface::PLANE),
            (Some(Topology::Bounded | Topology::Torus), Some(_)) => None,
            _ => self.suffix.clone().transpose()?,
        };
        let size_of_cells = match cells {
            Content::Board(board) => Some(board.area()),
            Content::Stack(stack) => Some(stack.area),
            Content::File(_, Anchor::Picture(size)) if self.topology.is_some() => Some(*size),
            _ => None,
        };
        let grid = self.size.or(suffix.and_then(Surface::grid)).or(size_of_cells);
        let surface = match (self.topology, suffix, grid) {
            (None, None, None) => Surface::PLANE,
            (None, None, Some(grid)) => Surface::bounded(grid),
            (None, Some(suffix), _) => self.resized(suffix)?,
            (Some(Topology::Bounded), _, Some(grid)) => Surface::bounded(grid),
            (Some(Topology::Torus), _, Some(grid)) => Surface::torus(grid),
            (Some(named), Some(suffix), _) if named == suffix.topology() => self.resized(suffix)?,
            (Some(named), _, _) => return Err(incomplete(named)),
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

    /// The surface of a `suffix`, with the request's size if it is a grid. On an endless surface,
    /// `width` and `height` describe only the cells.
    fn resized(&self, suffix: Surface) -> Result<Surface> {
        let (Some(grid), Some(_)) = (self.size, suffix.grid()) else { return Ok(suffix) };
        let resized = if grid.is_empty() && !suffix.topology().is_common() {
            Err("has no cells")
        } else {
            let size = Point::new(grid.width(), grid.height());
            Surface::new(size, suffix.horizontal, suffix.vertical)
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
