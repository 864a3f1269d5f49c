//! Plaintext, below a comment and a first row.

#![no_main]

libfuzzer_sys::fuzz_target!(|data: &[u8]| lifed_fuzz::round_trip("!\n.\n", data, "plaintext"));
