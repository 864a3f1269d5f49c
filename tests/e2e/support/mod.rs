//! What the tests share.

pub mod npy;
mod picture;
mod reply;
mod server;
pub mod spec;
mod states;
pub mod waiting;

use std::io::Write;

use flate2::write::GzEncoder;

pub use picture::Pixels;
pub use reply::Reply;
pub use server::Server;
pub use states::{assert_has, bounding_box, cells_in, field_of_blocks, life_from};

/// The example on the README's first screen.
pub const EXAMPLE: &str = r#"{"board": [[0,1,0],[0,0,1],[1,1,1],[0,0,0]]}"#;

/// Found by Richard K. Guy.
pub const GLIDER: &str = "bo$2bo$3o!";
/// Found by John Conway.
pub const R_PENTOMINO: &str = "b2o$2o$bo!";
/// Found by Bill Gosper.
pub const GOSPER_GUN: &str = "24bo$22bobo$12b2o6b2o12b2o$11bo3bo4b2o12b2o$2o8bo5bo3b2o$\
                              2o8bo3bob2o4bobo$10bo5bo7bo$11bo3bo$12b2o!";

pub fn gzip(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = GzEncoder::new(Vec::new(), flate2::Compression::fast());
    encoder.write_all(bytes).unwrap();
    encoder.finish().unwrap()
}
