//! A fact that a request states twice must agree.
//!
//! A reply states some facts both in its cells and in its other fields. After an edit the two can
//! differ, and nobody can tell which was meant. This file compares them. Which fields are to be
//! compared is decided in [`claims`](crate::api::request::claims).

use std::fmt::Display;

use super::source::Source;
use crate::api::request::claims::{Claims, ReplyClaims};
use crate::api::request::precedence::Merged;
use crate::api::request::state_fields::SettingFields;
use crate::api::request::values::{LongText, Natural};
use crate::api::request::{Given, Request};
use crate::error::{Error, Result, quote};
use crate::format::{Anchor, Content, Document, Settings};
use crate::geometry::{Point, Rect};
use crate::rule::{Spelling, Suffix};
use crate::surface::Surface;

// How advice names the fields that must be given or dropped together.
const CORNER: &str = "`x` and `y`";
const SIZE: &str = "`width` and `height`";

/// Refuses `bits` whose size is not that of the grid that the rule's suffix names.
pub fn check_size_of_bits(source: Source, asked: &Merged, request: &Request) -> Result<()> {
    let grid = asked.suffix.and_then(Surface::grid);
    let (Source::Bits(_), Some(size), Some(grid)) = (source, asked.size, grid) else {
        return Ok(());
    };
    if size.area() == grid {
        return Ok(());
    }
    let side = if size.area().width() == grid.width() { size.height } else { size.width };
    let own = describe(size.area());
    let named = describe(grid);
    let detail = format!(
        "`width` and `height` make `bits` {own}, but the rule's suffix names a grid of {named}. To \
         use {own}, write that size in the suffix. To use {named}, send the cells as `board` or \
         `cells`, since `bits` cannot be given another size."
    );
    Err(request.refuse(side, detail))
}

/// Refuses a board that has more columns or rows than its own body allows.
pub fn check_size_of_board(claims: &Claims, cells: &Content, request: &Request) -> Result<()> {
    let (Content::Board(board), Some(limit)) = (cells, &claims.board_size) else { return Ok(()) };
    let shape = board.area();
    let exceeded_width = limit.width.filter(|width| shape.width() > width.value.0);
    let exceeded_height = limit.height.filter(|height| shape.height() > height.value.0);
    let Some(side) = exceeded_width.or(exceeded_height) else { return Ok(()) };
    let own = describe(shape);
    let claimed = describe(limit.area);
    let detail = format!(
        "The board is {own}, but `width` and `height` are {claimed}. To use {own}, drop `width` \
         and `height`. To use {claimed}, cut the board, or give them in the query to cut its dead \
         margin."
    );
    Err(request.refuse(side, detail))
}

fn describe(size: Rect) -> String {
    format!("{} by {}", size.width(), size.height())
}

/// Where the top-left corner of the cells goes, if the request says.
///
/// That is the request's `x` and `y`, unless they only describe a list of cells. Such a list stays
/// where it is.
pub fn corner_for(
    cells: &Content,
    asked: &Merged,
    surface: Surface,
    request: &Request,
) -> Result<Option<Point>> {
    let (Content::List(cells), Some(corner), Some(claim)) =
        (cells, asked.corner, &asked.claims.corner)
    else {
        return Ok(asked.corner);
    };
    let is_on_a_grid = surface.grid().is_some() && !claim.is_endless;
    if is_on_a_grid {
        return Ok(Some(corner));
    }
    let bounds = cells.bounds()?;
    if claim.must_match && !bounds.is_empty() {
        Witness { name: "the leftmost cell", request }.compare(claim.x, bounds.left, CORNER)?;
        Witness { name: "the topmost cell", request }.compare(claim.y, bounds.top, CORNER)?;
    }
    let x = if claim.x.is_some() { bounds.left } else { corner.x };
    let y = if claim.y.is_some() { bounds.top } else { corner.y };
    Ok(Some(Point::new(x, y)))
}

/// Refuses a posted reply whose fields contradict its rule's suffix, its board or its file.
pub fn check_posted_reply(claims: &Claims, document: &Document, request: &Request) -> Result<()> {
    let Some(reply) = &claims.of_a_reply else { return Ok(()) };
    if let Some(rule) = reply.fields.rule
        && let Some(suffix) = Suffix::parse(&request.text_of(rule))?
    {
        Witness { name: "the rule's suffix", request }.check_surface(reply.fields, suffix)?;
    }
    let file = Witness { name: "the pattern", request };
    match &document.content {
        Content::Board(board) => {
            Witness { name: "the board", request }.check_shape(reply, board.area())?;
        }
        Content::File(_, Anchor::Picture(shape)) if !reply.is_endless => {
            file.check_shape(reply, *shape)?;
        }
        _ => {}
    }
    if reply.has_its_own_file {
        file.check_file(reply.fields, document)?;
    }
    Ok(())
}

/// A part of a request that states a fact a second time, such as its board or its file.
#[derive(Clone, Copy)]
struct Witness<'a> {
    /// What errors call it.
    name: &'static str,
    request: &'a Request,
}

impl Witness<'_> {
    /// Compares a reply's size with the `shape` of its board or its picture.
    fn check_shape(self, reply: &ReplyClaims, shape: Rect) -> Result<()> {
        // No picture has a side of 0, so such a grid is written as one dead cell.
        if reply.has_an_empty_side && !reply.is_endless {
            return Ok(());
        }
        self.check_side(reply, reply.fields.height, shape.height())?;
        // A board of no rows has no width to compare.
        if shape.height() > 0 {
            self.check_side(reply, reply.fields.width, shape.width())?;
        }
        Ok(())
    }

    /// Compares one side of a board or a picture. Its error does not suggest dropping the size,
    /// since the rule's suffix may state that too.
    fn check_side(
        self,
        reply: &ReplyClaims,
        side: Option<Given<Natural>>,
        found: i128,
    ) -> Result<()> {
        let Some(side) = side else { return Ok(()) };
        let Natural(claimed) = side.value;
        if claimed == found {
            return Ok(());
        }
        let name = self.request.name_of(side);
        let witness = self.name;
        // A size in the query means something only on a grid.
        let by_query =
            if reply.is_endless { "" } else { "give `width` and `height` in the query, or " };
        let detail = format!(
            "`{name}` is {claimed}, but {witness} has {found}. To use {claimed}, {by_query}change \
             {witness} to match. To use {found}, set `{name}` to that."
        );
        Err(self.request.refuse(side, detail))
    }

    /// Compares a reply's topology and size with the `surface` that a suffix names.
    fn check_surface(self, claimed: SettingFields, surface: Surface) -> Result<()> {
        self.compare(claimed.topology, surface.topology(), "`topology`")?;
        if let Some(grid) = surface.grid() {
            self.compare(claimed.width, grid.width(), SIZE)?;
            self.compare(claimed.height, grid.height(), SIZE)?;
        }
        Ok(())
    }

    /// Compares a reply's fields with its pattern file, as far as the file states them.
    fn check_file(self, claimed: SettingFields, document: &Document) -> Result<()> {
        let file = &document.settings;
        let suffix = file.suffix.clone().transpose()?;
        if let Some(rule) = claimed.rule {
            self.check_rule(rule, file, suffix)?;
        }
        if let Some(suffix) = suffix {
            self.check_surface(claimed, suffix)?;
        }
        if let Some(generation) = file.generation {
            self.compare(claimed.generation, generation, "`generation`")?;
        }
        if let Some(corner) = corner_in_file(&document.content)? {
            let corner = corner + suffix.unwrap_or(Surface::PLANE).area.middle();
            self.compare(claimed.x, corner.x, CORNER)?;
            self.compare(claimed.y, corner.y, CORNER)?;
        }
        Ok(())
    }

    /// Compares a reply's `rule` with that of its file. Their suffixes count only if both have one.
    fn check_rule(
        self,
        rule: Given<LongText>,
        file: &Settings,
        suffix_in_file: Option<Surface>,
    ) -> Result<()> {
        let Some(written) = file.rule_text.as_deref() else { return Ok(()) };
        let claimed = self.request.text_of(rule);
        let table = |text| Spelling::parse(text).ok().map(|spelling| spelling.rule.table());
        let suffixes_differ = match (Suffix::parse(&claimed)?, suffix_in_file) {
            (Some(in_field), Some(in_file)) => in_field != in_file,
            _ => false,
        };
        if table(&claimed) != table(written) || suffixes_differ {
            return Err(self.disagreement(rule.with(quote(&*claimed)), quote(written), "`rule`"));
        }
        Ok(())
    }

    /// Refuses a field whose value is not the one that was `found`. The advice speaks of `fields`.
    fn compare<T: Copy + Into<Found>, Found: PartialEq + Display>(
        self,
        claimed: Option<Given<T>>,
        found: Found,
        fields: &str,
    ) -> Result<()> {
        let Some(field) = claimed else { return Ok(()) };
        let claimed: Found = field.value.into();
        if claimed == found {
            return Ok(());
        }
        Err(self.disagreement(field.with(claimed), found, fields))
    }

    /// The error for a field that contradicts the witness. Either may be the edit, so it says how to
    /// get each of the two values.
    fn disagreement<T: Display>(self, field: Given<T>, found: T, fields: &str) -> Error {
        let claimed = &field.value;
        let field = field.with(());
        let name = self.request.name_of(field);
        let witness = self.name;
        let detail = format!(
            "`{name}` is {claimed}, but {witness} has {found}. To use {claimed}, give {fields} in \
             the query, or change {witness} to match. To use {found}, drop {fields} from the body."
        );
        self.request.refuse(field, detail)
    }
}

/// The top-left corner of a file's cells in the file's own coordinates, if it has coordinates.
fn corner_in_file(cells: &Content) -> Result<Option<Point>> {
    match cells {
        Content::File(_, Anchor::Coordinates { corner: Some(corner) }) => Ok(Some(*corner)),
        Content::File(tree, Anchor::Coordinates { corner: None }) | Content::Macrocell(tree) => {
            let bounds = tree.bounds()?;
            Ok(if bounds.is_empty() { None } else { Some(bounds.corner()) })
        }
        _ => Ok(None),
    }
}
