//! From the bytes of an input to the one reader that it goes to.

pub mod batch;
pub mod file;
pub mod foreign;
pub mod gzip;
pub mod recognise;
mod rle_files;
