//! Life 1.05.

#![no_main]

libfuzzer_sys::fuzz_target!(|data: &[u8]| lifed_fuzz::round_trip("#Life 1.05\n", data, "rle"));
