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

    pub fn world_of(self, cells: Content, budget: &Budget) -> Result<World> {
        let Self { surface, corner, rule } = self;
        let (tree, anchor) = match cells {
            Content::Stack(_) => {
                return Err(Code::Internal.because("A stack must be placed one board at a time."));
            }
            Content::Soup(soup) => {
                return self.world_of(Content::Board(soup.draw(budget)?), budget);
            }
            Content::Board(board)
                if board.area() == surface.area && corner.unwrap_or_default() == Point::ORIGIN =>
            {
                return Ok(World::of_grid(board, surface, rule));
            }
            Content::Board(board) => {
                (Tree::from_grid(&board, board.area())?, Some(Anchor::Picture(board.area())))
            }
            Content::List(tree) => (tree, None),
            Content::File(tree, anchor) => (tree, Some(anchor)),
            Content::Macrocell(tree) => (tree, Some(Anchor::Coordinates { corner: None })),
        };
        Ok(World::of_tree(self.place(tree, anchor)?, surface, rule))
    }

    /// Moves the cells from the input's coordinates to the state's.
    fn place(self, mut tree: Tree, anchor: Option<Anchor>) -> Result<Tree> {
        let (surface, bounds) = (self.surface, tree.bounds()?);
        let (area, size) = (surface.area, surface.size());
        let fits = |size: Rect| size.width() <= area.width() && size.height() <= area.height();
        let offset = match (self.corner, anchor) {
            (Some(to), None) => to - bounds.corner(),
            (Some(to), Some(Anchor::Coordinates { corner })) => {
                to - corner.unwrap_or(bounds.corner())
            }
            (Some(to), Some(_)) => to,
            (None, None) => Point::ORIGIN,
            (None, _) if surface == Surface::PLANE => Point::ORIGIN,
            (None, Some(Anchor::Coordinates { .. })) => area.middle(),
            (None, Some(Anchor::Claimed(claimed))) if claimed.is_empty() || !fits(claimed) => {
                area.middle() - Point::new(size.x / 2, size.y / 2)
            }
            (None, Some(Anchor::Picture(own) | Anchor::Claimed(own))) => {
                area.middle() - own.middle()
            }
        };
        let bounds = bounds.moved(offset).in_range()?;
        tree.translate(offset);
        if area.contains(bounds) { Ok(tree) } else { Err(outside(&tree, bounds, surface)?) }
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
    let limits = match surface.size() {
        _ if surface.grid().is_some() => {
            format!("grid of width {} and height {}", grid.width(), grid.height())
        }
        Point { x: 0, .. } => format!("rows {} to {}", grid.top, grid.bottom - 1),
        _ => format!("columns {} to {}", grid.left, grid.right - 1),
    };
    Ok(Code::OutsideGrid.because(format!(
        "The live cell ({x}, {y}) is outside the {limits}. The pattern is {} by {}: make the grid \
         larger, or place the pattern with `x` and `y`.",
        bounds.width(),
        bounds.height()
    )))
}
