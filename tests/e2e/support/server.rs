//! A `lifed` process on a free port, for as long as a test holds it.

use std::io::{BufRead, BufReader};
use std::process::{Child, Command, Stdio};
use std::sync::{Arc, Mutex};

use reqwest::Method;
use reqwest::blocking::{Body, Client, RequestBuilder};

use super::Reply;

pub struct Server {
    pub process: Child,
    /// As `host:port`.
    pub address: String,
    pub log: Arc<Mutex<Vec<String>>>,
    client: Client,
}

impl Server {
    pub fn start() -> Self {
        Self::with(&[])
    }

    pub fn with(flags: &[&str]) -> Self {
        Self::spawn(Self::command().args(["--port", "0"]).args(flags))
    }

    /// The binary, with none of the developer's own settings.
    pub fn command() -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_lifed"));
        for (name, _) in std::env::vars_os() {
            if name.to_string_lossy().starts_with("LIFED_") || name == "PORT" || name == "RUST_LOG"
            {
                command.env_remove(name);
            }
        }
        command
    }

    pub fn spawn(command: &mut Command) -> Self {
        // Some tests open hundreds of connections, and a Mac allows 256 files by default.
        rlimit::increase_nofile_limit(10_000).unwrap();
        let mut process = command.stderr(Stdio::piped()).spawn().unwrap();
        let mut lines =
            BufReader::new(process.stderr.take().unwrap()).lines().map_while(Result::ok);
        let first = lines.next().unwrap_or_default();
        let (_, url) = first.split_once("http://").unwrap_or_else(|| panic!("no start: {first}"));
        let address = url.split([' ', '"']).next().unwrap().to_owned();
        let log = Arc::new(Mutex::new(vec![first]));
        let sink = log.clone();
        std::thread::spawn(move || lines.for_each(|line| sink.lock().unwrap().push(line)));
        let client = Client::builder().no_proxy().timeout(std::time::Duration::from_secs(120));
        Self { process, address, log, client: client.build().unwrap() }
    }

    pub fn request(&self, method: Method, path: &str) -> RequestBuilder {
        self.client.request(method, format!("http://{}{path}", self.address))
    }

    pub fn get(&self, path: &str) -> Reply {
        Reply::to(self.request(Method::GET, path))
    }

    pub fn post(&self, path: &str, body: impl Into<Body>) -> Reply {
        Reply::to(self.request(Method::POST, path).body(body))
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        self.process.kill().ok();
        self.process.wait().ok();
    }
}
