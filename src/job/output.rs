//! How a request wants the cells of its result.

use super::fields::Fields;
use crate::error::Result;
use crate::format::{Input, Sink, json, plaintext};
use crate::geometry::Rect;

#[derive(Clone, Copy)]
pub struct Output {
    pub format: Format,
    pub window: Option<Rect>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Format {
    Board,
    Cells,
    Rle,
    Plaintext,
    Macrocell,
    None,
}

impl Format {
    const ALL: [Self; 6] =
        [Self::Board, Self::Cells, Self::Rle, Self::Plaintext, Self::Macrocell, Self::None];

    fn name(self) -> &'static str {
        match self {
            Self::Board => "board",
            Self::Cells => "cells",
            Self::Rle => "rle",
            Self::Plaintext => "plaintext",
            Self::Macrocell => "macrocell",
            Self::None => "none",
        }
    }
}

impl Output {
    pub fn read(fields: &Fields, input: &Input) -> Result<Self> {
        let format = fields.read("output", |value| value.choice(&Format::ALL, Format::name))?;
        let format = format.unwrap_or(match input {
            Input::Board(_) => Format::Board,
            Input::List(_) => Format::Cells,
            Input::File(..) => Format::Rle,
            Input::Macrocell(_) => Format::Macrocell,
        });
        Ok(Self { format, window: fields.read("window", |value| value.rectangle())? })
    }

    /// Refuses a state over `area` if that alone makes its reply too large for `sink`.
    pub fn check_size(self, area: Rect, sink: &Sink) -> Result<()> {
        let area = self.window.unwrap_or(area);
        match self.format {
            Format::Board => sink.check(json::board::length(area)),
            Format::Plaintext => sink.check(plaintext::length(area)),
            _ => Ok(()),
        }
    }
}
