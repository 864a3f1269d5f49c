//! The service that anyone would write first, as the peer for `/next`. It takes a port.

use axum::extract::DefaultBodyLimit;
use axum::routing::post;
use axum::{Json, Router};
use serde::{Deserialize, Serialize};

#[derive(Deserialize, Serialize)]
struct State {
    board: Vec<Vec<u8>>,
}

fn next(board: &[Vec<u8>]) -> Vec<Vec<u8>> {
    let mut next = board.to_vec();
    for (y, row) in next.iter_mut().enumerate() {
        let width = row.len();
        for (x, cell) in row.iter_mut().enumerate() {
            let rows = &board[y.saturating_sub(1)..(y + 2).min(board.len())];
            let total: u8 =
                rows.iter().flat_map(|row| &row[x.saturating_sub(1)..(x + 2).min(width)]).sum();
            *cell = (total == 3 || total == 4 && *cell == 1).into();
        }
    }
    next
}

#[tokio::main]
async fn main() -> std::io::Result<()> {
    let port: u16 = std::env::args().nth(1).and_then(|port| port.parse().ok()).expect("a port");
    let handler = async |Json(state): Json<State>| {
        Json(State {
            board: tokio::task::spawn_blocking(move || next(&state.board)).await.unwrap(),
        })
    };
    let router = Router::new().route("/next", post(handler)).layer(DefaultBodyLimit::disable());
    axum::serve(tokio::net::TcpListener::bind(("127.0.0.1", port)).await?, router).await
}
