//! A request that computes: its body is read, it runs on the blocking pool, and its reply is sent.

use std::future::ready;
use std::sync::Arc;

use axum::extract::{FromRequest, Request};
use axum::http::header;
use axum::response::Response;
use scopeguard::ScopeGuard;
use tokio::sync::oneshot;
use tokio::task::spawn_blocking;

use super::problem::{self, Problem, Unread};
use super::responder::Responder;
use super::stream::Stream;
use super::ticket::Ticket;
use super::{App, intake, pool};
use crate::api::{Input, Reply};
use crate::error;

pub(super) struct Job {
    app: Arc<App>,
    input: Input,
    may_compress: bool,
}

impl FromRequest<Arc<App>> for Job {
    type Rejection = Unread;

    async fn from_request(request: Request, app: &Arc<App>) -> Result<Self, Unread> {
        let may_compress = request.headers().contains_key(header::ACCEPT_ENCODING);
        let input = intake::read(app, request).await.map_err(Unread)?;
        Ok(Self { app: app.clone(), input, may_compress })
    }
}

/// The `run` of an operation.
pub trait Run: FnOnce(Input, &mut dyn Reply) -> error::Result<()> + Send + 'static {}

impl<F: FnOnce(Input, &mut dyn Reply) -> error::Result<()> + Send + 'static> Run for F {}

impl Job {
    /// Responds when the operation has ended.
    pub async fn run_on_blocking_pool(self, run: impl Run) -> Result<Response, Problem> {
        Ok(self.outcome(run, None).await?)
    }

    /// Responds as soon as the operation begins a stream, and else when it has ended.
    pub async fn stream_from_blocking_pool(self, run: impl Run) -> Result<Response, Problem> {
        let (begin, mut stream) = oneshot::channel();
        let mut outcome = Box::pin(self.outcome(run, Some(begin)));
        tokio::select! {
            biased;
            Ok(stream) = &mut stream => Ok(stream.into_response(outcome)),
            // A short stream may begin and end between those two polls.
            ended = &mut outcome => match stream.try_recv() {
                Ok(stream) => Ok(stream.into_response(Box::pin(ready(ended)))),
                Err(_) => Ok(ended?),
            },
        }
    }

    /// When the client leaves, hyper drops this future, and that stops the job.
    async fn outcome(
        self,
        run: impl Run,
        begin: Option<oneshot::Sender<Stream>>,
    ) -> error::Result<Response> {
        let Self { app, input, may_compress } = self;
        // Each check of the budget asks the ticket, which knows the deadline and the job's turn.
        let (ticket, budget) = (Arc::new(Ticket::new(app.pool.clone())), input.budget.clone());
        budget.supervise(ticket.clone());
        let mut responder = Responder::new(ticket.clone(), may_compress, begin, &budget);
        let (_stop, cancellation) = (ticket.unwanted.drop_guard_ref(), app.metrics.cancellation());

        let permit = scopeguard::guard(ticket.clone(), |ticket| ticket.release());
        let thread = spawn_blocking(move || {
            let _released_when_the_work_stops = permit;
            pool::mark_thread_as_computing();
            // Dropping the responder here would wake the handler once more, and too early.
            (run(input, &mut responder).map(|()| responder.take_response()), responder)
        });
        let outcome = tokio::select! {
            biased;
            joined = thread => joined.map_or_else(|_panic| Err(problem::bug()), |ended| ended.0),
            error = ticket.overdue(&budget) => Err(error),
        };
        ScopeGuard::into_inner(cancellation);
        outcome
    }
}

#[cfg(test)]
mod tests {
    use std::sync::mpsc;

    use axum::body::{Body, to_bytes};
    use axum::response::IntoResponse;
    use clap::{Args, Command, FromArgMatches};

    use super::*;
    use crate::api::{self, Encoding};
    use crate::config::Config;

    fn app() -> Arc<App> {
        let flags = ["lifed", "--workers=1", "--time-limit=500ms"];
        let matches = Config::augment_args(Command::new("lifed")).get_matches_from(flags);
        Arc::new(App::new(&Config::from_arg_matches(&matches).unwrap()))
    }

    async fn post(app: &Arc<App>, operation: impl Run) -> String {
        let request = Request::new(Body::from("[[1,1,1]]"));
        let job = Job::from_request(request, app).await.ok().unwrap();
        let body = job.stream_from_blocking_pool(operation).await.into_response().into_body();
        String::from_utf8(to_bytes(body, usize::MAX).await.unwrap().into()).unwrap()
    }

    #[tokio::test]
    async fn a_panic_is_an_internal_error_and_frees_its_worker_and_memory() {
        let app = app();
        let reply = post(&app, |input, _| {
            let _held = input.budget.reserve(1 << 20)?;
            panic!("on purpose")
        });
        assert!(reply.await.contains(r#""code":"internal""#));
        assert_eq!((app.pool.running(), app.memory.reserved()), (0, 0));
    }

    #[tokio::test]
    async fn a_job_that_is_deaf_to_its_budget_gets_its_time_limit_and_holds_up_no_other() {
        let app = app();
        for is_a_stream in [false, true] {
            let ((_release, released), (has_worker, worker_is_taken)) =
                (mpsc::channel::<()>(), oneshot::channel());
            let deaf = post(&app, move |input, reply| {
                if is_a_stream {
                    reply.begin(Encoding::JsonLines);
                }
                input.budget.check()?;
                has_worker.send(()).ok();
                released.recv().ok();
                Ok(())
            });
            let meanwhile = async {
                worker_is_taken.await.unwrap();
                assert_eq!(app.pool.running(), 1);
                post(&app, api::next::run).await
            };
            let (deaf, meanwhile) = tokio::join!(deaf, meanwhile);
            assert!(deaf.contains(r#""code":"time_limit""#), "{deaf}");
            assert!(meanwhile.starts_with(r#"{"board":[[0,1,0]]"#), "{meanwhile}");
            assert_eq!(app.pool.running(), 0);
        }
    }
}
