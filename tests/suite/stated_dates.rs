//! Which dates a source states.

use chrono::{Datelike, Days, NaiveDate};
use contract_core::{Contract, Quote, Source};
use fastrand::Rng;
use serde_json::json;

#[derive(Contract)]
#[contract(context(Source))]
struct Quoted {
    #[contract(quote_from(ctx))]
    evidence: Quote,
    #[contract(stated_in(evidence))]
    due: NaiveDate,
}

#[derive(Contract)]
#[contract(context(Source))]
struct Anywhere {
    #[contract(stated_in(ctx))]
    due: NaiveDate,
}

fn quote_states(source: &Source, quote: &str, date: NaiveDate) -> bool {
    Quoted::check_with(&json!({ "evidence": quote, "due": date }).to_string(), "stop", source).is_ok()
}

fn states(source: &Source, date: NaiveDate) -> bool {
    Anywhere::check_with(&json!({ "due": date }).to_string(), "stop", source).is_ok()
}

fn date(iso: &str) -> NaiveDate {
    iso.parse().unwrap()
}

/// Every day from 2000 to 2030 that `source` states.
fn stated(source: impl Into<Source>) -> String {
    let source = source.into();
    let days = date("2000-01-01").iter_days().take_while(|day| day.year() <= 2030);
    days.filter(|&day| states(&source, day)).map(|day| day.to_string()).collect::<Vec<_>>().join(" ")
}

/// `Y` and `y` are the year, `M` and `m` the month, `D` and `d` the day, each long and short.
/// `N` and `n` are the month's name, and `o` is the day as an ordinal.
const FORMS: &str = "Y-M-D|Y/M/D|Y.M.D|Y/m/d|Y_M_D|Y. m. d.|Y-M-DT14:30:00Z|Y-M-D 09:15|YMD|YMDT0915|Y–M–D|\
    D/M/Y|d/m/Y|D.M.Y|d. m. Y|D-M-Y|D / M / Y|D M Y|D/M/y|d.m.y|M/D/Y|m/d/y|M-D-Y|\
    d N Y|D n Y|d n. Y|d. N Y|o N, Y|o OF N, Y|o DAY OF N Y|D-n-y|D-n-Y|Dny|DnY|D/n/Y:14:30:00|d n ’y|\
    N d, Y|N d,Y|n. d, Y|N o Y|N THE o, Y|n-D-y|n d 'y|n d 16:40:47 Y|Y-n-D|Y n d|\
    Y年m月d日|Y 年 M 月 D 日|Y年m月d号|y年m月d日|Y년 m월 d일";
const MONTHS: &str = "January February March April May June July August September October November December";
const PROSE: &str = "the fee is due by and may march on (see 12 notes), $4.50 paid. No. 7; 支払 Größe 10:30";

fn write(rng: &mut Rng, form: &str, date: NaiveDate) -> String {
    let (year, month, day) = (date.year(), date.month(), date.day());
    let name = MONTHS.split(' ').nth(date.month0() as usize).unwrap();
    let name = rng.choice([name.to_owned(), name.to_uppercase(), name.to_lowercase()]).unwrap();
    let suffix = match day {
        1 | 21 | 31 => "st",
        2 | 22 => "nd",
        3 | 23 => "rd",
        _ => "th",
    };
    let mut text = String::new();
    for (index, word) in form.split(' ').enumerate() {
        if index > 0 {
            text += rng.choice([" ", " ", " ", "\u{A0}", "\n", "\r\n    "]).unwrap();
        }
        if matches!(word, "OF" | "DAY" | "THE") {
            text += &word.to_lowercase();
            continue;
        }
        text.extend(word.chars().map(|c| match c {
            'Y' => year.to_string(),
            'y' => format!("{:02}", year % 100),
            'M' => format!("{month:02}"),
            'm' => month.to_string(),
            'D' => format!("{day:02}"),
            'd' => day.to_string(),
            'o' => format!("{day}{suffix}"),
            'N' => name.clone(),
            'n' => name[..if month == 9 { rng.usize(3..=4) } else { 3 }].to_owned(),
            _ => c.to_string(),
        }));
    }
    let zero = u32::from(rng.choice(['0', '0', '0', '0', '０', '٠', '۰', '०', '๐', '𝟘']).unwrap());
    text.chars().map(|c| c.to_digit(10).and_then(|digit| char::from_u32(zero + digit)).unwrap_or(c)).collect()
}

fn prose(rng: &mut Rng) -> String {
    let words: Vec<_> = PROSE.split(' ').collect();
    (0..rng.usize(..6)).map(|_| words[rng.usize(..words.len())]).collect::<Vec<_>>().join(" ")
}

/// The days that differ from `date` in one digit.
fn with_a_changed_digit(date: NaiveDate) -> Vec<NaiveDate> {
    let iso = date.to_string();
    let changes = [0, 1, 2, 3, 5, 6, 8, 9].into_iter().flat_map(|at| (0..10).map(move |digit| (at, digit)));
    let changed = changes.filter_map(|(at, digit)| format!("{}{digit}{}", &iso[..at], &iso[at + 1..]).parse().ok());
    changed.filter(|&other| other != date).collect()
}

#[test]
fn a_date_in_any_form_is_stated_and_none_with_a_changed_digit() {
    let mut rng = Rng::with_seed(1);
    for form in FORMS.split('|').cycle().take(2_000) {
        let day = date("1950-01-01") + Days::new(rng.u64(..40_000));
        let quote = format!("on {} at", write(&mut rng, form, day));
        let source = Source::new(format!("{} {quote} {}", prose(&mut rng), prose(&mut rng)));
        let text = source.text();
        assert!(states(&source, day) && quote_states(&source, &quote, day), "{day} in {text:?}");
        for other in with_a_changed_digit(day) {
            assert!(!states(&source, other), "{other} in {text:?}");
        }
        let next = day + Days::new(1);
        assert!(!quote_states(&source, &quote, next), "{next} in {text:?}");
    }
}

#[test]
fn a_part_of_a_date_states_no_other() {
    let mut rng = Rng::with_seed(2);
    let source = Source::new("Due 12 May 27, 2027 or the twenty-first of June 2027 or 4 July 2027.");
    assert_eq!(source.find("first of June 2027"), None);
    for (quote, other) in [("12 May 27", "2027-05-12"), ("4 July", "2027-07-04")] {
        assert!(source.find(quote).is_some() && !quote_states(&source, quote, date(other)), "{quote}");
    }
    for form in FORMS.split('|') {
        let text = write(&mut rng, form, date("2027-11-24"));
        let source = Source::new(&*text);
        for (cut, _) in text.char_indices() {
            for other in ["2020-11-24", "2027-11-02", "2027-11-04", "2027-01-24"] {
                let is_stated = |quote| quote_states(&source, quote, date(other));
                assert!(!is_stated(&text[..cut]) && !is_stated(&text[cut..]), "{other} in {text:?} at {cut}");
            }
        }
    }
}

#[test]
fn dates_are_read_among_their_neighbours() {
    for (text, days) in [
        ("this ﬁrst day of Janu-\nary, 2027", "2027-01-01"),
        ("the Twenty-\nfirst of May 2027, May thirtieth, 2027", "2027-05-21 2027-05-30"),
        ("于二〇二七年十二月二十四日前", "2027-12-24"),
        ("Mon Jan  4 04:40:47 PM UTC 2027", "2027-01-04"),
        ("04 Jan 27 Bakery 4.50\n05 Jan 27 Rent 900.00", "2027-01-04 2027-01-05"),
        ("2027 Jan 4\n2028 Feb 5", "2027-01-04 2028-02-05"),
        ("Jan 4 2027 Feb 5 2028", "2027-01-04 2028-02-05"),
        ("17,2027-01-04,1999.50", "2027-01-04"),
        ("2027-01-04/2027-01-08", "2027-01-04 2027-01-08"),
        ("2027-01-04 - 2027-01-08", "2027-01-04 2027-01-08"),
        ("13.01.2027-08.02.2027", "2027-01-13 2027-02-08"),
        ("3-4 January 2027", "2027-01-04"),
        ("29 Feb 2028, 29 Feb 2027", "2028-02-29"),
    ] {
        assert_eq!(stated(text), days, "{text:?}");
    }
}

#[test]
fn nothing_is_guessed() {
    for text in [
        "4 January | January 2027 | 04/01 | next Monday | January 4-17 | Jan 4, 11 and 18 | 31 April 2027",
        "On 4 January 20 people came | 4 Jan 10:30 | 04 Jan 12,50 | 04 Jan 05 Jan | 4 Jan 20% | 4 Jan\n20",
        "10.1.12.27 | v1.2.27 | 1/2-27 | 4 1 2027 | 4,1,2027 | 120270104 | $20270104 | 20270104.50",
        "平成27年1月4日 | 4 Janus 2027 | dismay 4, 2027 | 4 January 20271 | 2.5 May 2027 | Page 3\n\nMay 2027",
    ] {
        assert_eq!(stated(text), "", "{text:?}");
    }
}

#[test]
fn day_and_month_are_read_as_told_or_as_the_other_dates_are_written() {
    let (april, march) = (date("2027-04-03"), date("2027-03-04"));
    let readings = |source: Source| [april, march].map(|day| quote_states(&source, "03/04/2027", day));
    for (others, expected) in [
        ("", [true, true]),
        ("25/12/2026", [true, false]),
        ("12/25/26", [false, true]),
        ("25/12/2026 and 12/25/2026", [true, true]),
        ("version 1.13.10, 2026-12-25, 45/12/2026", [true, true]),
    ] {
        let source = Source::new(format!("Due 03/04/2027; {others}"));
        assert_eq!(readings(source.clone()), expected, "{others}");
        assert!(states(&source, april) || states(&source, march));
        assert_eq!(readings(source.clone().day_first()), [true, false]);
        assert!(!states(&source.clone().month_first(), april));
        assert_eq!(readings(source.month_first()), [false, true]);
    }
}

#[test]
fn two_digits_name_no_century() {
    let source = Source::new("born 24.12.65");
    let years = ["1865", "1965", "2065", "2165"].map(|year| states(&source, date(&format!("{year}-12-24"))));
    assert_eq!(years, [false, true, true, false]);
}

#[test]
fn a_date_is_found_after_any_text() {
    let mut rng = Rng::with_seed(3);
    let pieces: Vec<_> =
        "1|27|2027|99999999999|٣|十|二|年|月|Jan|thirty|ﬁ|th|of|-|.|/|:|'| |\n|\u{AD}|é".split('|').collect();
    for _ in 0..2_000 {
        let noise: String = (0..rng.usize(..200)).map(|_| pieces[rng.usize(..pieces.len())]).collect();
        let source = Source::new(format!("{noise}; 1987-06-05; {noise}"));
        assert!(states(&source, date("1987-06-05")), "{noise:?}");
    }
}
