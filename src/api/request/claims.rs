//! The fields of a body that describe its cells, and so must be true of them.
//!
//! This file collects them, and `state/agreement.rs` compares them with the cells.

use super::field::{Given, Origin};
use super::setting::Size;
use super::state_fields::{SettingFields, StateFields};
use super::values::{Coordinate, Natural};
use super::{Request, deserializer};
use crate::error::Result;
use crate::geometry::Rect;
use crate::surface::Topology;

/// What a body says about its own cells, and so must be true of them. A field that the query
/// replaces claims nothing.
pub struct Claims {
    pub of_a_reply: Option<ReplyClaims>,
    pub corner: Option<CornerClaim>,
    pub board_size: Option<SizeClaim>,
}

/// The fields of a posted reply, which must agree with its cells, its file and its rule's suffix.
pub struct ReplyClaims {
    pub fields: SettingFields,
    /// Whether the reply is of the plane, a tube or a strip, where its size is that of its cells.
    pub is_endless: bool,
    /// Whether the reply's width or height is 0.
    pub has_an_empty_side: bool,
    /// Whether the pattern file is the reply's own, and not one from the query.
    pub has_its_own_file: bool,
}

/// An `x` and a `y` that say where a list of cells is, and so do not move it.
pub struct CornerClaim {
    pub x: Option<Given<Coordinate>>,
    pub y: Option<Given<Coordinate>>,
    /// Whether they must be right. Those of a reply need not, since any edit may move the corner.
    pub must_match: bool,
    /// Whether the body names the plane, a tube or a strip.
    pub is_endless: bool,
}

/// A size that a board may not exceed. A side in the query is no limit, and may cut a dead margin.
pub struct SizeClaim {
    pub area: Rect,
    pub width: Option<Given<Natural>>,
    pub height: Option<Given<Natural>>,
}

impl Claims {
    pub(super) fn of(
        state: &StateFields,
        is_posted_reply: bool,
        size: Option<Size>,
        request: &Request,
    ) -> Result<Self> {
        let setting = state.setting;
        let unreplaced = SettingFields {
            rule: request.if_in_body(setting.rule),
            topology: request.if_in_body(setting.topology),
            width: request.if_in_body(setting.width),
            height: request.if_in_body(setting.height),
            x: request.if_in_body(setting.x),
            y: request.if_in_body(setting.y),
            generation: request.if_in_body(setting.generation),
        };
        let has_its_own_file = !request.is_in_query(state.source.pattern);
        let mut claims = Self { of_a_reply: None, corner: None, board_size: None };
        if let Some(size) = size
            && has_its_own_file
        {
            let SettingFields { width, height, .. } = unreplaced;
            claims.board_size = Some(SizeClaim { area: size.area(), width, height });
        }
        if !is_posted_reply && setting.x.is_none() {
            return Ok(claims);
        }

        // The body's own fields, even those that the query replaces.
        let body: SettingFields =
            deserializer::deserialize(request, &|field| field.origin == Origin::Body)?;
        let is_endless = body.topology.is_some_and(|topology| {
            matches!(topology.value, Topology::Unbounded | Topology::Tube | Topology::Strip)
        });
        let has_corner = body.x.is_some() && body.y.is_some();
        let has_size = body.width.is_some() && body.height.is_some();
        if has_corner && (is_posted_reply || has_size) {
            let SettingFields { x, y, .. } = unreplaced;
            claims.corner = Some(CornerClaim { x, y, must_match: !is_posted_reply, is_endless });
        }
        if is_posted_reply {
            let mut sides = [body.width, body.height].into_iter().flatten();
            claims.of_a_reply = Some(ReplyClaims {
                fields: unreplaced,
                is_endless,
                has_an_empty_side: sides.any(|side| side.value.0 == 0),
                has_its_own_file,
            });
        }
        Ok(claims)
    }
}
