//! Reading the headers that say how a body is, or may be, encoded.

use axum::http::{HeaderMap, HeaderName, header};

use super::problem::{Kind, Problem};
use crate::error::quote;

pub fn is_gzipped(headers: &HeaderMap) -> Result<bool, Problem> {
    let mut codings = items(headers, header::CONTENT_ENCODING).map(|item| item.0);
    codings.try_fold(false, |is_gzipped, coding| match coding {
        _ if coding.is_empty() || is(coding, "identity") => Ok(is_gzipped),
        _ if is_gzip(coding) => Ok(true),
        _ => Err(Kind::UNSUPPORTED_ENCODING.because(format!(
            "The Content-Encoding {} is not read. Use gzip, or none.",
            quote(coding)
        ))),
    })
}

/// `*` stands for gzip unless that is named too.
pub fn accepts_gzip(headers: &HeaderMap) -> bool {
    let find = |is_wanted: fn(&[u8]) -> bool| {
        items(headers, header::ACCEPT_ENCODING).find(|item| is_wanted(item.0))
    };
    find(is_gzip)
        .or_else(|| find(|coding| coding == b"*"))
        .is_some_and(|(_, weight)| !is_zero(weight))
}

/// `curl -d @file` sends this type, and strips the file's line breaks.
pub fn is_form(headers: &HeaderMap) -> bool {
    items(headers, header::CONTENT_TYPE)
        .any(|(kind, _)| is(kind, "application/x-www-form-urlencoded"))
}

fn is_gzip(coding: &[u8]) -> bool {
    is(coding, "gzip") || is(coding, "x-gzip")
}

/// The items of a header that is a list, each with its parameters.
fn items(headers: &HeaderMap, name: HeaderName) -> impl Iterator<Item = (&[u8], &[u8])> {
    let items = headers
        .get_all(name)
        .into_iter()
        .flat_map(|value| value.as_bytes().split(|&byte| byte == b','));
    items.map(|item| {
        let (name, parameters) =
            item.split_at(item.iter().position(|&byte| byte == b';').unwrap_or(item.len()));
        (name.trim_ascii(), parameters)
    })
}

fn is(item: &[u8], name: &str) -> bool {
    item.eq_ignore_ascii_case(name.as_bytes())
}

/// Whether a weight such as `;q=0.0` refuses its item.
fn is_zero(weight: &[u8]) -> bool {
    weight.contains(&b'0') && !weight.iter().any(|digit| (b'1'..=b'9').contains(digit))
}
