//! Macrocell.

#![no_main]

libfuzzer_sys::fuzz_target!(|data: &[u8]| lifed_fuzz::round_trip("[M2]\n", data, "rle"));
