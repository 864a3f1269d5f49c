//! The line with which a file declares its format. It counts wherever it stands, so it also shows
//! where a pasted file starts below other text.

use crate::format::rle;
use crate::format::shared::lines::Line;

/// A format whose files have such a line.
#[derive(Clone, Copy, PartialEq)]
pub enum DeclaredFormat {
    Rle,
    Macrocell,
    Life105,
    Life106,
    MCell,
}

/// The format that a line declares, if it declares one.
pub fn declared_by(line: Line) -> Option<DeclaredFormat> {
    let life_version = line.directive("#Life").unwrap_or_default();
    if life_version.starts_with(b"1.05") {
        Some(DeclaredFormat::Life105)
    } else if life_version.starts_with(b"1.06") {
        Some(DeclaredFormat::Life106)
    } else if line.after("[M2]").is_some() {
        Some(DeclaredFormat::Macrocell)
    } else if line.after("#MCell ").is_some() {
        Some(DeclaredFormat::MCell)
    } else if rle::is_full_header(line) {
        Some(DeclaredFormat::Rle)
    } else {
        None
    }
}
