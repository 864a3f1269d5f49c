//! NumPy's files, whose header is the first line.

#![no_main]

use lifed_fuzz::convert;

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    let length = data.iter().position(|&byte| byte == b'\n').map_or(0, |at| at as u16 + 1);
    let file = [b"\x93NUMPY\x01\x00", &length.to_le_bytes()[..], data].concat();
    if let Ok(written) = convert(&file, "npy") {
        assert_eq!(convert(&written, "npy").as_ref(), Ok(&written));
    }
});
