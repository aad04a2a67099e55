//! Quotes from real documents: entities, Markdown, footers.

use contract_core::Source;
use fastrand::Rng;

use crate::matching::{absent, equal, present, spans};

/// Each row is a text, a quote, and the source's own words for its one occurrence, or `""` if it has none.
#[track_caller]
fn check(source: impl Fn(&str) -> Source, rows: &[(&str, &str, &str)]) {
    for &(text, quote, words) in rows {
        let source = source(text);
        let found: Vec<_> = source.find_all(quote).map(|span| &text[span]).collect();
        assert_eq!(found.join("|"), words, "{quote:?} in {text:?}");
        assert_eq!(source.find(quote), source.find_all(quote).next());
    }
}

/// Skips what is in braces, with the braces.
fn skipping_braces(text: &str) -> Source {
    let ranges = text.match_indices('{').zip(text.match_indices('}')).map(|((start, _), (end, _))| start..end + 1);
    Source::new(text).skipping(ranges)
}

#[test]
fn pdfiums_line_end_hyphens_break_words() {
    for hyphen in ["\u{FFFE}", "\u{2}", "\u{FFFE}\r\n"] {
        let (word, range) = (format!("un{hyphen}safe for lorries"), format!("10{hyphen}20"));
        equal(&[(&word, "unsafe for lorries"), (&word, "un-safe for lorries"), (&word, &word), (&range, "10-20")]);
        absent(&[(&word, "safe for lorries"), (&word, "un"), (&range, "1020")]);
    }
}

#[test]
fn a_soft_hyphen_between_digits_is_a_hyphen() {
    for text in ["10\u{AD}20 mg", "10\u{AD}\n20 mg", "10&shy;20 mg", "10\u{200B}\u{AD}\u{AD}20 mg"] {
        equal(&[(text, "10-20 mg")]);
        absent(&[(text, "1020 mg"), ("1020 mg", text)]);
    }
}

#[test]
fn entities_match_as_written_and_as_rendered() {
    equal(&[
        ("R&amp;D", "R&D"),
        ("it&#x27;s", "it's"),
        ("it&#146;s 10&#150;20", "it's 10-20"),
        ("R&amp;D isn&rsquo;t", "R&amp;D isn't"),
        ("caf&eacute;&nbsp;noir", "cafe\u{301} noir"),
        ("&minus;5", "-5"),
    ]);
    check(|text| Source::new(text), &[("&amp;lt;", "&lt;", "&amp;lt;"), ("&amp;lt;", "<", "")]);
    present(&[("AT&T; &nosuch; &#99999999999; &", "AT&T; &nosuch; &#99999999999; &"), ("?a=1&copy=2", "copy=2")]);
    assert_eq!(spans("R&amp;D, R&D", "R&amp;D"), [0..7, 9..12]);
}

#[test]
fn an_entity_is_never_cut_and_makes_no_boundary() {
    absent(&[
        ("R&amp;D", "amp"),
        ("R&amp;D", "R&amp"),
        ("&#36;5", "36"),
        ("caf&eacute;", "caf"),
        ("&minus;5", "5"),
        ("1&nbsp;500", "500"),
        ("can&#39;t", "can"),
        ("&fjlig;", "f"),
    ]);
}

#[test]
fn quotation_marks_may_be_swapped() {
    equal(&[
        ("the “archive” key", "the 'archive' key"),
        ("on \"Route 66\" and \"Route 9\".", "on 'Route 66' and 'Route 9'."),
        ("in 2024 “it’s 5” won", "in 2024 'it's 5' won"),
        ("a “5\" pipe”", "a '5\" pipe'"),
        ("他说“2024”了", "他说'2024'了"),
        ("5′ 10″", "5' 10\""),
    ]);
    present(&[("on “Route 66” today", "66” today"), ("5\" long", "\" long")]);
}

#[test]
fn feet_are_not_inches() {
    for (a, b) in [
        ("5' long", "5\" long"),
        ("5′", "5″"),
        ("5 ′ long", "5 ″ long"),
        ("½\"", "½'"),
        ("5'10\"", "5\"10'"),
        ("“a 5\" pipe”", "'a 5' pipe'"),
        ("“he is 6' tall”", "'he is 6\" tall'"),
        ("\"size 5\"", "size 5'"),
    ] {
        absent(&[(a, b), (b, a)]);
    }
}

#[test]
fn look_alikes_match_what_they_stand_for() {
    equal(&[
        ("毎\u{2F49}末\u{2F47}", "毎月末日"),
        ("\u{2ED1}崎の市\u{2EA0}", "長崎の市民"),
        ("المبل\u{640}\u{640}\u{640}غ", "المبلغ"),
        ("5 \u{B5}g", "5 \u{3BC}g"),
        ("צה\u{5F4}ל ג\u{5F3}", "צה\"ל ג'"),
        ("can´t", "can't"),
    ]);
    absent(&[("can´t", "can"), ("10\u{640}20", "1020"), ("\u{2F06}\u{2F17}五", "五"), ("5 \u{B5}g", "5 mg")]);
}

#[test]
fn markdown_matches_as_written_and_as_rendered() {
    check(
        |text| Source::markdown(text),
        &[
            ("It is **not refundable**.", "is not refundable.", "is **not refundable**."),
            ("It is **not refundable**.", "**not refundable**", "**not refundable**"),
            ("It is **not refundable**.", "not refundable", "not refundable"),
            ("set max\\_rows", "max_rows", "max\\_rows"),
            ("see [the terms](a.md \"x\") or `` `a` ``.", "the terms or `a`.", "the terms](a.md \"x\") or `` `a` ``."),
            ("[terms](https://a.example/b)", "https://a.example/b", "https://a.example/b"),
            ("> one *two*\r\n> three", "one two three", "one *two*\r\n> three"),
            ("- **Fee:** 5\n- **Tax:** 1", "- Fee: 5 - Tax: 1", "- **Fee:** 5\n- **Tax:** 1"),
            ("- **Fee:** 5\n- **Tax:** 1", "Fee: 5 Tax: 1", "Fee:** 5\n- **Tax:** 1"),
            (
                "\u{FEFF}# Fees\n\n## Late\n1. *one*\n2. two",
                "Fees Late 1. one 2. two",
                "Fees\n\n## Late\n1. *one*\n2. two",
            ),
            ("|a|b|\n|-|-|\n|1|000|", "b 1 000", "b|\n|-|-|\n|1|000"),
            ("|a|b|\n|-|-|\n|1|000|", "000", "000"),
            ("*R&amp;D* <b>is</b><br>here", "R&D is here", "R&amp;D* <b>is</b><br>here"),
        ],
    );
    absent(&[("is **not** so", "is not so")]);
}

#[test]
fn html_in_markdown_is_markup_unless_it_carries_meaning() {
    let find = |text: &'static str, quote| Source::markdown(text).find(quote).map(|span| &text[span]);
    assert_eq!(find("Fees\n\n<p>are <a\nhref=x>due</a></p>", "Fees are due"), Some("Fees\n\n<p>are <a\nhref=x>due"));
    assert_eq!(find("one\n\n<!-- a\n> b -->\n\ntwo", "one two"), Some("one\n\n<!-- a\n> b -->\n\ntwo"));
    assert_eq!(find("Terms\n\n<sub>\napply\n</sub>", "Terms apply"), Some("Terms\n\n<sub>\napply"));
    assert_eq!(find("<tr><td>1</td><td>000</td></tr>", "1 000"), Some("1</td><td>000"));
    assert_eq!(find("<tr><td>1</td><td>000</td></tr>", "1000"), None);
    assert_eq!(find("<p>is <del>not</del> due</p>", "is not due"), None);
    assert_eq!(find("<p>un<b>safe</b></p>", "safe"), None);
    assert_eq!(["102", "10 2"].map(|quote| find("<p>10<sup>2</sup>", quote)), [None, None]);
}

#[test]
fn markup_keeps_its_meaning_and_makes_no_boundary() {
    let rows = [
        ("is ~~not~~ due", "is not due"),
        ("is ~~not~~ due", "is due"),
        ("is <del>not</del> due", "is not due"),
        ("10<sup>6</sup>", "106"),
        ("- one\n- [ ] paid", "one paid"),
        ("`2*3*4`", "234"),
        ("```\n2*3*4\n```", "234"),
        ("un**safe**", "safe"),
        ("un**safe**", "**safe**"),
        ("un**safe**", "*safe*"),
        ("un**safe**", "un"),
        ("1**5** mg", "5** mg"),
        ("1**5** mg", "5 mg"),
        ("-**5**", "5"),
        ("one<br>two", "onetwo"),
    ];
    check(|text| Source::markdown(text), &rows.map(|(text, quote)| (text, quote, "")));
}

#[test]
fn a_skipped_range_may_be_left_out_or_included() {
    check(
        skipping_braces,
        &[
            ("is not\n{Page 1}\n\x0cdue", "not due", "not\n{Page 1}\n\x0cdue"),
            ("is not\n{Page 1}\n\x0cdue", "not {Page 1} due", "not\n{Page 1}\n\x0cdue"),
            ("is not\n{Page 1}\n\x0cdue", "Page 1", "Page 1"),
            ("is not\n{Page 1}\n\x0cdue", "is due", ""),
            ("is not{\nPage 1\n}due", "not due", "not{\nPage 1\n}due"),
            ("un-\n{Page 1}\nsafe", "unsafe", "un-\n{Page 1}\nsafe"),
            ("un-\n{Page 1}\nsafe", "safe", ""),
            ("R&amp;D{1}, too", "R&D, too", "R&amp;D{1}, too"),
            ("1{x}5", "15", ""),
            ("1.{x}5", "1.5", ""),
            ("the{x}rapist", "therapist", ""),
            ("the{x}rapist", "the rapist", "the{x}rapist"),
        ],
    );
    let mail = Source::markdown("> one *two*\n> three (1) four").skipping(Some(20..23)).skipping([12..14, 0..2]);
    assert_eq!(mail.find("one two three four"), Some(2..28));
    assert_eq!(mail.find("one *two* three four"), Some(2..28));
}

#[test]
fn any_markup_and_any_ranges_give_spans_of_the_text() {
    let parts: Vec<_> =
        "a,b,5, , ,\n,\n\n,\r\n,\t,*,**,_,`,``,\\,[,],](u),![,[^1],: ,> ,- ,1. ,# ,|,|-|\n,```,<b>,<br>,~~,\
        &amp;,&#53;,&fjlig;,&,;,é,月,\u{2F49},\u{AD},\u{2},\u{640},\u{FEFF},\",',-"
            .split(',')
            .collect();
    for seed in 0..5000 {
        let rng = &mut Rng::with_seed(seed);
        let chosen: Vec<_> = (0..rng.usize(..40)).map(|_| *rng.choice(&parts).unwrap()).collect();
        let text = format!("x {} x", chosen.concat());
        let ranges: Vec<_> = (0..rng.usize(..4)).map(|_| rng.usize(..100)..rng.usize(..100)).collect();
        let whole = Source::new(&text).find(&text);
        assert_eq!(whole, Some(0..text.len()), "seed {seed}");
        assert_eq!(Source::markdown(&text).find(&text), whole, "seed {seed}");

        let source = Source::markdown(&text).skipping(ranges);
        let quote: String = chosen.iter().skip(rng.usize(..20)).take(rng.usize(..4)).copied().collect();
        let spans: Vec<_> = source.find_all(&quote).collect();
        assert_eq!(source.find(&quote).as_ref(), spans.first(), "seed {seed}");
        assert!(spans.is_sorted_by(|a, b| a.start < b.start), "seed {seed}");
        assert!(spans.into_iter().all(|span| text.get(span).is_some_and(|words| !words.is_empty())), "seed {seed}");
    }
}
