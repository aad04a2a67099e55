//! One round of a batch: takes in any results, prints the ratings that are known, and writes the other requests.
//!
//! `cargo run --features recording --example batch -- PROVIDER MODEL FOLDER [RESULTS...]`

use std::path::Path;

use contract_core::provider::Wire;
use contract_core::recording::Miss;
use contract_core::{Contract, Recording};

/// Rate the review.
#[derive(Contract)]
struct Rating {
    #[contract(range(min = 1, max = 5))]
    stars: u8,
}

const REVIEWS: [&str; 4] = ["Good, but late.", "It broke at once.", "The best I have had.", "It does the job."];

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let arguments: Vec<_> = std::env::args().skip(1).collect();
    let [provider, model, folder, results @ ..] = &arguments[..] else {
        return Err("usage: batch PROVIDER MODEL FOLDER [RESULTS...]".into());
    };
    let recording = Recording::open(Path::new(folder).join("replies.jsonl"))?;
    let batch = recording.batch(&Wire::new(provider.parse()?, model), folder)?;
    for file in results {
        println!("{}", batch.import(file)?);
    }
    for review in REVIEWS {
        match Rating::request(review).run(&batch) {
            Ok(rating) => println!("{} of 5: {review}", rating.value.stars),
            Err(error) if Miss::behind(&error).is_some() => println!("waiting: {review}"),
            Err(error) => return Err(error.into()),
        }
    }
    batch.files().iter().for_each(|file| println!("to run: {}", file.display()));
    Ok(())
}
