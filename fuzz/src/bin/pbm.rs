//! PBM images, in digits and in bits.

#![no_main]

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    lifed_fuzz::round_trip("P1\n", data, "bits");
    lifed_fuzz::round_trip("P4\n", data, "bits");
    // Few headers fit what follows them, so this one is made to.
    if let [width, raster @ ..] = data {
        let row_bytes = usize::from(*width).div_ceil(8);
        let height = raster.len() / row_bytes.max(1);
        let raster = &raster[..height * row_bytes];
        lifed_fuzz::round_trip(&format!("P4\n{width} {height}\n"), raster, "bits&raw=true");
    }
});
