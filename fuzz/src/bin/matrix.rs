//! A matrix that a program declares.

#![no_main]

libfuzzer_sys::fuzz_target!(|data: &[u8]| lifed_fuzz::round_trip("a = [[", data, "rle"));
