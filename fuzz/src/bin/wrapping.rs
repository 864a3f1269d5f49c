//! Anything below prose, which may be a code block or have a header.

#![no_main]

libfuzzer_sys::fuzz_target!(|data: &[u8]| lifed_fuzz::round_trip("Some words\n", data, "rle"));
