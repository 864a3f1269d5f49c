//! The fields of a state: its cells, its rule and surface, and what else a reply carries.

use schemars::JsonSchema;
use serde::Deserialize;

use super::field::Given;
use super::values::{
    Chance, Coordinate, Echo, HashsoupSeed, JsonCells, LongText, MAX_COUNTER, Natural, SoupSeed,
};
use crate::pattern::Symmetry;
use crate::surface::Topology;

/// The fields that every operation on a state takes.
#[derive(Deserialize, JsonSchema)]
pub struct StateFields {
    pub source: SourceFields,
    pub setting: SettingFields,
    pub echoes: Echoes,
}

/// The fields that give the cells. A request has one source, or a file as its body.
#[derive(Deserialize, JsonSchema)]
pub struct SourceFields {
    /// Rows of 0 and 1, all of one length.
    pub board: Option<Given<JsonCells>>,
    /// Live cells as [x, y].
    pub cells: Option<Given<JsonCells>>,
    /// Start from this pattern: a name such as glider, or the text of a pattern file.
    pub pattern: Option<Given<LongText>>,
    /// The rows in base64. Each fills whole bytes, with its first cell in the top bit.
    pub bits: Option<Given<JsonCells>>,
    /// Start from the random board that has this seed. It needs a width and a height, and has
    /// walls unless the topology says otherwise.
    pub soup: Option<Given<SoupSeed>>,
    /// The chance that each cell of a soup is alive, from 0 to 1. The default is 0.5.
    pub density: Option<Given<Chance>>,
    /// Start from the soup that apgsearch and Catagolue make from this seed, which is any text of up
    /// to 100 characters.
    pub hashsoup: Option<Given<HashsoupSeed>>,
    /// The symmetry of a hashsoup. The default is C1, which is no symmetry.
    pub symmetry: Option<Given<Symmetry>>,
}

/// The fields that say where the cells are, and under which rule. A reply has them all.
#[derive(Clone, Copy, Deserialize, JsonSchema)]
pub struct SettingFields {
    /// The rule, such as B36/S23 or HighLife. The default is the file's rule, or else B3/S23.
    pub rule: Option<Given<LongText>>,
    /// What lies beyond the edge. The default comes from the rule's suffix, such as :T30,20. With no
    /// suffix, it is bounded for a board or with a width and a height, and else unbounded. Any other
    /// topology than bounded, torus and unbounded needs its suffix on the rule.
    pub topology: Option<Given<Topology>>,
    /// The number of columns in the grid. Give both width and height, or neither.
    pub width: Option<Given<Natural>>,
    /// The number of rows in the grid.
    pub height: Option<Given<Natural>>,
    /// The column in which to put the input's top-left corner. Give both x and y, or neither.
    pub x: Option<Given<Coordinate>>,
    /// The row in which to put the input's top-left corner.
    pub y: Option<Given<Coordinate>>,
    /// The number at which the generation counter starts. The default is the file's, or else 0.
    #[schemars(range(max = MAX_COUNTER))]
    pub generation: Option<Given<Natural>>,
}

/// The other fields of replies. A body may have them, so that a reply is a valid request.
///
/// In the query they are an error, which suggests the option in `x-meant`. The exception is
/// `population`, which the query may have too. It is ignored there.
#[derive(Deserialize, JsonSchema)]
#[expect(dead_code, reason = "most are only declared, so that their names are known")]
pub struct Echoes {
    #[schemars(extend("x-meant" = "window"))]
    pub partial: Option<Given<Echo>>,
    #[schemars(extend("x-tolerated-in-query" = true))]
    pub population: Option<Given<Echo>>,
    fate: Option<Echo>,
    period: Option<Echo>,
    displacement: Option<Echo>,
    #[schemars(extend("x-meant" = "census"))]
    objects: Option<Echo>,
    #[schemars(extend("x-meant" = "census"))]
    emits: Option<Echo>,
    growth: Option<Echo>,
    #[schemars(extend("x-meant" = "measure"))]
    statistics: Option<Echo>,
    #[schemars(extend("x-meant" = "changes"))]
    born: Option<Echo>,
    #[schemars(extend("x-meant" = "changes"))]
    died: Option<Echo>,
    #[schemars(extend("x-meant" = "pattern"))]
    file: Option<Echo>,
}
