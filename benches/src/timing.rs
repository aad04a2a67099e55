use std::hint::black_box;
use std::time::{Duration, Instant};

/// Nanoseconds per call for each of `runners`: the best of many short rounds. The runners take
/// turns, so that a noisy moment does not fall on one alone.
pub fn race<const N: usize>(mut runners: [&mut dyn FnMut(); N]) -> [f64; N] {
    let round = |run: &mut dyn FnMut(), calls: u32| {
        let start = Instant::now();
        (0..calls).for_each(|_| run());
        start.elapsed()
    };
    let calls = runners.each_mut().map(|run| {
        (0..30).map(|power| 1 << power).find(|&calls| round(*run, calls) > Duration::from_millis(4)).unwrap_or(1)
    });
    let mut best = [f64::INFINITY; N];
    for _ in 0..25 {
        for ((run, calls), best) in runners.iter_mut().zip(calls).zip(&mut best) {
            *best = best.min(round(*run, calls).as_secs_f64() * 1e9 / f64::from(calls));
        }
    }
    best
}

/// Runs `work` on every text, and keeps the optimiser from knowing either.
pub fn over<T>(texts: &[String], mut work: impl FnMut(&str) -> T) -> impl FnMut() {
    move || texts.iter().for_each(|text| drop(black_box(work(black_box(text)))))
}

pub fn geometric_mean(ratios: &[f64]) -> f64 {
    (ratios.iter().map(|ratio| ratio.ln()).sum::<f64>() / ratios.len() as f64).exp()
}

pub fn least(ratios: &[f64]) -> f64 {
    ratios.iter().copied().fold(f64::INFINITY, f64::min)
}

pub fn show(nanos: f64) -> String {
    match nanos {
        ..1e3 => format!("{nanos:.0} ns"),
        ..1e6 => format!("{:.1} µs", nanos / 1e3),
        _ => format!("{:.2} ms", nanos / 1e6),
    }
}

/// Prints the row for our time and two peers', each over `count` replies, and gives our lead on the faster.
pub fn row(name: &str, times: [f64; 3], count: usize) -> f64 {
    let ratio = times[1].min(times[2]) / times[0];
    let [ours, first, second] = times.map(|time| show(time / count as f64));
    println!("| {name} | {ours} | {first} | {second} | {ratio:.2}× |");
    ratio
}
