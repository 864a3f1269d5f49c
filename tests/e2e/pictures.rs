//! `/render`: every pixel is compared with the oracle's cells.

use reqwest::Method;
use serde_json::json;

use crate::oracle::{self, Cells};
use crate::support::{GLIDER, Pixels, Reply, Server, bounding_box, field_of_blocks, life_from};

const WHITE: u32 = 0xffffff;
const BLACK: u32 = 0;

/// Cell by cell, as the spec words it.
fn draw(cells: &Cells, [left, top, width, height]: [i64; 4], size: i64) -> Pixels {
    let side = width.max(height);
    let (zoom, shrink) = ((size / side).max(1), (side - 1) / size + 1);
    let pixels = |cells: i64| (((cells - 1) / shrink + 1) * zoom) as usize;
    let span = |at: i64| (at / shrink * zoom) as usize..((at / shrink + 1) * zoom) as usize;
    let mut picture = vec![vec![WHITE; pixels(width)]; pixels(height)];
    for (x, y) in cells.iter().map(|(x, y)| (x - left, y - top)) {
        if (0..width).contains(&x) && (0..height).contains(&y) {
            picture[span(y)].iter_mut().for_each(|row| row[span(x)].fill(BLACK));
        }
    }
    picture
}

fn with_margin(cells: &Cells) -> [i64; 4] {
    let [x, y, width, height] = bounding_box(cells);
    [x - 1, y - 1, width + 2, height + 2]
}

/// One cell in 64 lives, so that a shrunk picture is not all black.
fn scatter(width: usize, height: usize) -> Cells {
    let soups = (0..6).map(|seed| oracle::cells_of(&oracle::soup(width, height, seed)));
    soups.reduce(|all, soup| &all & &soup).unwrap()
}

#[test]
fn a_url_gives_a_picture_in_the_colours_asked_for() {
    let path = "/render?pattern=x+%3D+2%2C+y+%3D+1%0A2o!&size=9&live=1f6feb&dead=%23FFEE00";
    let picture = Reply::conforming(Server::start().request(Method::GET, path)).png();
    let (o, x) = (0xffee00, 0x1f6feb);
    let (margin, middle) = ([o; 8], [o, o, x, x, x, x, o, o]);
    assert_eq!(picture, [margin, margin, middle, middle, margin, margin]);
}

#[test]
fn a_png_shows_the_last_state_of_the_whole_grid() {
    let server = Server::start();
    let board = oracle::soup(37, 21, 1);
    let end = (0..5).fold(board.clone(), |board, _| {
        oracle::next_board(&board, oracle::Edges::Torus, oracle::life)
    });
    let mut request = json!({ "board": board, "topology": "torus", "generations": 5 });
    for size in [None, Some(1), Some(36), Some(37), Some(73), Some(74), Some(999)] {
        request["size"] = json!(size);
        let expected = draw(&oracle::cells_of(&end), [0, 0, 37, 21], size.unwrap_or(512));
        assert!(server.call("/render", &request).png() == expected, "size {size:?}");
    }
}

#[test]
fn a_shrunk_pixel_is_lit_if_any_of_its_cells_lives() {
    let server = Server::start();
    let scattered = scatter(150, 110);
    // The last is three billion cells wide.
    for spread in [1, 3, 37, 20_000_003] {
        let cells: Cells =
            scattered.iter().map(|(x, y)| ((x - 70) * spread, (y - 9) * spread)).collect();
        let window = [-50 * spread - 1, -20 * spread, 101 * spread, 77 * spread + 5];
        for size in [7, 20, 64, 150, 333] {
            for (window, view) in [(None, with_margin(&cells)), (Some(window), window)] {
                let request = json!({ "cells": cells, "size": size, "window": window });
                let picture = server.post("/render", request.to_string()).png();
                assert!(picture == draw(&cells, view, size), "{spread} {size} {window:?}");
            }
        }
    }
}

#[test]
fn a_vast_pattern_is_drawn_without_being_expanded() {
    // The blocks fill the top-left quarter of this window, and no pixel lines up with a node.
    let window = json!([-1e9, -1e9, 2e9, 2e9]);
    let request = json!({ "pattern": field_of_blocks(40), "window": window, "size": 500 });
    let corner = -(1i64 << 40) + 6;
    let picture = Server::start().call(&format!("/render?x={corner}&y={corner}"), request).png();
    let row = |y| (0..500).map(|x| if x < 250 && y < 250 { BLACK } else { WHITE }).collect();
    assert!(picture == (0..500).map(row).collect::<Pixels>());
}

#[test]
fn a_gif_shows_every_frame_in_one_view() {
    let server = Server::start();
    let start = oracle::cells_of(&oracle::soup(9, 8, 4));
    let run: Vec<Cells> = life_from(start.clone()).take(24).collect();
    let frames = [&run[0], &run[10], &run[20], &run[23]];
    let all = frames.into_iter().flatten().copied().collect();
    let request = json!({ "cells": start, "format": "gif", "generations": 23, "every": 10 });
    for (query, view, size, delay) in [
        ("", with_margin(&all), 512, 100),
        ("size=6&delay=250", with_margin(&all), 6, 250),
        ("size=6&delay=0", with_margin(&all), 6, 20),
        ("size=6&delay=14", with_margin(&all), 6, 20),
        ("size=6&delay=30", with_margin(&all), 6, 30),
        ("size=50&window=-2,1,10,5", [-2, 1, 10, 5], 50, 100),
    ] {
        let gif = server.call(&format!("/render?{query}"), &request).gif();
        assert!(gif == frames.map(|cells| (draw(cells, view, size), delay)), "{query}");
    }
}

#[test]
fn a_view_that_follows_has_each_frames_cells_in_its_middle() {
    let server = Server::start();
    // A glider, and a soup whose box changes its shape.
    let glider = Cells::from([(1, 0), (2, 1), (0, 2), (1, 2), (2, 2)]);
    for start in [glider, oracle::cells_of(&oracle::soup(9, 8, 4))] {
        let start: Cells = start.iter().map(|(x, y)| (x + 40, y + 30)).collect();
        let frames: Vec<Cells> = life_from(start.clone()).take(22).step_by(3).collect();
        let largest = |side: usize| frames.iter().map(|cells| with_margin(cells)[side]).max();
        let (width, height) = (largest(2).unwrap(), largest(3).unwrap());
        let centred = |cells: &Cells| {
            let [x, y, own_width, own_height] = bounding_box(cells);
            [x - (width - own_width) / 2, y - (height - own_height) / 2, width, height]
        };
        let request = json!({ "cells": start, "generations": 21, "every": 3, "follow": true });
        for surface in ["topology=unbounded", "topology=torus&width=90&height=70"] {
            for size in [4, 100] {
                let path = format!("/render?{surface}&size={size}");
                let gif = server.call(&format!("{path}&format=gif"), &request).gif();
                let expected = frames.iter().map(|cells| (draw(cells, centred(cells), size), 100));
                assert!(gif.into_iter().eq(expected), "{path}");
                let (png, last) = (server.call(&path, &request).png(), &frames[7]);
                assert!(png == draw(last, with_margin(last), size), "{path}");
            }
        }
    }
}

#[test]
fn a_view_follows_to_extinction_and_far_away_but_not_out_of_range_or_in_a_window() {
    let server = Server::start();
    let call = |query: &str, body: &str| {
        server.call(&format!("/render?format=gif&follow=true&size=5&{query}"), body)
    };
    let dying = call("generations=1", "o!").gif();
    assert_eq!((dying[0].0[1][1], &dying[1].0), (BLACK, &vec![vec![WHITE; 3]; 3]));
    assert_eq!(call("generations=1", "[]").gif().len(), 2);

    let far = "generations=1e18&every=1e18";
    let flight = call(far, GLIDER).gif();
    assert_eq!((flight[0].0[3][1], &flight[0]), (BLACK, &flight[1]));
    call(&format!("{far}&x=3.9e18&y=0"), GLIDER).problem(422, "too_large");

    let problem = call("window=0,0,5,5", GLIDER).problem(422, "invalid_request");
    assert!(problem["detail"].as_str().unwrap().contains("`window`"), "{problem}");
    assert_eq!(server.call("/render?follow=false&window=0,0,5,5", GLIDER).status, 200);
}

#[test]
fn a_state_with_no_cells_is_a_blank_picture() {
    let server = Server::start();
    for (query, body) in [("", "[]"), ("generations=1", "o!"), ("window=0,0,0,0", "o!")] {
        let picture = server.call(&format!("/render?size=4&{query}"), body).png();
        assert_eq!(picture, [[WHITE; 4]; 4], "{query}");
    }
}

#[test]
fn a_picture_obeys_the_limits_of_every_job() {
    let server = Server::with(&["--max-reply", "1KiB", "--max-memory", "8MiB"]);
    let soup = json!(oracle::soup(128, 128, 1)).to_string();
    for (query, body, flag) in [
        ("", &*soup, "--max-reply"),
        ("format=gif&generations=100", GLIDER, "--max-reply"),
        ("size=4096", GLIDER, "--max-memory"),
    ] {
        let problem = server.call(&format!("/render?{query}"), body).problem(422, "too_large");
        assert!(problem["detail"].as_str().unwrap().contains(flag), "{problem}");
    }
}

#[test]
fn grid_lines_run_between_the_cells_and_round_them() {
    let (server, board) = (Server::start(), oracle::soup(5, 3, 1));
    let picture = |query: &str| {
        server.call(&format!("/render?live=000001&dead=000000&{query}"), json!(board))
    };
    for (size, pitch) in [(21, 4), (25, 4), (26, 5), (512, 102)] {
        let colour = |x: usize, y: usize| match x % pitch * (y % pitch) {
            0 => 0xcccccc,
            _ => u32::from(board[y / pitch][x / pitch]),
        };
        let expected: Vec<Vec<_>> =
            (0..=3 * pitch).map(|y| (0..=5 * pitch).map(|x| colour(x, y)).collect()).collect();
        assert_eq!(picture(&format!("grid=cccccc&size={size}")).png(), expected);
        assert_eq!(picture(&format!("grid=cccccc&size={size}&format=gif")).gif()[0].0, expected);
    }
    for size in [1, 20] {
        assert_eq!(
            picture(&format!("grid=cccccc&size={size}")).body,
            picture(&format!("size={size}")).body
        );
    }
}
