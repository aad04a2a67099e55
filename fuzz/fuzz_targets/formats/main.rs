//! Any bytes as what a provider sends, and as each kind of file that the library reads.

#![no_main]

mod files;
mod providers;

use contract_core::{Contract, Request};

#[derive(Debug, Contract)]
struct Rating {
    #[contract(range(min = 1, max = 5))]
    stars: u8,
}

const INPUT: &str = "Good, but late.";

fn request() -> Request {
    Rating::request(INPUT).start().unwrap().request().clone()
}

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    providers::read(data);
    files::read(data);
});
