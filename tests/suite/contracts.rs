//! Contracts that between them use every supported type, serde attribute and rule.

use std::borrow::Cow;
use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet, LinkedList, VecDeque};
use std::fmt::Debug;
use std::marker::PhantomData;
use std::num::{NonZeroI16, NonZeroU8};
use std::rc::Rc;
use std::sync::Arc;

use chrono::{DateTime, FixedOffset, NaiveDate, NaiveDateTime, NaiveTime, Utc};
use contract_core::{Contract, Decode, Quote, Source};
use rust_decimal::Decimal;
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::Value;

/// What every contract here can do. Those without a context fit [`Facts`] too.
pub trait Sample: Contract + Decode<Facts> + DeserializeOwned + PartialEq + Debug {}

impl<T: Contract + Decode<Facts> + DeserializeOwned + PartialEq + Debug> Sample for T {}

/// A generic function, for [`visit_all`].
pub trait Visitor {
    fn visit<T: Sample>(&mut self, name: &'static str, facts: &Facts);
}

pub fn visit_all(visitor: &mut impl Visitor) {
    let facts = Facts::new();
    macro_rules! visit {
        ($($ty:ty),*) => { $(visitor.visit::<$ty>(stringify!($ty), &facts);)* };
    }
    visit!(Scalars, Integers, Wide, Ranges, Texts, Lists, Sets, Maps, Numbered, Tuples, Pointers, Newtypes, FreeForm);
    visit!(Renamed, Defaults, Settings, Flat, Open, Converted, Foreign, Conditions, Ordered, Span, Grounded, Shouted);
    visit!(External, Internal, Adjacent, Untagged, Mixed, Level, Tree, Expr, Folder, Twins, Page<Row>, Page<Internal>);
    visit!(Chrono, Jiff, Links, Money, Vec<Row>, BTreeMap<String, Level>, Empty);
}

pub struct Facts {
    pub pages: usize,
    pub teams: Vec<String>,
    pub owners: BTreeSet<String>,
    pub text: Source,
}

impl Facts {
    pub fn new() -> Self {
        let (teams, owners) = (vec!["red".into(), "blue".into()], ["a".into(), "b".into()].into());
        Self { pages: 12, teams, owners, text: Source::new("a b c é 7") }
    }
}

macro_rules! contracts {
    ($($item:item)*) => { $(#[derive(Debug, PartialEq, Deserialize, Contract)] $item)* };
}

contracts! {
    pub struct Row { pub n: u8 }

    pub struct Empty {}

    pub struct Nothing;

    pub struct Scalars { text: String, flag: bool, letter: char, single: f32, double: f64, unit: (), none: Nothing }

    pub struct Integers { a: u8, b: u16, c: u32, d: i8, e: i16, f: i32, g: NonZeroU8, h: Option<NonZeroI16> }

    pub struct Wide { a: u64, b: i64, c: usize, d: isize, e: u128, f: i128 }

    pub struct Ranges {
        #[contract(range(min = 1, max = 5))] stars: u8,
        #[contract(range(gt = -3, lt = 300))] offset: i8,
        #[contract(range(min = 0, max = 0.1))] rate: f32,
        #[contract(range(gt = 0, lt = 1))] share: Option<f64>,
        #[contract(range(min = 0.5))] count: u32,
    }

    pub struct Texts {
        #[contract(length(min = 2, max = 3))] short: String,
        #[contract(non_empty)] filled: Option<String>,
        #[contract(pattern(r"^[A-Z]{2}-\d+$"))] code: String,
        #[contract(pattern(r"\w"), no_control)] formula: Option<String>,
    }

    pub struct Lists {
        #[contract(non_empty, length(max = 3), inner(inner(range(max = 9))))] grid: Vec<Vec<u8>>,
        #[contract(unique)] rows: Option<VecDeque<Row>>,
        #[contract(inner(length(max = 2)))] gaps: LinkedList<Option<String>>,
        fixed: [bool; 2],
        boxed: Box<[i8]>,
    }

    pub struct Sets { levels: BTreeSet<Level>, #[contract(length(min = 1))] numbers: HashSet<u8> }

    pub struct Maps {
        #[contract(length(max = 2), inner(range(max = 10)))] scores: BTreeMap<String, u8>,
        /// The rows at each level.
        levels: HashMap<Level, Vec<Row>>,
        codes: Option<BTreeMap<Slug, bool>>,
    }

    pub struct Numbered { names: BTreeMap<i8, String> }

    pub struct Point(#[contract(range(min = 0))] i8, f64);

    pub struct Tuples { pair: (u8, String), one: (bool,), point: Option<Point> }

    pub struct Pointers { a: Box<Row>, b: Arc<str>, c: Rc<Option<u8>>, d: Cow<'static, str>, e: Option<Box<Option<bool>>> }

    /// How soon.
    #[contract(range(min = 1, max = 5))]
    pub struct Urgency(pub u8);

    #[derive(Eq, PartialOrd, Ord)]
    pub struct Slug(#[contract(pattern("^[a-z]+$"))] String);

    #[serde(transparent)]
    pub struct Note { #[contract(length(max = 4))] text: Option<String> }

    pub struct Newtypes { urgency: Urgency, more: Vec<Urgency>, slug: Option<Slug>, note: Note }

    pub struct FreeForm { any: Value, object: serde_json::Map<String, Value>, maybe: Option<Value> }

    #[serde(rename_all = "camelCase", deny_unknown_fields)]
    pub struct Renamed {
        due_date: u8,
        r#match: Level,
        #[serde(rename = "a/b~\"c\"")] odd: bool,
        #[serde(rename(serialize = "out", deserialize = "größe"), alias = "size")] size: Option<u8>,
        #[serde(skip)] cache: Vec<u8>,
        a_key_longer_than_the_window: Option<bool>,
    }

    pub struct Defaults {
        #[serde(default)] limit: u32,
        #[serde(default = "five")] #[contract(range(min = 1))] retries: u8,
        #[serde(default)] #[contract(non_empty)] unusable: String,
        #[serde(default)] level: Level,
        #[serde(default = "some_five")] maybe: Option<u8>,
    }

    #[derive(Default)]
    #[serde(default)]
    pub struct Settings { pub verbose: bool, pub tags: Vec<String> }

    pub struct Flat { id: u8, #[serde(flatten)] conditions: Box<Conditions>, #[serde(flatten)] settings: Settings }

    #[contract(allow_unknown_fields)]
    pub struct Open { pub n: Option<u8>, pub row: Option<Row> }

    #[serde(try_from = "u8")]
    pub struct Even(u8);

    #[serde(from = "Row")]
    pub struct Doubled(u16);

    pub struct Converted { even: Even, doubled: Option<Doubled> }

    pub struct Foreign {
        #[contract(serde)] span: Interval,
        #[contract(inner(serde))] hosts: Vec<std::net::Ipv4Addr>,
        #[contract(serde)] outcome: Option<Outcome>,
    }

    pub struct Conditions {
        #[serde(default)] level: Level,
        urgent: Option<bool>,
        #[contract(required_if(level = Level::Low))] excuse: Option<String>,
        #[contract(required_if(urgent = true), required_if(level = Level::High))] deadline: Option<u8>,
    }

    #[contract(order(why, hint, answer))]
    pub struct Ordered { answer: bool, free: Option<u8>, hint: Option<String>, why: String }

    #[contract(rule(first <= last, "{first} must not come after {last}"))]
    pub struct Span { first: u8, #[contract(custom(not_thirteen))] last: u8 }

    #[contract(context(Facts))]
    pub struct Grounded {
        #[contract(range(min = 1, max = ctx.pages))] page: u32,
        #[contract(one_of(ctx.teams))] team: Option<String>,
        #[contract(exists_in(ctx.owners))] owner: Option<String>,
        #[contract(quote_from(ctx.text), length(max = 3))] quote: Option<Quote>,
    }

    #[contract(ignore_case)]
    #[serde(rename_all = "lowercase")]
    pub enum Shouted { Yes, No }

    #[derive(Default, Eq, PartialOrd, Ord, Hash)]
    #[serde(rename_all = "snake_case")]
    pub enum Level {
        /// It can wait.
        #[default] Low,
        High,
        #[serde(other)] NotSure,
    }

    #[serde(rename_all = "kebab-case", rename_all_fields = "UPPERCASE")]
    pub enum External { AtRest, Wrapped(Option<Row>), Pair(u8, bool), Named { x: i8 }, #[serde(skip)] _Hidden }

    /// What to do next.
    #[serde(tag = "kind")]
    pub enum Internal {
        /// Do nothing.
        Wait,
        Pay { sum: f64, #[serde(flatten)] settings: Settings },
        Add(Row),
        Loose(Open),
    }

    #[serde(tag = "t", content = "c")]
    pub enum Adjacent { Unit, One(Option<u8>), Two(u8, String), Named { level: Level } }

    #[serde(untagged, deny_unknown_fields)]
    pub enum Untagged { Null, Small(u8), Text(String), Pair(bool, bool), List(Vec<bool>), A { a: u8 }, B { a: u8, b: u8 } }

    pub enum Mixed { Auto, Fixed(u8), #[serde(untagged)] Custom(String) }

    /// A heading and what lies under it.
    pub struct Tree { #[contract(non_empty)] pub name: String, pub kids: Vec<Tree> }

    #[serde(tag = "op", rename_all = "lowercase")]
    pub enum Expr { Number { value: i8 }, Not { of: Box<Expr> }, Sum { terms: Vec<Self> } }

    pub struct Folder { entries: BTreeMap<String, Entry> }

    pub enum Entry { File(u8), Folder(Option<Folder>) }

    pub struct Twins { ours: Tree, theirs: Option<other::Tree> }

    pub struct Page<T> { items: Vec<T>, next: Option<Box<Page<T>>>, #[serde(skip)] kind: PhantomData<T> }

    pub struct Chrono {
        date: NaiveDate,
        time: Option<NaiveTime>,
        local: Option<NaiveDateTime>,
        utc: DateTime<Utc>,
        zoned: Option<DateTime<FixedOffset>>,
    }

    pub struct Jiff {
        #[contract(range(min = jiff::civil::date(2000, 1, 1)))] date: jiff::civil::Date,
        time: Option<jiff::civil::Time>,
        local: Option<jiff::civil::DateTime>,
        instant: jiff::Timestamp,
    }

    pub struct Links { id: uuid::Uuid, url: url::Url, seen: Option<BTreeMap<uuid::Uuid, bool>> }

    pub struct Money { #[contract(range(min = 0, max = 999.99))] price: Decimal, change: Option<Decimal> }
}

#[derive(Debug, PartialEq, Deserialize, schemars::JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Interval {
    start: f64,
    end: f64,
    within: Option<Box<Interval>>,
}

#[derive(Debug, PartialEq, Deserialize, schemars::JsonSchema)]
pub enum Outcome {
    Done(bool),
    Failed { why: String },
}

mod other {
    use super::*;

    contracts! {
        pub struct Tree { left: Option<Box<Tree>> }
    }
}

fn five() -> u8 {
    5
}

fn some_five() -> Option<u8> {
    Some(5)
}

fn not_thirteen(value: &u8, (): &()) -> Result<(), &'static str> {
    if *value == 13 { Err("13 is taken") } else { Ok(()) }
}

impl TryFrom<u8> for Even {
    type Error = &'static str;

    fn try_from(value: u8) -> Result<Self, Self::Error> {
        if value.is_multiple_of(2) { Ok(Self(value)) } else { Err("it must be even") }
    }
}

impl From<Row> for Doubled {
    fn from(row: Row) -> Self {
        Self(u16::from(row.n) * 2)
    }
}
