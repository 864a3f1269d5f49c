//! A request that computes: its body is read, it runs on the blocking pool, and its reply is sent.

use std::future::ready;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;

use axum::extract::{FromRequest, Request};
use axum::response::Response;
use scopeguard::ScopeGuard;
use tokio::sync::oneshot;
use tokio::task::spawn_blocking;

use super::app::App;
use super::body::responder::Responder;
use super::body::stream::Stream;
use super::body::{compression, intake};
use super::outcome::Outcome;
use super::pool::Ticket;
use super::problem::{self, Problem, Unread};
use crate::api::{Input, Reply};
use crate::error::{self, Code};

/// A request whose body has been read, and which is ready to run. As an axum extractor, it is the
/// argument of each operation's handler.
pub struct Job {
    app: Arc<App>,
    ticket: Arc<Ticket>,
    input: Input,
    accepts_gzip: bool,
}

impl FromRequest<Arc<App>> for Job {
    type Rejection = Unread;

    async fn from_request(request: Request, app: &Arc<App>) -> Result<Self, Unread> {
        let accepts_gzip = compression::accepts_gzip(request.headers());
        let input = intake::read(app, request).await.map_err(Unread)?;
        // Each check of the budget asks the ticket, which knows the deadline and the job's turn.
        let ticket = Arc::new(Ticket::new(app.pool.clone()));
        input.budget.supervise(ticket.clone());
        Ok(Self { app: app.clone(), ticket, input, accepts_gzip })
    }
}

/// The `run` function of an operation.
pub trait RunOperation:
    FnOnce(Input, &mut dyn Reply) -> error::Result<()> + Send + 'static
{
}

impl<F: FnOnce(Input, &mut dyn Reply) -> error::Result<()> + Send + 'static> RunOperation for F {}

impl Job {
    /// Runs an operation, and responds when it has ended.
    pub async fn run_on_blocking_pool(self, run: impl RunOperation) -> Result<Response, Problem> {
        self.outcome(run, None).await.into_result()
    }

    /// Runs an operation that may stream. The response begins once the pool can no longer refuse
    /// the job, so that overload is always a 429 and never a last line.
    pub async fn stream_from_blocking_pool(
        self,
        run: impl RunOperation,
    ) -> Result<Response, Problem> {
        let admitted = self.ticket.admitted.clone();
        let (stream_sender, mut stream_receiver) = oneshot::channel();
        let mut running = Box::pin(self.outcome(run, Some(stream_sender)));
        let admitted_stream = async {
            admitted.wait().await;
            (&mut stream_receiver).await
        };
        let outcome = tokio::select! {
            biased;
            Ok(stream) = admitted_stream => {
                return Ok(stream.into_response(running));
            }
            outcome = &mut running => outcome,
        };
        // The job ended before its response began.
        let is_refused =
            matches!(&outcome, Outcome::Failed(error) if error.code == Code::Overloaded);
        match stream_receiver.try_recv() {
            Ok(stream) if !is_refused => Ok(stream.into_response(Box::pin(ready(outcome)))),
            _ => outcome.into_result(),
        }
    }

    /// Runs the job to its end. If the reply is a stream, `stream_sender` gets its reading end.
    /// When the client leaves, hyper drops this future, which stops the job.
    async fn outcome(
        self,
        run: impl RunOperation,
        stream_sender: Option<oneshot::Sender<Stream>>,
    ) -> Outcome {
        let Self { app, ticket, input, accepts_gzip } = self;
        let budget = input.budget.clone();
        let mut responder = Responder::new(ticket.clone(), accepts_gzip, stream_sender, &budget);
        let _stop_on_drop = scopeguard::guard(&ticket, |ticket| ticket.abandon());
        let count_on_drop = app.metrics.cancellation();

        // The place in the pool is given up when the thread ends, or if it never starts.
        let held_ticket = scopeguard::guard(ticket.clone(), |ticket| ticket.release());
        let thread = spawn_blocking(move || {
            held_ticket.start();
            let result = catch_unwind(AssertUnwindSafe(|| run(input, &mut responder)));
            responder.finish(result.unwrap_or_else(|_panic| Err(problem::bug())))
        });
        let outcome = tokio::select! {
            biased;
            joined = thread => match joined {
                Ok(Ok(response)) => Outcome::Done(response),
                Ok(Err(error)) => Outcome::Failed(error),
                Err(_panic) => Outcome::Failed(problem::bug()),
            },
            error = ticket.hung(&budget) => {
                app.metrics.count_hung_job();
                Outcome::Hung(error)
            }
        };
        // The job has ended, so it was not cancelled.
        ScopeGuard::into_inner(count_on_drop);
        outcome
    }
}

#[cfg(test)]
mod tests {
    use std::sync::mpsc;

    use axum::body::{Body, to_bytes};
    use axum::response::IntoResponse;
    use clap::{Args, Command, FromArgMatches};
    use serde_json::Value;

    use super::*;
    use crate::api::{Encoding, Operation};
    use crate::config::Config;

    fn app() -> Arc<App> {
        let flags = ["lifed", "--workers=1", "--time-limit=500ms"];
        let matches = Config::augment_args(Command::new("lifed")).get_matches_from(flags);
        Arc::new(App::new(&Config::from_arg_matches(&matches).unwrap()))
    }

    async fn post(app: &Arc<App>, operation: impl RunOperation) -> String {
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
        let spec: Value = serde_norway::from_str(include_str!("../../openapi.yaml")).unwrap();
        let documented = &spec["components"]["responses"]["Internal"]["content"];
        let reply: Value = serde_json::from_str(&reply.await).unwrap();
        assert_eq!(reply, documented["application/problem+json"]["example"]);
        assert_eq!((app.pool.busy_workers(), app.memory.reserved()), (0, 0));
    }

    #[tokio::test]
    async fn a_job_that_is_deaf_to_its_budget_gets_its_time_limit_and_holds_up_no_other() {
        let app = app();
        for is_a_stream in [false, true] {
            let (_release, released) = mpsc::channel::<()>();
            let (has_worker, worker_is_taken) = oneshot::channel();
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
                assert_eq!(app.pool.busy_workers(), 1);
                post(&app, |input, reply| Operation::Next.run(input, reply)).await
            };
            let (deaf, meanwhile) = tokio::join!(deaf, meanwhile);
            assert!(deaf.contains(r#""code":"time_limit""#), "{deaf}");
            assert!(meanwhile.starts_with(r#"{"board":[[0,1,0]]"#), "{meanwhile}");
            assert_eq!(app.pool.busy_workers(), 0);
        }
        assert!(app.metrics.encode(&app.pool, &app.memory).contains("lifed_hung_jobs_total 2\n"));
    }

    #[tokio::test]
    async fn a_job_that_is_deaf_to_its_budget_loses_its_worker_when_its_client_leaves() {
        let app = app();
        let (_release, released) = mpsc::channel::<()>();
        let (has_worker, worker_is_taken) = oneshot::channel();
        let deaf = post(&app, move |input, _| {
            input.budget.check()?;
            has_worker.send(()).ok();
            released.recv().ok();
            Ok(())
        });
        let mut client = Box::pin(deaf);
        tokio::select! {
            reply = &mut client => panic!("{reply}"),
            _ = worker_is_taken => assert_eq!(app.pool.busy_workers(), 1),
        }
        drop(client);
        assert_eq!(app.pool.busy_workers(), 0);
    }
}
