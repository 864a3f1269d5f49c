//! Where the cells of a request go on their surface.

use crate::budget::Budget;
use crate::error::{Code, Error, Result};
use crate::format::{Anchor, Content};
use crate::geometry::{Point, Rect};
use crate::pattern::Tree;
use crate::rule::Rule;
use crate::simulation::World;
use crate::surface::Surface;

/// Where the cells of a request go, and under which rule.
#[derive(Clone, Copy)]
pub struct Placement {
    pub surface: Surface,
    /// Where the input's top-left corner goes, if the request says.
    pub corner: Option<Point>,
    pub rule: Rule,
}

impl Placement {
    pub fn new(surface: Surface, corner: Option<Point>, rule: Rule) -> Result<Self> {
        if rule.has_b0() && surface.grid().is_none() {
            return Err(Code::UnsupportedRule.because(format!(
                "{rule} has B0, which would fill the unbounded plane, a tube or a strip at once. Run \
                 it on a `bounded` or `torus` topology, with `width` and `height`."
            )));
        }
        Ok(Self { surface, corner, rule })
    }

    /// The world that has `cells` in their place.
    pub fn world_of(self, cells: Content, budget: &Budget) -> Result<World> {
        let tree = match cells {
            Content::Stack(_) => {
                return Err(Code::Internal.because("A stack must be placed one board at a time."));
            }
            Content::Soup(soup) => {
                return self.world_of(Content::Board(soup.draw(budget)?), budget);
            }
            Content::Board(board) if self.is_filled_by(board.area()) => {
                return Ok(World::of_grid(board, self.surface, self.rule));
            }
            Content::Board(board) => {
                let area = board.area();
                let tree = Tree::from_grid(&board, area)?;
                drop(board);
                self.place(tree, Some(Anchor::Picture(area)))?
            }
            Content::List(tree) => self.place(tree, None)?,
            Content::File(tree, anchor) => self.place(tree, Some(anchor))?,
            Content::Macrocell(tree) => {
                self.place(tree, Some(Anchor::Coordinates { corner: None }))?
            }
        };
        Ok(World::of_tree(tree, self.surface, self.rule))
    }

    /// Whether a board over `area` is the whole grid, and so can be run as it is.
    pub fn is_filled_by(self, area: Rect) -> bool {
        let is_unmoved = self.corner.unwrap_or_default() == Point::ORIGIN;
        is_unmoved && area == self.surface.area
    }

    /// Moves the cells from the input's coordinates to the state's. A list of cells has no `anchor`.
    fn place(self, mut tree: Tree, anchor: Option<Anchor>) -> Result<Tree> {
        let bounds = tree.bounds()?;
        let offset = match self.corner {
            Some(corner) => corner - own_corner(bounds, anchor),
            None => self.default_offset(anchor),
        };
        let bounds = bounds.moved(offset).in_range()?;
        tree.translate(offset);
        if !self.surface.area.contains(bounds) {
            return Err(outside(&tree, bounds, self.surface)?);
        }
        Ok(tree)
    }

    /// How far the cells move if the request has no `x` and `y`. This is what Golly does.
    fn default_offset(self, anchor: Option<Anchor>) -> Point {
        if self.surface == Surface::PLANE {
            return Point::ORIGIN;
        }
        let area = self.surface.area;
        let fits = |size: Rect| size.width() <= area.width() && size.height() <= area.height();
        match anchor {
            None => Point::ORIGIN,
            Some(Anchor::Coordinates { .. }) => area.middle(),
            Some(Anchor::Claimed(claimed)) if claimed.is_empty() || !fits(claimed) => {
                let size = self.surface.size();
                area.middle() - Point::new(size.x / 2, size.y / 2)
            }
            Some(Anchor::Picture(own) | Anchor::Claimed(own)) => area.middle() - own.middle(),
        }
    }
}

/// The top-left corner of an input in its own coordinates, if its live cells have these `bounds`.
fn own_corner(bounds: Rect, anchor: Option<Anchor>) -> Point {
    match anchor {
        Some(Anchor::Coordinates { corner: Some(corner) }) => corner,
        Some(Anchor::Coordinates { corner: None }) | None => bounds.corner(),
        Some(Anchor::Picture(_) | Anchor::Claimed(_)) => Point::ORIGIN,
    }
}

/// The error for a pattern that overflows its surface, with one of the cells that do.
fn outside(tree: &Tree, bounds: Rect, surface: Surface) -> Result<Error> {
    let grid = surface.area;
    let sides = [
        Rect { bottom: grid.top, ..bounds },
        Rect { right: grid.left, ..bounds },
        Rect { left: grid.right, ..bounds },
        Rect { top: grid.bottom, ..bounds },
    ];
    let beyond = sides.into_iter().find(|side| !side.is_empty()).unwrap_or(bounds);
    let top = tree.crop(beyond)?.bounds()?.top;
    let Point { x, y } = tree.crop(Rect { top, bottom: top + 1, ..beyond })?.bounds()?.corner();
    let limits = if surface.grid().is_some() {
        format!("grid of width {} and height {}", grid.width(), grid.height())
    } else if surface.size().x == 0 {
        format!("rows {} to {}", grid.top, grid.bottom - 1)
    } else {
        format!("columns {} to {}", grid.left, grid.right - 1)
    };
    Ok(Code::OutsideGrid.because(format!(
        "The live cell ({x}, {y}) is outside the {limits}. The pattern is {} by {}: make the grid \
         larger, or place the pattern with `x` and `y`.",
        bounds.width(),
        bounds.height()
    )))
}
