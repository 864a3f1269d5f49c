//! The service as its clients see it: the real binary, on a real port, driven with reqwest.

#[path = "../oracle/mod.rs"]
mod oracle;
mod support;

mod agreement;
mod arrays;
mod batches;
mod boards;
mod census;
mod changes;
mod command_line;
mod compatibility;
mod errors;
mod extremes;
mod fate;
mod files;
mod frames;
mod growth;
mod hashsoups;
mod large_grids;
mod many_files;
mod names;
mod operations;
mod pages;
mod pictures;
mod plane;
mod raw;
mod sources;
mod spec;
mod statistics;
mod surfaces;
