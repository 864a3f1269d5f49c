//! The id that ties a request to its line in the log.

use std::hash::{BuildHasher, RandomState};
use std::sync::LazyLock;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use axum::extract::Request;
use axum::http::HeaderName;
use tower_http::request_id::{MakeRequestId, RequestId};

pub const REQUEST_ID: HeaderName = HeaderName::from_static("x-request-id");

/// Removes the id that a client sent, unless it is short and plain enough to be logged as it is.
pub fn without_a_harmful_id(mut request: Request) -> Request {
    let is_harmless = |id: &[u8]| {
        (1..=128).contains(&id.len())
            && id.iter().all(|byte| byte.is_ascii_alphanumeric() || b"-_.:/+=".contains(byte))
    };
    if request.headers().get(REQUEST_ID).is_some_and(|id| !is_harmless(id.as_bytes())) {
        request.headers_mut().remove(REQUEST_ID);
    }
    request
}

/// Makes an id for a request that has none, from a random number for the process and a count. A
/// UUID would cost a system call.
#[derive(Clone)]
pub struct CountedId;

impl MakeRequestId for CountedId {
    fn make_request_id<B>(&mut self, _: &Request<B>) -> Option<RequestId> {
        static PROCESS: LazyLock<u64> = LazyLock::new(|| RandomState::new().hash_one(()) >> 16);
        static COUNT: AtomicU64 = AtomicU64::new(0);
        let id = format!("{:012x}-{:x}", *PROCESS, COUNT.fetch_add(1, Relaxed));
        id.try_into().ok().map(RequestId::new)
    }
}
