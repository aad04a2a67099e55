//! A quote never changes the value of a number: its digits, its sign or its powers of ten.

use crate::matching::{absent, equal, present};

#[test]
fn a_match_never_cuts_a_number() {
    absent(&[
        ("115 mg", "15 mg"),
        ("2.5 mg", "5 mg"),
        ("2,5 mg", "5 mg"),
        ("2.5", "2"),
        ("2.5", "2."),
        ("2.5", ".5"),
        ("take .5 mg", "5 mg"),
        ("1,000", "000"),
        ("1,000", "1"),
        ("1\u{A0}500", "500"),
        ("1\u{202F}500", "1"),
        ("1\u{2009}500", "500"),
        ("10 000", "10"),
        ("1'500", "500"),
        ("1’500", "1"),
        ("1\u{200B}5", "5"),
        ("1/2 tablet", "2 tablet"),
        ("10:30", "30"),
        ("10²", "10"),
        ("1½", "1"),
        ("1e5", "1"),
        ("1e-5", "5"),
        ("١٢٣", "٢٣"),
        ("٢٫٥", "٥"),
        ("１１５", "１５"),
        ("二十五元", "十五元"),
    ]);
    present(&[
        ("costs 40.", "40"),
        ("costs 40. 5 more", "5 more"),
        ("1, 2", "2"),
        ("No.5", "5"),
        ("500mg", "500"),
        ("$40", "40"),
        ("qty 2 100.00", "100.00"),
        ("in 2020\u{A0}100 came", "100 came"),
        ("①5个", "5个"),
        ("共十五元", "十五"),
    ]);
}

#[test]
fn an_exponent_belongs_to_its_number() {
    absent(&[("1e-5", "1"), ("1E+5", "1"), ("1e+5", "5"), ("10⁻³", "10"), ("10⁻³", "³")]);
    present(&[("1+5", "5")]);
}

#[test]
fn a_sign_is_neither_dropped_nor_invented() {
    absent(&[
        ("-5", "5"),
        ("at −5 °C", "5 °C"),
        ("(–5)", "5"),
        ("x−5", "5"),
        ("-.5", ".5"),
        ("-$5", "$5"),
        ("-$5", "5"),
        ("温度-5度", "5度"),
        ("10-20", "-20"),
        ("10-\n20", "-20"),
    ]);
    present(&[
        ("10-20", "20"),
        ("10-20", "10"),
        ("10–20", "20"),
        ("$10-$20", "$20"),
        ("5%-9%", "9%"),
        ("5日-9日", "9日"),
        ("COVID-19", "19"),
        ("- 5 apples", "5 apples"),
        ("all —5 of them", "5 of them"),
        ("at -5", "-5"),
    ]);
}

#[test]
fn a_dash_that_is_no_sign_is_not_quoted_as_one() {
    absent(&[
        ("----------\n500.00", "-500.00"),
        ("----------500.00", "-500.00"),
        ("————\n$1,200.00", "-$1,200.00"),
        ("－－－－\n500", "－500"),
        ("Balance:-\n500", "-500"),
        ("Balance:-\n500", "Balance:-500"),
        ("Balance:—\n500", "Balance:-500"),
        ("Balance:-\nR$ 500", "-R$ 500"),
        ("余额：－\n500", "余额：－500"),
        ("Balance:-500", "Balance:-\n500"),
        ("\"Stop\"—500", "-500"),
        ("\"Stop\"—US$500", "−US$500"),
        ("—500", "-500"),
        ("- 500", "−\u{A0}500"),
        ("10-20", "—20"),
        ("10－20", "－20"),
        ("US$10-US$20", "-US$20"),
    ]);
    present(&[
        ("----------\n500.00", "500.00"),
        ("Balance:-\n500", "500"),
        ("\"Stop\"—500", "500"),
        ("\"Stop\"—500", "—500"),
        ("10－20", "20"),
    ]);
    equal(&[
        ("Balance:-\n500", "Balance:- 500"),
        ("\"Stop\"—\nhe said", "\"Stop\"—he said"),
        ("他说——\n500人", "他说——500人"),
        ("10岁-\n15岁", "10岁-15岁"),
        ("气温\n-5度", "气温-5度"),
    ]);
}

#[test]
fn a_sign_stays_with_its_amount() {
    let signs = ["-", "–", "−", "－", "﹣", "−\u{A0}", "− ", "–\u{202F}", "\u{200E}-\u{200E}"];
    let currencies = ["", "€", "€ ", "€\u{A0}", "€\n", "R$ ", "US$", "＄", "฿", "CHF ", "Rs. ", "kr "];
    for (sign, currency) in signs.iter().flat_map(|sign| currencies.map(|currency| (sign, currency))) {
        let amount = format!("{currency}500,00");
        let text = format!("Saldo: {sign}{amount}");
        for (at, _) in amount.char_indices() {
            absent(&[(&text, &amount[at..])]);
        }
        present(&[(&text, text["Saldo: ".len()..].trim_start_matches('\u{200E}'))]);
    }
    absent(&[
        ("－500", "500"),
        ("−\u{A0}500", "500"),
        ("利润(元)-500", "500"),
        ("100\n－20", "100－20"),
        ("2020年-5%", "5%"),
    ]);
    present(&[
        ("- 500", "500"),
        ("- 500", "- 500"),
        ("- 500", "-"),
        ("- € 500", "€ 500"),
        ("list:\n  -\u{A0}500", "500"),
        ("－ 500", "500"),
        ("-Add 5 eggs", "Add 5 eggs"),
        ("10\u{A0}–\u{A0}20", "20"),
        ("US$10-US$20", "US$20"),
        ("(555)-1234", "1234"),
    ]);
}

#[test]
fn the_second_term_of_a_range_has_no_sign() {
    for (first, second) in [
        ("10岁", "15岁"),
        ("10万", "20万"),
        ("8千", "1万"),
        ("5000元", "1.5万元"),
        ("3个月", "6个月"),
        ("1月5日", "2月3日"),
        ("1월", "3월"),
        ("10 €", "20 €"),
        ("10\u{A0}€", "1.200,50\u{A0}€"),
        ("5℃", "9℃"),
        ("9 a.m.", "5 p.m."),
        ("9 a.m.", "5:30 p.m."),
        ("1.", "3. Mai"),
    ] {
        for dash in ["-", "–", "－"] {
            let text = format!("{first}{dash}{second}");
            present(&[(&text, first), (&text, second)]);
            absent(&[(&text, &format!("{dash}{second}"))]);
        }
    }
    absent(&[("1月气温-5度", "5度"), ("5,-3,2", "3"), ("approx.-5", "5")]);
    present(&[("1月气温-5度", "-5度"), ("(5,-3)", "-3")]);
    // Either a range or a negative number.
    absent(&[("3天-1周", "1周"), ("3天-1周", "-1周"), ("2 €-5,00", "5,00"), ("2 €-5,00", "-5,00")]);
}

#[test]
fn a_match_never_cuts_an_east_asian_number() {
    let numbers = "3万5000 15万 1.5亿 3万零500 3만5000 삼만오천 壹拾伍万 贰零贰肆 弐万参千 一万两千 一兆五千億 二〇二四 \
        廿五 三点五 3點5 三分之一 3分の1 １／２ 10：30";
    let wrapped =
        ["二十\n五万", "二〇一\n一", "3万\r\n5000", "15\n万", "三点\n五", "三\n点五", "3만 5000", "삼만 오천", "15 万"];
    for number in numbers.split(' ').chain(wrapped) {
        let text = format!("共{number}円");
        present(&[(&text, number)]);
        for (at, _) in number.char_indices().skip(1) {
            let (head, tail) = number.split_at(at);
            absent(&[(&text, &format!("共{head}")), (&text, &format!("{tail}円"))]);
        }
    }
    absent(&[("每周五十个", "每周五"), ("每周三四次", "每周三")]);
    present(&[
        ("周五三点", "周五"),
        ("星期一两点", "两点"),
        ("周五3点", "3点"),
        ("三点开会", "三点"),
        ("大陆一直", "大陆"),
        ("2020一季度", "2020"),
        ("十万¹", "十万"),
        ("10万\n20万", "20万"),
        ("10만 20만", "10만"),
        ("二十 五万", "五万"),
        ("3만 이상", "3만"),
        ("하지만 3개", "3개"),
        ("하지만\n이것은", "이것은"),
        ("회사이다", "회사"),
    ]);
}

#[test]
fn a_footnote_mark_after_punctuation_is_no_part_of_a_number() {
    present(&[("in 2019.¹", "in 2019."), ("in 2019,²³ and", "2019"), ("\"so\".⁴", "\"so\".")]);
    absent(&[("2019¹", "2019"), ("10²·⁵", "10²"), ("¹⁄₂", "¹")]);
}

#[test]
fn each_line_of_a_list_can_be_quoted() {
    for list in [
        "一、甲方：张三\n二、乙方：李四",
        "1. 预算：50万\n2. 工期：3个月",
        "九、电话：12345\n十、其他",
        "・会議室 301\n・10時に集合",
        "りんご 3点\n500円",
        "1. 예산 500만\n2. 기간",
    ] {
        list.lines().for_each(|line| present(&[(list, line)]));
    }
    absent(&[("3万\n5000.", "3万"), ("3万\n2.5千", "3万"), ("15\n万、20万", "15")]);
}

#[test]
fn words_and_ranges_that_only_look_like_part_of_a_number_are_not() {
    present(&[
        ("〒260-0013 千葉県", "千葉県"),
        ("제3조 1항에 따라", "제3조"),
        ("매출은 5억이다", "5억"),
        ("-VAT 20%\n-SKU 1234", "VAT 20%"),
        ("10\u{A0}€\u{A0}–\u{A0}20\u{A0}€", "20\u{A0}€"),
        ("1. Januar\u{A0}–\u{A0}31. März", "31. März"),
    ]);
    absent(&[("Bal.-USD 500", "500"), ("5,-$3", "$3"), ("1.-500", "500"), ("01.01.-500", "500")]);
    absent(&[
        ("5 千元", "5"),
        ("5억이천", "5억"),
        ("1억 2천", "1억"),
        ("-USD 500", "500"),
        ("Solde\u{A0}:\u{A0}–\u{A0}500", "500"),
    ]);
}

#[test]
fn a_number_is_whole_with_its_groups_fraction_and_multiplier() {
    absent(&[
        ("1 500 €", "500 €"),
        ("1 500,25", "500,25"),
        ("1 234 567", "1 234"),
        ("1 234 567", "234 567"),
        ("$1,250,\n000", "$1,250"),
        ("$1,\n250", "250"),
        ("12,34,567", "34,567"),
        ("$5M", "$5"),
        ("$1.2 million", "$1.2"),
        ("$1.2\nmillion", "million"),
        ("10^6", "10"),
        ("10^-6", "6"),
        ("2 × 10⁶", "2"),
        ("3 1/2 mg", "1/2 mg"),
        ("3 ½ mg", "3"),
        ("1.2.3", "1.2"),
        ("twenty-five days", "five days"),
        ("one hundred and five", "one hundred"),
    ]);
    present(&[
        ("1 500 people", "500 people"),
        ("12.50 100 €", "100 €"),
        ("sizes 100,\n200", "200"),
        ("5 m long", "5"),
        ("5 1/2/2027", "5"),
        ("one hundred and two hundred", "two hundred"),
        ("one and two", "two"),
    ]);
}

#[test]
fn a_dash_that_may_be_a_sign_is_one() {
    absent(&[("-LKR 500", "500"), ("2024,-€ 500", "500"), ("ca.-Fr. 500", "500"), ("CHF-500", "500")]);
}

#[test]
fn a_field_of_a_record_can_be_quoted() {
    present(&[
        ("2027-01-04,1999.50,EUR", "1999.50"),
        ("2027-01-14,199.50,EUR", "199.50"),
        ("2027-01-14,199,EUR", "2027-01-14"),
        ("bolt,3,19.99", "19.99"),
        ("1,2,3", "2"),
        ("USD500", "500"),
        ("2027-01-04T14:30:00", "14:30:00"),
    ]);
    absent(&[("2027-01-04,1999.50,EUR", "1999"), ("2027-01-04,1,999.50", "999.50"), ("B12", "12"), ("T14", "14")]);
}

#[test]
fn a_word_is_whole_in_every_script_with_spaces_but_for_its_clitics() {
    absent(&[
        ("असुरक्षित है", "सुरक्षित है"),
        ("অনিরাপদ", "নিরাপদ"),
        ("ناامن", "امن"),
        ("불안전", "안전"),
        ("un\u{FFFE}safe", "safe"),
        ("un\u{2}safe", "un"),
        ("Can't", "Can"),
        ("DON'T", "DON"),
        ("O'Hara", "O"),
    ]);
    present(&[
        ("यह सुरक्षित है", "सुरक्षित है"),
        ("والمبلغ", "المبلغ"),
        ("ובבית", "בית"),
        ("Acme's", "Acme"),
        ("the buyer’s", "the buyer"),
        ("Ankara'ya", "Ankara"),
    ]);
}
