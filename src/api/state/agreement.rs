//! A fact that a request states twice must agree.
//!
//! A reply states some facts both in its cells and in its figures. After an edit the two can differ,
//! and nobody can tell which was meant. A field that the query gives wins, and is not compared.

use std::borrow::Cow;
use std::fmt::Display;

use super::StateFields;
use crate::api::request::{Field, Origin};
use crate::api::{Delivery, Request};
use crate::error::{Code, Error, Result, quote};
use crate::format::{Anchor, Content, Document, Settings, json, number};
use crate::geometry::{Point, Rect};
use crate::rule::{Spelling, Suffix, Table};
use crate::surface::{Surface, Topology};

/// The fields of a reply that a query may give too.
const IN_REPLIES: [&str; 9] =
    ["pattern", "generation", "population", "rule", "topology", "x", "y", "width", "height"];

/// Refuses the options that the query cannot simply win with: the size of `bits`, and any option
/// of a batch's line, since people read a batch's query as a default.
pub fn check_options(request: &Request) -> Result<()> {
    for asked in request.fields.iter().filter(|field| field.origin == Origin::Option) {
        let name = asked.name();
        let Some(own) = request.field_from(name, Origin::Body) else { continue };
        let advice = match name {
            "width" | "height" if request.has("bits") => {
                "`bits` cannot be given another size, so drop it from the query"
            }
            _ if request.delivery != Delivery::InABatch => continue,
            _ if request.is_reply() && IN_REPLIES.contains(&name) => continue,
            _ => "A batch's query is no default, so give it either there or in the lines",
        };
        if meaning(name, &own.text()) != meaning(name, &asked.text()) {
            let own = quote(&*json::unquoted(&String::from_utf8_lossy(&own.as_given)));
            let asked = quote(&asked.as_given);
            let detail =
                format!("`{name}` is {own} in the body, but {asked} in the query. {advice}.");
            return Err(Origin::Body.locate(name, Code::InvalidRequest.because(detail)));
        }
    }
    Ok(())
}

/// Refuses `bits` whose `size` is not that of the grid that the rule's `suffix` names.
pub fn check_size_of_bits(
    request: &Request,
    size: Option<Rect>,
    suffix: Option<Surface>,
) -> Result<()> {
    let (Some(size), Some(grid)) = (size, suffix.and_then(Surface::grid)) else { return Ok(()) };
    if !request.has("bits") || size == grid {
        return Ok(());
    }
    let name = if size.width() == grid.width() { "height" } else { "width" };
    let own = describe(size);
    let named = describe(grid);
    let detail = format!(
        "`width` and `height` make `bits` {own}, but the rule's suffix names a grid of {named}. To \
         use {own}, write that size in the suffix. To use {named}, send the cells as `board` or \
         `cells`, since `bits` cannot be given another size."
    );
    Err(request.locate(name, Code::InvalidRequest.because(detail)))
}

/// Refuses a board that has more columns or rows than its own body allows. `size` is the request's
/// `width` and `height`, and a side that the query gives may cut a dead margin.
pub fn check_size_of_board(request: &Request, size: Option<Rect>, cells: &Content) -> Result<()> {
    let (Content::Board(board), Some(size)) = (cells, size) else { return Ok(()) };
    let shape = board.area();
    let name = if request.has_option("pattern") {
        return Ok(());
    } else if shape.width() > size.width() && !request.has_option("width") {
        "width"
    } else if shape.height() > size.height() && !request.has_option("height") {
        "height"
    } else {
        return Ok(());
    };
    let own = describe(shape);
    let claimed = describe(size);
    let detail = format!(
        "The board is {own}, but `width` and `height` are {claimed}. To use {own}, drop `width` \
         and `height`. To use {claimed}, cut the board, or give them in the query to cut its dead \
         margin."
    );
    Err(Code::InvalidRequest.because(detail).at(format!("/{name}")))
}

fn describe(size: Rect) -> String {
    format!("{} by {}", size.width(), size.height())
}

/// One text for all the spellings of a value.
fn meaning(name: &str, text: &str) -> String {
    let of_item = |item: &str| {
        let item = json::unquoted(item.trim()).into_owned();
        let integer = number::integer(item.as_bytes()).map(|integer| integer.to_string());
        integer.or(item.parse().ok().map(|number: f64| number.to_string())).unwrap_or(item)
    };
    match name {
        "rule" => format!("{:?}", (table_of(text), Suffix::parse(text).ok())),
        "pattern" => text.to_owned(),
        _ => Vec::from_iter(text.trim_matches(['[', ']']).splitn(5, ',').map(of_item)).join(","),
    }
}

fn table_of(rule: &str) -> Option<Table> {
    Spelling::parse(rule).ok().map(|spelling| spelling.rule.table())
}

/// A body's figures, to be compared with its cells.
pub struct Claims<'a> {
    /// What the body says, whatever the query does.
    figures: StateFields,
    /// The body's rule, unless the query has one.
    rule: Option<Cow<'a, str>>,
    request: &'a Request,
}

impl<'a> Claims<'a> {
    pub fn of(request: &'a Request, cells: &Content) -> Result<Self> {
        let is_compared = request.is_reply() || matches!(cells, Content::List(_));
        let figures = if is_compared { request.options_in_body()? } else { StateFields::default() };
        let rule = request.field("rule").filter(|rule| rule.origin == Origin::Body);
        Ok(Self { figures, rule: rule.map(Field::text), request })
    }

    /// Refuses a reply whose figures contradict its board, its file or its rule's suffix.
    pub fn check(&self, Document { content, settings }: &Document) -> Result<()> {
        if !self.request.is_reply() {
            return Ok(());
        }
        if let Some(suffix) = self.suffix()? {
            self.check_surface(suffix, "the rule's suffix")?;
        }
        match content {
            Content::Board(board) => self.check_shape(board.area(), "the board")?,
            Content::File(_, Anchor::Picture(shape)) if !self.is_endless() => {
                self.check_shape(*shape, "the pattern")?;
            }
            _ => {}
        }
        // A file from the query is no part of the reply.
        if self.stands("pattern") { self.check_file(content, settings) } else { Ok(()) }
    }

    /// Where the corner of the cells goes, if the request says `corner`. In a list of `cells` that
    /// the body describes, `x` and `y` only repeat where they are.
    pub fn corner_for(
        &self,
        cells: &Content,
        corner: Option<Point>,
        surface: Surface,
    ) -> Result<Option<Point>> {
        let StateFields { x, y, width, height, .. } = self.figures;
        let (Content::List(cells), Some(corner), Some(x), Some(y)) = (cells, corner, x, y) else {
            return Ok(corner);
        };
        let is_reply = self.request.is_reply();
        let is_described = is_reply || width.is_some() && height.is_some();
        let is_on_a_grid = surface.grid().is_some() && !self.is_endless();
        if !is_described || is_on_a_grid {
            return Ok(Some(corner));
        }
        let bounds = cells.bounds()?;
        // A reply's cells stay where they are, since any edit may move their corner.
        if !is_reply && !bounds.is_empty() {
            self.compare("x", Some(x.0), bounds.left, "the leftmost cell")?;
            self.compare("y", Some(y.0), bounds.top, "the topmost cell")?;
        }
        Ok(Some(Point::new(
            if self.stands("x") { bounds.left } else { corner.x },
            if self.stands("y") { bounds.top } else { corner.y },
        )))
    }

    fn check_shape(&self, shape: Rect, source: &str) -> Result<()> {
        let [width, height] = [self.figures.width, self.figures.height].map(|side| Some(side?.0));
        // No picture has a side of 0, so such a grid is written as one dead cell.
        if !self.is_endless() && (width == Some(0) || height == Some(0)) {
            return Ok(());
        }
        self.check_side("height", height, shape.height(), source)?;
        self.check_side("width", width.filter(|_| shape.height() > 0), shape.width(), source)
    }

    /// Compares one side of a board or a picture. Dropping the size is no advice here, since a
    /// suffix may give it again.
    fn check_side(
        &self,
        name: &str,
        claimed: Option<i128>,
        found: i128,
        source: &str,
    ) -> Result<()> {
        let Some(claimed) = claimed else { return Ok(()) };
        if claimed == found || !self.stands(name) {
            return Ok(());
        }
        // A size in the query means something only on a grid.
        let by_query =
            if self.is_endless() { "" } else { "give `width` and `height` in the query, or " };
        let detail = format!(
            "`{name}` is {claimed}, but {source} has {found}. To use {claimed}, {by_query}change \
             {source} to match. To use {found}, set `{name}` to that."
        );
        Err(Code::InvalidRequest.because(detail).at(format!("/{name}")))
    }

    fn check_surface(&self, surface: Surface, source: &str) -> Result<()> {
        self.compare("topology", self.figures.topology, surface.topology(), source)?;
        let Some(grid) = surface.grid() else { return Ok(()) };
        self.compare("width", self.figures.width.map(|side| side.0), grid.width(), source)?;
        self.compare("height", self.figures.height.map(|side| side.0), grid.height(), source)
    }

    fn check_file(&self, cells: &Content, file: &Settings) -> Result<()> {
        const FILE: &str = "the pattern";
        let StateFields { x, y, generation, .. } = self.figures;
        let suffix = file.suffix.clone().transpose()?;
        if let Some((claimed, written)) = self.rule.as_deref().zip(file.rule_text.as_deref()) {
            let suffixes = self.suffix()?.zip(suffix);
            if table_of(claimed) != table_of(written) || suffixes.is_some_and(|(a, b)| a != b) {
                return Err(disagreement("rule", quote(claimed), quote(written), FILE));
            }
        }
        suffix.map_or(Ok(()), |suffix| self.check_surface(suffix, FILE))?;
        if let Some(written) = file.generation {
            self.compare("generation", generation.map(|counter| counter.0), written, FILE)?;
        }
        let corner = match cells {
            Content::File(_, Anchor::Coordinates { corner: corner @ Some(_) }) => *corner,
            Content::File(tree, Anchor::Coordinates { .. }) | Content::Macrocell(tree) => {
                Some(tree.bounds()?).filter(|bounds| !bounds.is_empty()).map(Rect::corner)
            }
            _ => None,
        };
        let Some(corner) = corner else { return Ok(()) };
        let corner = corner + suffix.unwrap_or(Surface::PLANE).area.middle();
        self.compare("x", x.map(|x| x.0), corner.x, FILE)?;
        self.compare("y", y.map(|y| y.0), corner.y, FILE)
    }

    fn compare<T: PartialEq + Display>(
        &self,
        name: &str,
        claimed: Option<T>,
        found: T,
        source: &str,
    ) -> Result<()> {
        match claimed.filter(|claimed| *claimed != found && self.stands(name)) {
            Some(claimed) => Err(disagreement(name, claimed, found, source)),
            None => Ok(()),
        }
    }

    /// Whether the query leaves a field to the body.
    fn stands(&self, name: &str) -> bool {
        !self.request.has_option(name)
    }

    fn suffix(&self) -> Result<Option<Surface>> {
        self.rule.as_deref().map_or(Ok(None), Suffix::parse)
    }

    fn is_endless(&self) -> bool {
        matches!(
            self.figures.topology,
            Some(Topology::Unbounded | Topology::Tube | Topology::Strip)
        )
    }
}

/// The error for a field that contradicts its `source`. Either may be the edit, so it says how to
/// get each of the two values.
fn disagreement(name: &str, claimed: impl Display, found: impl Display, source: &str) -> Error {
    let fields = match name {
        "x" | "y" => "`x` and `y`".into(),
        "width" | "height" => "`width` and `height`".into(),
        _ => format!("`{name}`"),
    };
    let detail = format!(
        "`{name}` is {claimed}, but {source} has {found}. To use {claimed}, give {fields} in the \
         query, or change {source} to match. To use {found}, drop {fields} from the body."
    );
    Code::InvalidRequest.because(detail).at(format!("/{name}"))
}
