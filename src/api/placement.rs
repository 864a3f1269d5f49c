//! Where the cells of a request go on their surface.

use schemars::JsonSchema;
use serde::Deserialize;

use super::deserializer::deserialize_from;
use super::fields::{Fields, Origin};
use super::surface_choice::SurfaceChoice;
use super::values::{Coordinate, Length};
use crate::error::{Code, Error, Result};
use crate::format::{Anchor, Content};
use crate::geometry::{Point, Rect};
use crate::pattern::Tree;
use crate::rule::Rule;
use crate::simulation::World;
use crate::surface::{Surface, Topology};

#[derive(Deserialize, JsonSchema)]
pub struct PlacementFields {
    /// What lies beyond the edge. The default is that of the rule's suffix, else bounded if there
    /// is a size, else unbounded. The last six need their suffix.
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
    pub choice: SurfaceChoice,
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
        suffix: Option<Surface>,
        is_a_list: bool,
        fields: &Fields,
    ) -> Result<Self> {
        let RectangleFields { width, height, x, y } = given.rectangle;
        let size = both_or_neither([("width", width), ("height", height)], fields)?;
        let size = size.map(|(width, height)| Rect::new(Point::ORIGIN, width.0, height.0));
        let corner = both_or_neither([("x", x), ("y", y)], fields)?;
        Ok(Self {
            choice: SurfaceChoice { suffix, topology: given.topology, size },
            corner: corner.map(|(x, y)| Point::new(x.0, y.0)),
            reply_box: corner.filter(|_| is_a_list).and_then(|_| ReplyBox::read(fields)),
        })
    }

    /// `in_file` is the suffix of the file's rule.
    pub fn apply(
        &self,
        cells: Content,
        in_file: Option<Result<Surface>>,
        rule: Rule,
    ) -> Result<World> {
        let surface = self.choice.surface(in_file, &cells)?;
        if rule.fills_the_void() && surface.grid().is_none() {
            return Err(Code::UnsupportedRule.because(format!(
                "{rule} has B0, which would fill the unbounded plane, a tube or a strip at once. Run \
                 it on a `bounded` or `torus` topology, with `width` and `height`."
            )));
        }
        match cells {
            Content::Board(board)
                if board.area() == surface.area
                    && self.corner.unwrap_or_default() == Point::ORIGIN =>
            {
                Ok(World::of_grid(board, surface, rule))
            }
            cells => Ok(World::of_tree(self.place(cells, surface)?, surface, rule)),
        }
    }

    /// Moves the cells from the input's coordinates to the state's.
    fn place(&self, cells: Content, surface: Surface) -> Result<Tree> {
        let (mut tree, anchor) = match cells {
            Content::Board(board) => {
                (Tree::from_grid(&board, board.area())?, Some(Anchor::Picture(board.area())))
            }
            Content::List(tree) => (tree, None),
            Content::File(tree, anchor) => (tree, Some(anchor)),
            Content::Macrocell(tree) => (tree, Some(Anchor::Coordinates { corner: None })),
        };
        let bounds = tree.bounds()?;
        let (area, size) = (surface.area, surface.size());
        let fits = |size: Rect| size.width() <= area.width() && size.height() <= area.height();
        let offset = match (self.corner, anchor) {
            (Some(to), None) => {
                let reply_box = self.reply_box.as_ref().filter(|_| surface.grid().is_none());
                reply_box.map_or(to, |reply_box| reply_box.corner(to, bounds)) - bounds.corner()
            }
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
