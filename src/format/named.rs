//! Well-known patterns by name. A request may give the name for the cells, and a census names its
//! objects from the same list.

use super::document::{Anchor, Content, Document, Settings};
use super::lines::Lines;
use super::{apgcode, rle};
use crate::budget::Budget;
use crate::error::Result;
use crate::rule;

/// No spelling of a name is longer, in bytes.
const LONGEST: usize = 100;

#[derive(PartialEq)]
pub struct Named {
    /// A census gives the first.
    names: &'static [&'static str],
    /// Its code in B3/S23, or nothing if it is no object of a census.
    apgcode: &'static str,
    /// Its cells, in place of those that the apgcode spells.
    rle: Option<&'static str>,
}

const fn object(names: &'static [&'static str], apgcode: &'static str) -> Named {
    Named { names, apgcode, rle: None }
}

const fn drawn(names: &'static [&'static str], rle: &'static str) -> Named {
    Named { names, apgcode: "", rle: Some(rle) }
}

/// The comments name the discoverers.
const PATTERNS: &[Named] = &[
    object(&["block"], "xs4_33"),
    object(&["tub"], "xs4_252"),
    object(&["boat"], "xs5_253"),
    object(&["beehive"], "xs6_696"),
    object(&["ship"], "xs6_356"),
    object(&["barge"], "xs6_25a4"),
    object(&["aircraft carrier"], "xs6_39c"),
    object(&["snake"], "xs6_bd"),
    object(&["loaf"], "xs7_2596"),
    object(&["long boat"], "xs7_25ac"),
    object(&["eater 1"], "xs7_178c"), // Bill Gosper
    object(&["pond"], "xs8_6996"),
    object(&["mango"], "xs8_69ic"),
    object(&["long barge"], "xs8_25ak8"),
    object(&["long ship"], "xs8_35ac"),
    object(&["shillelagh"], "xs8_3pm"),
    object(&["integral sign"], "xs9_31ego"),
    object(&["hat"], "xs9_4aar"),
    object(&["boat-tie"], "xs10_g8o652z01"),
    object(&["ship-tie"], "xs12_g8o653z11"),
    object(&["bi-loaf"], "xs14_g88m952z121"),
    object(&["paperclip"], "xs14_69bqic"),
    object(&["big S"], "xs14_g88b96z123"),
    object(&["bi-pond"], "xs16_g88m996z1221"),
    object(&["blinker"], "xp2_7"),   // John Conway
    object(&["toad"], "xp2_7e"),     // Simon Norton
    object(&["beacon"], "xp2_318c"), // John Conway
    object(&["clock"], "xp2_2a54"),  // Simon Norton
    // John Conway. Its apgcode draws a less familiar phase.
    Named {
        rle: Some(
            "2b3o3b3o2$o4bobo4bo$o4bobo4bo$o4bobo4bo$2b3o3b3o2$\
             2b3o3b3o$o4bobo4bo$o4bobo4bo$o4bobo4bo2$2b3o3b3o!",
        ),
        ..object(&["pulsar"], "xp3_co9nas0san9oczgoldlo0oldlogz1047210127401")
    },
    object(&["figure eight"], "xp8_gk2gb3z11"), // Simon Norton
    object(&["Kok's galaxy"], "xp8_4b23021eaz57840c4d2"), // Jan Kok
    object(&["pentadecathlon"], "xp15_4r4z4r4"), // John Conway
    // Richard K. Guy. Its apgcode draws it upside down.
    Named { rle: Some("bo$2bo$3o!"), ..object(&["glider"], "xq4_153") },
    object(&["lightweight spaceship", "LWSS"], "xq4_6frc"), // John Conway
    object(&["middleweight spaceship", "MWSS"], "xq4_27dee6"), // John Conway
    object(&["heavyweight spaceship", "HWSS"], "xq4_27deee6"), // John Conway
    object(&["loafer"], "xq7_3nw17862z6952"),               // Josh Ball
    object(&["weekender"], "xq7_7dfxg88gxfd7zw123u2222u321"), // David Eppstein
    drawn(&["R-pentomino"], "b2o$2o$bo!"),                  // John Conway
    drawn(&["acorn"], "bo$3bo$2o2b3o!"),                    // Charles Corderman
    // Bill Gosper
    drawn(
        &["Gosper glider gun", "glider gun"],
        "24bo$22bobo$12b2o6b2o12b2o$11bo3bo4b2o12b2o$2o8bo5bo3b2o$2o8bo3bob2o4bobo$10bo5bo7bo$\
         11bo3bo$12b2o!",
    ),
    // Nathan Thompson. It brings its rule, as a file does.
    drawn(&["replicator"], "x = 5, y = 5, rule = B36/S23\n2b3o$bo2bo$o3bo$o2bo$3o!"),
];

/// What people call the object of B3/S23 that has this code.
pub fn name_of(apgcode: &str) -> Option<&'static str> {
    PATTERNS.iter().find(|named| named.apgcode == apgcode).map(|named| named.names[0])
}

/// The pattern whose name is the whole of `text`.
pub(super) fn find(text: &[u8]) -> Option<&'static Named> {
    let wanted = plain(text)?;
    PATTERNS.iter().find(|named| named.names.iter().any(|name| rule::plain(name) == wanted))
}

/// The name of which `text` may be a misspelling.
pub(super) fn nearest(text: &[u8]) -> Option<&'static str> {
    let wanted = plain(text)?;
    let names = PATTERNS.iter().flat_map(|named| named.names);
    let likenesses = names.map(|&name| (strsim::jaro(&wanted, &rule::plain(name)), name));
    likenesses.max_by(|a, b| a.0.total_cmp(&b.0)).filter(|best| best.0 > 0.8).map(|best| best.1)
}

fn plain(text: &[u8]) -> Option<String> {
    let short = Some(text.trim_ascii()).filter(|text| text.len() <= LONGEST)?;
    str::from_utf8(short).ok().map(rule::plain)
}

impl Named {
    /// Reads it as if it were RLE with a header, which a grid centres.
    pub(super) fn read(&self, settings: Settings, budget: &Budget) -> Result<Document> {
        let lines = Lines::new(self.rle.unwrap_or(self.apgcode).as_bytes(), budget);
        let mut document = match self.rle {
            Some(_) => rle::read(lines, settings)?,
            None => Document { content: apgcode::read(lines)?, settings },
        };
        if let Content::File(cells, anchor) = &mut document.content {
            *anchor = Anchor::Claimed(cells.bounds()?);
        }
        Ok(document)
    }
}
