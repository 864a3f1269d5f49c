//! From the bytes of an input to the one reader that it goes to.
//!
//! An input is first [decoded](decode). It then becomes one [`file::File`], whose format is
//! [recognised](recognise) once, or else a [`batch`] of many.

pub mod batch;
pub mod decode;
pub mod file;
mod foreign;
pub mod gzip;
mod recognise;
mod rle_files;
