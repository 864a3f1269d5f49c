//! Life 1.06.

#![no_main]

libfuzzer_sys::fuzz_target!(|data: &[u8]| lifed_fuzz::round_trip("#Life 1.06\n", data, "cells"));
