//! `Source` and `Quote`: what is found, what is not, and where.

use std::ops::Range;

use contract_core::{Quote, Source};

fn words_for<'a>(text: &'a str, quote: &str) -> Option<&'a str> {
    Source::new(text).find(quote).map(|span| &text[span])
}

/// Each row is a source, a quote, and the source's own words for it.
#[track_caller]
fn found(rows: &[(&str, &str, &str)]) {
    for &(text, quote, words) in rows {
        assert_eq!(words_for(text, quote), Some(words), "{quote:?} in {text:?}");
    }
}

/// Each row is a source, and a quote that covers all of it.
#[track_caller]
pub fn equal(rows: &[(&str, &str)]) {
    for &(a, b) in rows {
        found(&[(a, b, a), (b, a, b)]);
    }
}

/// Each row is a source, and a quote that occurs in it byte for byte.
#[track_caller]
pub fn present(rows: &[(&str, &str)]) {
    let missed: Vec<_> = rows.iter().filter(|&&(text, quote)| words_for(text, quote) != Some(quote)).collect();
    assert!(missed.is_empty(), "not found: {missed:?}");
}

#[track_caller]
pub fn absent(rows: &[(&str, &str)]) {
    let accepted: Vec<_> = rows.iter().filter(|(text, quote)| words_for(text, quote).is_some()).collect();
    assert!(accepted.is_empty(), "found: {accepted:?}");
}

pub fn spans(text: &str, quote: &str) -> Vec<Range<usize>> {
    Source::new(text).find_all(quote).collect()
}

#[test]
fn typography_is_folded_on_both_sides() {
    equal(&[
        ("it’s a two\u{2011}day job", "it's a two-day job"),
        ("the ﬁnal\n   oﬀer", "the final offer"),
        ("„so“ — «non»…", "\"so\" - \"non\"..."),
        ("a\u{A0}b\tc\r\nd\u{3000}e", "a b c d e"),
        ("co\u{AD}op\u{200B}er\u{FEFF}ate \u{200B} now", "cooperate now"),
        ("−5 to 10–20", "-5 to 10-20"),
    ]);
}

#[test]
fn canonical_equivalents_match() {
    equal(&[
        ("café", "cafe\u{301}"),
        ("un été", "un e\u{301}te\u{301}"),
        ("é", "e\u{200B}\u{301}"),
        ("q\u{323}\u{307}", "q\u{307}\u{323}"),
        ("5 \u{212B}", "5 Å"),
        ("한글", "\u{1112}\u{1161}\u{11AB}\u{1100}\u{1173}\u{11AF}"),
        ("が", "か\u{3099}"),
        ("\u{958}", "\u{915}\u{93C}"),
        ("\u{F900}", "\u{8C48}"),
        ("ﬁ\u{301}n", "fín"),
    ]);
}

#[test]
fn nothing_else_is_folded() {
    absent(&[
        ("10²", "102"),
        ("ＡＢＣ１", "ABC1"),
        ("½", "1/2"),
        ("²\u{301}", "2\u{301}"),
        ("ＡＢ\nＣＤ", "ＡＢＣＤ"),
        ("café", "cafe"),
        ("Safe", "safe"),
        ("no, thanks", "no thanks"),
        ("the rapist", "therapist"),
        ("the\nrapist", "therapist"),
        ("therapist", "the rapist"),
    ]);
}

#[test]
fn altered_quotes_are_absent() {
    absent(&[
        ("Dogs are not allowed inside.", "Dogs are ... allowed inside"),
        ("Dogs are not allowed inside.", "Dogs are … allowed inside"),
        ("The fee is 40 euros a month.", "The fee is 90 euros a month."),
        ("Box one is red.", "Box one weighs 9 kg"),
        ("", "a"),
    ]);
}

#[test]
fn blank_quotes_occur_nowhere() {
    for quote in ["", " ", "\u{200B}", "\u{AD}\n\u{A0}"] {
        absent(&[("a \u{200B} b\u{AD}\n\u{A0}", quote), ("", quote)]);
    }
}

#[test]
fn blanks_around_a_quote_are_left_out() {
    found(&[("a b c", " \u{200B}b\n", "b"), ("a \u{200B}b\u{200B} c", "b", "b")]);
}

#[test]
fn a_line_end_hyphen_is_nothing_or_a_hyphen() {
    for wrap in ["-\n", "-\r\n", "- \n  ", "\u{2010}\n", "\u{AD}\n"] {
        let text = format!("well{wrap}known agree{wrap}ment");
        for first in ["", "-", "- ", "-\n"] {
            for second in ["", "-", "- ", "-\n"] {
                equal(&[(&text, &format!("well{first}known agree{second}ment"))]);
            }
        }
        absent(&[(&text, "well known")]);
    }
    equal(&[
        ("10-\n20", "10-20"),
        ("10-\n20", "10- 20"),
        ("COVID-\n19", "COVID-19"),
        ("yes—\nbut", "yes-but"),
        ("cafe\u{301}-\ntier", "cafétier"),
    ]);
}

#[test]
fn other_dashes_are_neither_dropped_nor_invented() {
    for (a, b) in [
        ("re-sign", "resign"),
        ("re- sign", "resign"),
        ("re- sign", "re-sign"),
        ("re-sign", "re sign"),
        ("10-\n20", "1020"),
        ("A-\n4", "A4"),
        ("now—\nhere", "nowhere"),
        ("5 -\n3", "5 -3"),
        ("三-\n五", "三五"),
    ] {
        absent(&[(a, b), (b, a)]);
    }
    absent(&[("well known", "well-"), ("well known", "-known"), ("a - b", "-b")]);
}

#[test]
fn separators_and_marks_count_the_same_at_every_offset() {
    let word = "abcdefghijklmnopqrstuvwxyz".repeat(6);
    for at in 1..word.len() {
        let with = |separator| format!("{}{separator}{}", &word[..at], &word[at..]);
        absent(&[(&word, &with("-")), (&with("-"), &word)]);
        equal(&[(&with("  "), &with(" ")), (&with("   "), &with("\t")), (&with("-\n"), &word)]);
        equal(&[(&with("e\u{301}"), &with("é"))]);
    }
}

#[test]
fn a_quote_may_start_or_end_with_a_dash() {
    present(&[
        ("pre- and post-war", "pre-"),
        ("pre- and post-war", "post-"),
        ("pre- and post-war", "-war"),
        ("list:\n- one\n- two", "- two"),
        ("run --all", "--all"),
        ("a - b", "-"),
    ]);
    found(&[("he—she—they", "-she-", "—she—")]);
}

#[test]
fn scripts_without_spaces_match_by_character() {
    present(&[
        ("会議は月曜日に始まる", "月曜日"),
        ("使用Python编程", "Python"),
        ("使用Python编程", "编程"),
        ("共15个", "15"),
        ("2020年，5个", "5个"),
        ("서울에서", "서울"),
    ]);
    equal(&[
        ("月曜\n日", "月曜日"),
        ("月曜\r\n  日", "月曜 日"),
        ("好。\n“使用\nRust”", "好。“使用Rust”"),
        ("ภาษา\nไทย", "ภาษาไทย"),
    ]);
    absent(&[("月曜 日", "月曜日"), ("月曜日", "月曜 日"), ("使用Python编程", "thon"), ("１０\n２０", "１０２０")]);
}

#[test]
fn a_line_may_wrap_on_either_side_of_a_dash_in_chinese() {
    for text in ["北京\n—上海", "北京—\n上海", "北京\n—\n上海"] {
        equal(&[(text, "北京—上海")]);
        absent(&[(text, "北京上海")]);
    }
    found(&[("北京\n—上海", "北京—", "北京\n—"), ("北京—\n上海", "—上海", "—\n上海")]);
    absent(&[("北京 —上海", "北京—上海")]);
}

#[test]
fn arabic_ligatures_and_letter_shapes_match_their_letters() {
    let alefs = ['\u{622}', '\u{623}', '\u{625}', '\u{627}'].into_iter().flat_map(|alef| [alef; 2]);
    for (ligature, alef) in ('\u{FEF5}'..='\u{FEFC}').zip(alefs) {
        let text = format!("س{ligature}م");
        equal(&[(&text, &format!("سل{alef}م"))]);
        absent(&[(&text, "سل")]);
    }
    equal(&[("\u{FEB3}\u{FEFC}\u{FEE1}", "سلام"), ("\u{FB58}\u{FEDE}", "پل"), ("\u{FDF2}", "الله")]);
}

#[test]
fn armenian_and_hebrew_hyphens_break_words() {
    equal(&[
        ("Հայաս\u{58A}\nտան", "Հայաստան"),
        ("ירו\u{5BE}\nשלים", "ירושלים"),
        ("בית\u{5BE}\nספר", "בית\u{5BE}ספר"),
        ("בית\u{5BE}ספר", "בית-ספר"),
    ]);
    absent(&[("Հայաս\u{58A}\nտան", "տան"), ("בית\u{5BE}ספר", "ביתספר")]);
    present(&[("ב\u{5BE}2019", "2019")]);
}

#[test]
fn an_elided_word_is_a_word_of_its_own() {
    present(&[
        ("l'entreprise", "entreprise"),
        ("L’État", "État"),
        ("d'habitude", "habitude"),
        ("jusqu'à demain", "à demain"),
        ("dell'azienda", "azienda"),
    ]);
    absent(&[
        ("l'entreprise", "ntreprise"),
        ("aujourd'hui", "hui"),
        ("aujour-\nd'hui", "hui"),
        ("n'existe", "existe"),
        ("O'Hara", "Hara"),
        ("ma'am", "am"),
        ("all's well", "s well"),
    ]);
}

#[test]
fn a_match_never_cuts_a_cased_word() {
    for link in ["", "-\n", "-\r\n ", "\u{AD}", "\u{AD}\n", "\u{200B}", "'", "’"] {
        let text = format!("un{link}safe");
        absent(&[(&text, "safe"), (&text, "un")]);
    }
    absent(&[
        ("can't", "can"),
        ("can't", "can'"),
        ("небезопасно", "безопасно"),
        ("de\u{301}faire", "faire"),
        ("vitamin B12", "vitamin B"),
        ("𝐔𝐍𝐒𝐀𝐅𝐄", "𝐒𝐀𝐅𝐄"),
        ("ǅep", "ep"),
    ]);
    present(&[
        ("'safe'", "safe"),
        ("the dogs' bowl", "dogs"),
        ("well-known", "known"),
        ("it is—\nsafe", "safe"),
        ("safe¹", "safe"),
    ]);
}

#[test]
fn a_match_never_cuts_what_is_drawn_as_one() {
    absent(&[
        ("ﬁ", "f"),
        ("ﬁ", "i"),
        ("wait…", "wait."),
        ("…and", ".and"),
        ("q\u{301}", "q"),
        ("q\u{301}", "\u{301}"),
        ("का", "क"),
        ("\u{958}", "\u{915}"),
        ("น้ำ", "น้"),
        ("❤\u{FE0F}", "❤"),
        ("1\u{FE0F}\u{20E3}", "1"),
        ("👍🏽", "👍"),
        ("👩\u{200D}💻", "👩"),
        ("👩\u{200D}💻", "💻"),
        ("🇩🇪🇸🇪", "🇪🇸"),
        ("\u{1112}\u{1161}\u{11AB}", "하"),
        ("\u{1112}\u{119E}", "\u{1112}"),
        ("\u{1100}가", "가"),
        ("\u{1100}\u{1100}", "\u{1100}"),
        ("क्\u{200D}ष", "ष"),
        ("\u{16D43}\u{16D67}", "\u{16D43}"),
        ("’\u{301}", "'"),
    ]);
    present(&[("അവന്\u{200D} വന്നു", "അവന്"), ("🇩🇪🇸🇪", "🇸🇪"), ("👍👩\u{200D}💻👍", "👩\u{200D}💻")]);
}

#[test]
fn the_first_valid_occurrence_is_returned_and_all_are_available() {
    assert_eq!(spans("pay now or pay later", "pay"), [0..3, 11..14]);
    assert_eq!(spans("a a a", "a a"), [0..3, 2..5]);
    let first = |text, quote| Source::new(text).find(quote);
    assert_eq!(first("unsafe or safe", "safe"), Some(10..14));
    assert_eq!(first("ba a a", "a a"), Some(3..6));
    assert_eq!(first("re-sign, resign", "resign"), Some(9..15));
    assert_eq!(first("ﬁn, fin", "fin"), Some(0..4));
    let long = "The monthly fee for a single room is 40. The monthly fee for a single room is 90.";
    assert_eq!(first(long, "The monthly fee for a single room is 90"), Some(41..80));
    assert_eq!(first(long, "The monthly fee for a single room is 60"), None);
}

#[test]
fn case_can_be_ignored() {
    for (text, quote) in [("Straße", "STRASSE"), ("ΟΔΟΣ", "οδος"), ("E\u{301}TÉ ﬁn", "été FIN")] {
        let source = Source::new(text);
        assert_eq!(source.find(quote), None);
        assert_eq!(source.ignore_case().find(quote), Some(0..text.len()));
    }
    for (text, quote) in [("UNSAFE", "safe"), ("ß", "s"), ("sık", "sik"), ("ＡＢＣ", "abc")] {
        assert_eq!(Source::new(text).ignore_case().find(quote), None);
    }
}

#[test]
fn a_source_is_shared_between_threads_and_is_brief_in_debug() {
    let source = Source::from("会议 words ".repeat(1000));
    std::thread::scope(|scope| {
        for _ in 0..4 {
            scope.spawn(|| assert_eq!(source.clone().find("words"), Some(7..12)));
        }
    });
    assert!(format!("{source:?}").len() < 120);
}

#[test]
fn a_quote_is_stored_with_its_span() {
    let source = Source::new("so it’s");
    let quote = source.quote("it's").unwrap();
    assert_eq!([&source.text()[quote.span()], quote.as_str(), quote.as_ref(), &quote], ["it’s"; 4]);
    assert_eq!(quote, Quote::new("it’s", 3));
    assert_eq!((quote.to_string().as_str(), quote.span()), ("it’s", 3..9));
    assert!(quote < Quote::new("a", 4));

    let json = serde_json::to_string(&quote).unwrap();
    assert_eq!(json, r#"{"text":"it’s","start":3,"end":9}"#);
    assert_eq!(serde_json::from_str::<Quote>(&json).unwrap(), quote);
    for end in ["7", "0"] {
        assert!(serde_json::from_str::<Quote>(&json.replace('9', end)).is_err());
    }
}

#[test]
fn a_search_of_repetitive_text_ends() {
    // The quotes are so long that comparing one in full at each candidate would take minutes.
    let (long, short) = (400_000, 100_000);
    for (text, quote) in [
        ("a".repeat(long), "a".repeat(short)),
        ("1".repeat(long), "1".repeat(short)),
        ("a-".repeat(long), "a-".repeat(short) + "aa"),
        ("a-".repeat(long), "aa".to_owned() + &"-a".repeat(short)),
        ("月 ".repeat(long), "月 ".repeat(short) + "月月"),
        ("a\u{200B}".repeat(long), "a".to_owned()),
        ("万\n5".repeat(short), "5".to_owned()),
        (format!("-€{}5 ", " ".repeat(short)).repeat(4), "5".to_owned()),
        ("1元-".repeat(short), "-1".to_owned()),
        ("\u{301}".repeat(long), "\u{301}".repeat(31)),
    ] {
        assert_eq!(Source::new(text).find(&quote), None);
    }
}

#[test]
fn a_search_of_repetitive_wraps_ends() {
    // Each candidate fails at one of two distant places, and never where the one before it did.
    let run = "中 ".repeat(100_000);
    let (text, quote) = ("中\n中 ".repeat(200_000), format!("中{run}中{run}中"));
    assert_eq!(Source::new(text).find(&quote), None);
}

#[test]
fn a_quote_of_256_repeats_is_sought_to_the_end() {
    let run = "中 ".repeat(124);
    let quote = format!("中{run}中{run}中 中 中 中 中 中");
    let text = "中\n中 ".repeat(5_000) + "。" + &quote;
    assert_eq!(Source::new(&text).find(&quote), Some(text.len() - quote.len()..text.len()));
}
