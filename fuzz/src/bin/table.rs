//! Tables, below a title that no other format allows.

#![no_main]

libfuzzer_sys::fuzz_target!(|data: &[u8]| lifed_fuzz::round_trip("title\n", data, "board"));
