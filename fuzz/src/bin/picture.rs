//! A picture in other symbols, below a title and a first row.

#![no_main]

libfuzzer_sys::fuzz_target!(|data: &[u8]| lifed_fuzz::round_trip("Title\n#.\n", data, "rle"));
