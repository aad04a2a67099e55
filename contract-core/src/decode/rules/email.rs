//! `email`.

use std::net::IpAddr;

use schemars::Schema;

use super::{Rule, Text};
use crate::decode::cursor::Cursor;
use crate::decode::reader::{Ruled, Rules};
use crate::report::Code;

pub struct Email;

impl<T, R, const OPTIONS: u8> Rules<T, R, OPTIONS> {
    #[inline]
    pub fn email(self) -> Rules<T, Ruled<R, Email>, OPTIONS>
    where
        T: Text,
    {
        self.with(Email)
    }
}

impl<T: Text> Rule<T> for Email {
    fn check(&self, value: &T, cursor: &mut Cursor<'_>, at: usize) {
        if !value.text().split_once('@').is_some_and(|(user, domain)| is_user(user) && is_domain(domain)) {
            cursor.expected(at, Code::Format, "an email address");
        }
    }

    fn describe(&self, schema: &mut Schema) {
        schema.insert("format".into(), "email".into());
    }
}

// The grammar is HTML's, with the lengths of RFC 5321 and an IP address in brackets, as in garde and validator.

fn is_user(user: &str) -> bool {
    (1..=64).contains(&user.len())
        && user.bytes().all(|byte| byte.is_ascii_alphanumeric() || b".!#$%&'*+/=?^_`{|}~-".contains(&byte))
}

fn is_domain(domain: &str) -> bool {
    match domain.strip_prefix('[').and_then(|rest| rest.strip_suffix(']')) {
        Some(address) => address.parse::<IpAddr>().is_ok(),
        None => domain.len() <= 255 && domain.split('.').all(is_label),
    }
}

fn is_label(label: &str) -> bool {
    (1..=63).contains(&label.len())
        && label.trim_matches('-') == label
        && label.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'-')
}
