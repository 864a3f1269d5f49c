//! Where the cells of a request go: on which grid or on the plane, and at which place.

use schemars::JsonSchema;
use serde::Deserialize;

use super::deserializer::deserialize_from;
use super::fields::{Fields, Origin};
use super::values::{Coordinate, Length};
use crate::error::{Code, Error, Result};
use crate::format::{Anchor, Content};
use crate::geometry::{Point, Rect, Topology};
use crate::pattern::Tree;
use crate::rule::{Rule, Suffix};
use crate::simulation::World;
use crate::surface::Surface;

#[derive(Deserialize, JsonSchema)]
pub struct PlacementFields {
    /// What lies beyond the edge. The default is bounded for a board, and else unbounded.
    topology: Option<Topology>,
    #[schemars(flatten)]
    rectangle: RectangleFields,
}

#[derive(Deserialize, JsonSchema)]
struct RectangleFields {
    /// The grid's columns. Give both width and height, or neither.
    width: Option<Length>,
    /// The grid's rows.
    height: Option<Length>,
    /// The column of the input's top-left corner. Give both x and y, or neither.
    x: Option<Coordinate>,
    /// The row of the input's top-left corner.
    y: Option<Coordinate>,
}

/// What the fields say. Each of them wins over the file.
pub struct Placement {
    suffix: Option<Suffix>,
    topology: Option<Topology>,
    /// `width` and `height`.
    pub size: Option<Rect>,
    corner: Option<Point>,
    reply_box: Option<ReplyBox>,
}

/// The bounding box that a body gives its `cells`, as a reply on the plane does.
struct ReplyBox {
    size: (i128, i128),
    /// Whether an option replaces `x`, and `y`.
    is_moved: [bool; 2],
}

impl ReplyBox {
    fn read(fields: &Fields) -> Option<Self> {
        let [body, options] = [Origin::Body, Origin::Option]
            .map(|origin| deserialize_from::<RectangleFields>(fields, origin).ok());
        let (body, options) = (body?, options?);
        body.x.and(body.y)?;
        let is_moved = [options.x.is_some(), options.y.is_some()];
        Some(Self { size: (body.width?.0, body.height?.0), is_moved })
    }

    /// Where the corner of cells with these `bounds` goes, if the fields say `to`. Once the cells
    /// are edited, the body's corner is that of a box that is gone.
    fn corner(&self, to: Point, bounds: Rect) -> Point {
        let is_intact = self.size == (bounds.width(), bounds.height());
        let [x_holds, y_holds] = self.is_moved.map(|is_moved| is_moved || is_intact);
        Point::new(
            if x_holds { to.x } else { bounds.left },
            if y_holds { to.y } else { bounds.top },
        )
    }
}

impl Placement {
    /// `suffix` is that of the request's rule, and `is_a_list` says whether it has `cells`.
    pub fn new(
        given: &PlacementFields,
        suffix: Option<Suffix>,
        is_a_list: bool,
        fields: &Fields,
    ) -> Result<Self> {
        let RectangleFields { width, height, x, y } = given.rectangle;
        let size = both_or_neither([("width", width), ("height", height)], fields)?;
        let corner = both_or_neither([("x", x), ("y", y)], fields)?;
        Ok(Self {
            suffix,
            topology: given.topology,
            size: size.map(|(width, height)| Rect::new(Point::ORIGIN, width.0, height.0)),
            corner: corner.map(|(x, y)| Point::new(x.0, y.0)),
            reply_box: corner.filter(|_| is_a_list).and_then(|_| ReplyBox::read(fields)),
        })
    }

    /// `in_file` is the suffix of the file's rule.
    pub fn apply(
        &self,
        cells: Content,
        in_file: Option<Result<Suffix>>,
        rule: Rule,
    ) -> Result<World> {
        match self.grid(in_file, &cells)? {
            Some((topology, grid)) => self.place_on_grid(cells, Surface { topology, grid }, rule),
            None if rule.fills_the_void() => Err(Code::UnsupportedRule.because(format!(
                "{rule} has B0, which would fill the unbounded plane at once. Run it on a \
                 `bounded` or `torus` topology, with `width` and `height`."
            ))),
            None => Ok(World::of_tree(self.place(cells, None)?, Surface::PLANE, rule)),
        }
    }

    /// The topology and size of the grid, or `None` for the unbounded plane.
    fn grid(
        &self,
        in_file: Option<Result<Suffix>>,
        cells: &Content,
    ) -> Result<Option<(Topology, Rect)>> {
        // A file's grid may be of a kind that is not run, which matters only if it is needed.
        let suffix = match (self.topology, self.size) {
            (Some(Topology::Unbounded), _) => return Ok(None),
            (Some(_), Some(_)) => None,
            _ => self.suffix.map(Ok).or(in_file).transpose()?,
        };
        let topology = self.topology.or(suffix.map(|suffix| suffix.topology));
        let of_suffix = suffix.map(|suffix| suffix.grid).filter(|grid| !grid.is_empty());
        let of_cells = match cells {
            Content::Board(board) => Some(board.area()),
            Content::File(_, Anchor::Picture(size)) => topology.and(Some(*size)),
            _ => None,
        };
        match (topology, self.size.or(of_suffix).or(of_cells)) {
            (Some(Topology::Unbounded), _) | (None, None) => Ok(None),
            (_, Some(grid)) if !grid.is_addressable() => Err(Code::TooLarge.because(
                "The grid reaches beyond the coordinate range of 4e18. Make `width` and `height` \
                 smaller, or use the `unbounded` topology.",
            )),
            (topology, Some(grid)) => Ok(Some((topology.unwrap_or(Topology::Bounded), grid))),
            (Some(topology), None) => Err(Code::InvalidRequest.because(format!(
                "The topology `{topology}` needs a size. Give `width` and `height`."
            ))),
        }
    }

    fn place_on_grid(&self, cells: Content, surface: Surface, rule: Rule) -> Result<World> {
        let Surface { topology, grid } = surface;
        match cells {
            Content::Board(board)
                if board.area() == grid && self.corner.unwrap_or_default() == Point::ORIGIN =>
            {
                Ok(World::of_grid(board, topology, rule))
            }
            cells => {
                let tree = self.place(cells, Some(grid))?;
                let bounds = tree.bounds()?;
                if grid.contains(bounds) {
                    Ok(World::of_tree(tree, surface, rule))
                } else {
                    Err(outside(&tree, bounds, grid)?)
                }
            }
        }
    }

    /// Moves the cells from the input's coordinates to the state's.
    fn place(&self, cells: Content, grid: Option<Rect>) -> Result<Tree> {
        let (mut tree, anchor) = match cells {
            Content::Board(board) => {
                (Tree::from_grid(&board, board.area())?, Some(Anchor::Picture(board.area())))
            }
            Content::List(tree) => (tree, None),
            Content::File(tree, anchor) => (tree, Some(anchor)),
            Content::Macrocell(tree) => (tree, Some(Anchor::Coordinates { corner: None })),
        };
        let bounds = tree.bounds()?;
        let offset = match (self.corner, anchor, grid) {
            (Some(to), None, None) => {
                self.reply_box.as_ref().map_or(to, |reply_box| reply_box.corner(to, bounds))
                    - bounds.corner()
            }
            (Some(to), None, Some(_)) => to - bounds.corner(),
            (Some(to), Some(Anchor::Coordinates { corner }), _) => {
                to - corner.unwrap_or(bounds.corner())
            }
            (Some(to), Some(_), _) => to,
            (None, Some(Anchor::Coordinates { .. }), Some(grid)) => grid.middle(),
            (None, Some(Anchor::Picture(size)), Some(grid)) => grid.middle() - size.middle(),
            (None, Some(Anchor::Claimed(size)), Some(grid))
                if !size.is_empty() && grid.contains(size) =>
            {
                grid.middle() - size.middle()
            }
            _ => Point::ORIGIN,
        };
        bounds.moved(offset).in_range()?;
        tree.translate(offset);
        Ok(tree)
    }
}

fn both_or_neither<T: Copy>(
    pair: [(&str, Option<T>); 2],
    fields: &Fields,
) -> Result<Option<(T, T)>> {
    match pair {
        [(_, Some(first)), (_, Some(second))] => Ok(Some((first, second))),
        [(_, None), (_, None)] => Ok(None),
        [(first, given), (second, _)] => {
            let error = Code::InvalidRequest
                .because(format!("Give both `{first}` and `{second}`, or neither."));
            Err(fields.locate(if given.is_some() { first } else { second }, error))
        }
    }
}

/// The error for a pattern that overflows its grid, with one of the cells that do.
fn outside(tree: &Tree, bounds: Rect, grid: Rect) -> Result<Error> {
    let sides = [
        Rect { bottom: grid.top, ..bounds },
        Rect { right: grid.left, ..bounds },
        Rect { left: grid.right, ..bounds },
        Rect { top: grid.bottom, ..bounds },
    ];
    let beyond = sides.into_iter().find(|side| !side.is_empty()).unwrap_or(bounds);
    let top = tree.crop(beyond)?.bounds()?.top;
    let Point { x, y } = tree.crop(Rect { top, bottom: top + 1, ..beyond })?.bounds()?.corner();
    Ok(Code::OutsideGrid.because(format!(
        "The live cell ({x}, {y}) is outside the grid of width {} and height {}. The pattern is {} \
         by {}: make the grid larger, or place the pattern with `x` and `y`.",
        grid.width(),
        grid.height(),
        bounds.width(),
        bounds.height()
    )))
}
