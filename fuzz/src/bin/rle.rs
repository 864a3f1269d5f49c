//! RLE: the cells below a header, and any file as it comes, which tries the header and detection.

#![no_main]

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    lifed_fuzz::round_trip("x = 3, y = 3\n", data, "rle");
    lifed_fuzz::round_trip("", data, "rle");
});
