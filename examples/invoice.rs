//! An invoice from the text of a PDF: money that adds up, dates in order, a known vendor, and a
//! quote for each line that states its quantity and price. It prints the source with the quoted spans highlighted.
//!
//! `cargo run --example invoice`

use std::collections::HashSet;
use std::io::IsTerminal;

use chrono::NaiveDate;
use contract_core::{Contract, Quote, Script, Source};
use rust_decimal::Decimal;

struct Books {
    vendors: HashSet<&'static str>,
    document: Source,
}

/// Extract the invoice.
#[derive(Debug, Contract)]
#[contract(context(Books))]
#[contract(rule(due >= issued, "due ({due}) must not come before issued ({issued})"))]
#[contract(rule(
    total == lines.iter().map(|line| line.unit_price * Decimal::from(line.quantity)).sum::<Decimal>(),
    "total ({total}) must equal the sum of the lines ({sum})",
    sum = lines.iter().map(|line| line.unit_price * Decimal::from(line.quantity)).sum::<Decimal>(),
))]
struct Invoice {
    #[contract(exists_in(ctx.vendors))]
    vendor: String,
    issued: NaiveDate,
    due: NaiveDate,
    #[contract(length(min = 1, max = 500))]
    lines: Vec<Line>,
    total: Decimal,
}

#[derive(Debug, Contract)]
#[contract(context(Books))]
struct Line {
    #[contract(non_empty)]
    item: String,
    #[contract(range(min = 1), stated_in(quote))]
    quantity: u32,
    #[contract(range(min = 0), stated_in(quote))]
    unit_price: Decimal,
    /// The words that give the quantity and the price.
    #[contract(quote_from(ctx.document))]
    quote: Quote,
}

/// In plain characters and on one line each, as a model would type them.
const REPLY: &str = r#"{
  "vendor": "V-1042", "issued": "2026-11-03", "due": "2026-12-03",
  "lines": [
    {"item": "Office chair", "quantity": 12, "unit_price": 249.00, "quote": "12 ergonomic office chairs at 249.00 € each"},
    {"item": "Desk", "quantity": 4, "unit_price": 615.50, "quote": "4 height-adjustable desks at 615.50 € each"},
    {"item": "Inspection", "quantity": 1, "unit_price": 180.00, "quote": "one final inspection of the \"north wing\" for a flat fee of 180.00 €"}
  ],
  "total": 5630.00
}"#;

/// What each slip of the model's looks like in `REPLY`.
const SLIPS: [(&str, &str); 5] = [
    ("\"quantity\": 12", "\"quantity\": 21"),
    ("5630.00", "5360.00"),
    ("\"12 ergonomic", "\"2 ergonomic"),
    ("2026-12-03", "2026-10-03"),
    ("V-1042", "V-1024"),
];

fn books() -> Books {
    Books { vendors: ["V-1042", "V-2210"].into(), document: Source::new(include_str!("data/invoice.txt")) }
}

fn highlighted(text: &str, invoice: &Invoice, [open, close]: [&str; 2]) -> String {
    let mut spans: Vec<_> = invoice.lines.iter().map(|line| line.quote.span()).collect();
    spans.sort_by_key(|span| span.start);
    let (mut out, mut done) = (String::new(), 0);
    for span in spans {
        // Two quotes may overlap.
        let (start, end) = (span.start.max(done), span.end.max(done));
        out.extend([&text[done..start], open, &text[start..end], close]);
        done = end;
    }
    out + &text[done..]
}

fn main() -> Result<(), contract_core::Error> {
    let books = books();
    let invoice = Invoice::request(books.document.text()).context(&books).run(&Script::new().say(REPLY))?.value;

    println!("== Accepted, from a scripted model");
    println!("{}, issued {}, due {}", invoice.vendor, invoice.issued, invoice.due);
    for Line { item, quantity, unit_price, quote } in &invoice.lines {
        println!("{quantity:>3} × {item:<12} {unit_price:>8}  bytes {:?}", quote.span());
    }
    let marks = if std::io::stdout().is_terminal() { ["\x1b[7m", "\x1b[0m"] } else { ["⟦", "⟧"] };
    println!("total {}\n\n{}", invoice.total, highlighted(books.document.text(), &invoice, marks));

    println!("== The same reply with one slip each");
    for (right, wrong) in SLIPS {
        if let Err(rejection) = Invoice::check_with(&REPLY.replace(right, wrong), "stop", &books) {
            rejection.faults().iter().for_each(|fault| println!("{}: {fault}", fault.code()));
        }
    }
    Ok(())
}

#[test]
fn quotes_hold_the_documents_own_words() {
    let books = books();
    let invoice = Invoice::check_with(REPLY, "stop", &books).unwrap();
    let shown = highlighted(books.document.text(), &invoice, ["<", ">"]);
    assert!(shown.contains("installed <4 height-\nadjustable desks at 615.50\u{a0}€ each>, and"), "{shown}");
    assert_eq!(invoice.total.to_string(), "5630.00");
}

#[test]
fn each_slip_is_caught() {
    let code = |(right, wrong)| {
        Invoice::check_with(&REPLY.replace(right, wrong), "stop", &books()).unwrap_err().faults()[0].code()
    };
    assert_eq!(SLIPS.map(|slip| code(slip).as_str()), ["not_stated", "rule", "ungrounded", "rule", "unknown_id"]);
}
