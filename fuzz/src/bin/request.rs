//! The whole request decoder: a query on the first line, then a body in one of its wrappings.

#![no_main]

use std::io::Read;

use flate2::{Compression, bufread::GzEncoder};
use lifed::internals::{Delivery, Operation};
use strum::IntoEnumIterator;

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    let [operation, wrapping, rest @ ..] = data else { return };
    let (query, body) = rest.split_at(rest.iter().take_while(|&&byte| byte != b'\n').count());
    let mut body = body.get(1..).unwrap_or_default().to_vec();
    if wrapping & 1 != 0 {
        let text = format!("\u{feff}{}", String::from_utf8_lossy(&body));
        body = text.encode_utf16().flat_map(u16::to_le_bytes).collect();
    }
    if wrapping & 2 != 0 {
        let plain = std::mem::take(&mut body);
        GzEncoder::new(&plain[..], Compression::fast()).read_to_end(&mut body).unwrap();
    }
    let operation = Operation::iter().cycle().nth(usize::from(*operation)).unwrap();
    let delivery = if wrapping & 4 != 0 { Delivery::AsAForm } else { Delivery::Intact };
    lifed_fuzz::post(operation, &String::from_utf8_lossy(query), &body, delivery).ok();
});
