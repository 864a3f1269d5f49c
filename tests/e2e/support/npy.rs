//! NumPy's files, as its documentation describes them. `tests/clients/arrays.py` uses numpy itself.

use crate::oracle::Board;

pub fn file(kind: &str, shape: &[usize], data: &[u8]) -> Vec<u8> {
    let shape: String = shape.iter().map(|axis| format!("{axis},")).collect();
    with_header(
        &format!("{{'descr': '{kind}', 'fortran_order': False, 'shape': ({shape})}}\n"),
        data,
    )
}

pub fn with_header(header: &str, data: &[u8]) -> Vec<u8> {
    [b"\x93NUMPY\x01\x00", &(header.len() as u16).to_le_bytes()[..], header.as_bytes(), data]
        .concat()
}

pub fn stack(boards: &[Board]) -> Vec<u8> {
    file("|u1", &[boards.len(), boards[0].len(), boards[0][0].len()], &boards.concat().concat())
}

/// The shape and the cells.
#[track_caller]
pub fn read(file: &[u8]) -> (Vec<usize>, Vec<u8>) {
    assert!(file.starts_with(b"\x93NUMPY\x01\x00"), "{}", String::from_utf8_lossy(file));
    let (header, cells) = file[10..].split_at(u16::from_le_bytes([file[8], file[9]]).into());
    let header = str::from_utf8(header).unwrap();
    assert!(header.contains("'|u1'") && header.contains("False"), "{header}");
    let axes = header.split(['(', ')']).nth(1).unwrap().split(',');
    (axes.filter_map(|axis| axis.trim().parse().ok()).collect(), cells.to_vec())
}
