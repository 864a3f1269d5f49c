//! The state that a request describes: its rule, its topology, and where its cells go.

use super::fields::Fields;
use super::state::{MAX_COUNTER, State};
use super::value::is_in_range;
use crate::budget::Budget;
use crate::error::{Code, Error, Result};
use crate::format::{Anchor, Document, Input};
use crate::geometry::{Point, Rect, Topology};
use crate::pattern::{Grid, Tree};
use crate::rule::{Rule, Spelling, Suffix};
use crate::simulation::World;

/// What the fields say about the state. Each of them wins over the file.
pub struct Setup {
    pub spelling: Option<Spelling>,
    suffix: Option<Suffix>,
    topology: Option<Topology>,
    grid: Option<Rect>,
    corner: Option<Point>,
    generation: Option<i128>,
    pub echo: Option<Echo>,
}

/// What a body that may be a `cells` reply says of their bounding box.
pub struct Echo {
    size: (i128, i128),
    /// Whether the query replaces `x`, and `y`.
    is_moved: [bool; 2],
}

impl Echo {
    /// `body` has the fields without the query. `None` unless it has all four of the box's.
    pub fn read(body: &Fields, fields: &Fields) -> Option<Self> {
        body.get("x").and(body.get("y"))?;
        let size = body.read_pair(["width", "height"], |value| value.natural()).ok()??;
        let is_moved = ["x", "y"].map(|name| fields.get(name).is_some_and(|value| !value.in_json));
        Some(Self { size, is_moved })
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

impl Setup {
    pub fn read(fields: &Fields, budget: &Budget) -> Result<Self> {
        if let Some(partial) = fields.get("partial").filter(|value| value.text != "false") {
            return Err(partial.locate(Code::InvalidRequest.because(
                "A `partial` reply is only a window on a state. Post a reply that had no `window`.",
            )));
        }
        let rule = fields.read("rule", |value| {
            value.text(budget, |text| Ok((Spelling::parse(text)?, Suffix::parse(text)?)))
        })?;
        let size = fields.read_pair(["width", "height"], |value| value.natural())?;
        let corner = fields.read_pair(["x", "y"], |value| value.coordinate())?;
        let generation = fields.read("generation", |value| match value.natural()? {
            generation if generation <= MAX_COUNTER.into() => Ok(generation),
            _ => Err(value.is_beyond("the counter's range of 0 to 9e18")),
        })?;
        Ok(Self {
            spelling: rule.map(|rule| rule.0),
            suffix: rule.and_then(|rule| rule.1),
            topology: fields
                .read("topology", |value| value.choice(&Topology::ALL, Topology::name))?,
            grid: size.map(|(width, height)| Rect::new(Point::ORIGIN, width, height)),
            corner: corner.map(|(x, y)| Point::new(x, y)),
            generation,
            echo: None,
        })
    }

    /// `check_grid` may refuse a grid before it is made.
    pub fn apply(
        self,
        document: Document,
        check_grid: impl FnOnce(Rect) -> Result<()>,
    ) -> Result<State> {
        let Document { cells, settings } = document;
        let rule = settings.spelling.map_or(Rule::LIFE, |spelling| spelling.rule);
        let world = match self.grid(settings.suffix, &cells)? {
            Some((topology, grid)) => {
                check_grid(grid)?;
                World::on_grid(self.place_on_grid(cells, grid)?, topology, rule)
            }
            None if rule.fills_the_void() => {
                return Err(Code::UnsupportedRule.because(format!(
                    "{rule} has B0, which would fill the unbounded plane at once. Run it on a \
                     `bounded` or `torus` topology, with `width` and `height`."
                )));
            }
            None => World::on_plane(self.place(cells, None)?, rule),
        };
        let generation = self.generation.or(settings.generation).unwrap_or(0);
        State::new(world, generation.try_into().unwrap_or(u64::MAX))
    }

    /// The topology and size of the grid, or `None` for the unbounded plane.
    fn grid(
        &self,
        in_file: Option<Result<Suffix>>,
        cells: &Input,
    ) -> Result<Option<(Topology, Rect)>> {
        // A file's grid may be of a kind that is not run, which matters only if it is needed.
        let suffix = match (self.topology, self.grid) {
            (Some(Topology::Unbounded), _) => return Ok(None),
            (Some(_), Some(_)) => None,
            _ => self.suffix.map(Ok).or(in_file).transpose()?,
        };
        let topology = self.topology.or(suffix.map(|suffix| suffix.topology));
        let of_suffix = suffix.map(|suffix| suffix.grid).filter(|grid| !grid.is_empty());
        let of_board = if let Input::Board(board) = cells { Some(board.area()) } else { None };
        match (topology, self.grid.or(of_suffix).or(of_board)) {
            (Some(Topology::Unbounded), _) | (None, None) => Ok(None),
            (_, Some(grid)) if !is_in_range(grid) => Err(Code::TooLarge.because(
                "The grid reaches beyond the coordinate range of 4e18. Make `width` and `height` \
                 smaller, or use the `unbounded` topology.",
            )),
            (topology, Some(grid)) => Ok(Some((topology.unwrap_or(Topology::Bounded), grid))),
            (Some(topology), None) => Err(Code::InvalidRequest.because(format!(
                "The topology `{}` needs a size. Give `width` and `height`.",
                topology.name()
            ))),
        }
    }

    fn place_on_grid(&self, cells: Input, grid: Rect) -> Result<Grid> {
        match cells {
            Input::Board(board)
                if board.area() == grid && self.corner.unwrap_or_default() == Point::ORIGIN =>
            {
                Ok(board)
            }
            cells => {
                let tree = self.place(cells, Some(grid))?;
                let bounds = tree.bounds()?;
                if grid.contains(bounds) {
                    tree.to_grid(grid)
                } else {
                    Err(outside(&tree, bounds, grid)?)
                }
            }
        }
    }

    /// Moves the cells from the input's coordinates to the state's.
    fn place(&self, cells: Input, grid: Option<Rect>) -> Result<Tree> {
        let (mut tree, anchor) = match cells {
            Input::Board(board) => {
                (Tree::from_grid(&board, board.area())?, Some(Anchor::Picture(board.area())))
            }
            Input::List(tree) => (tree, None),
            Input::File(tree, anchor) => (tree, Some(anchor)),
            Input::Macrocell(tree) => (tree, Some(Anchor::Coordinates { corner: None })),
        };
        let bounds = tree.bounds()?;
        let offset = match (self.corner, anchor, grid) {
            (Some(to), None, None) => {
                self.echo.as_ref().map_or(to, |echo| echo.corner(to, bounds)) - bounds.corner()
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
        tree.centre = tree.centre + offset;
        Ok(tree)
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
