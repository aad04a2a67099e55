//! IP and socket addresses.

use std::net::{IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr, SocketAddrV4, SocketAddrV6};

use schemars::{Schema, json_schema};

use super::MapKey;
use crate::decode::Decode;
use crate::decode::cursor::Cursor;
use crate::decode::identity::Identity;
use crate::report::Code;
use crate::schema::Walk;

/// JSON Schema's `formats`, of which a value has one. Where it has none, the description says what is `expected`.
fn describe(formats: &[&str], expected: &str) -> Schema {
    let formatted = |format: &&str| json_schema!({ "type": "string", "format": format });
    match formats {
        [] => json_schema!({ "type": "string", "description": format!("Must be {expected}.") }),
        [only] => formatted(only),
        _ => json_schema!({ "anyOf": formats.iter().map(formatted).collect::<Vec<_>>() }),
    }
}

macro_rules! addresses {
    ($($ty:ty, $formats:expr, $expected:literal;)*) => {$(
        impl<C: ?Sized> Decode<C> for $ty {
            fn decode(cursor: &mut Cursor<'_>, _: &C) -> Option<Self> {
                let at = cursor.json.pos();
                let text = cursor.string($expected)?;
                text.parse().map_err(|_| cursor.expected(at, Code::Format, $expected)).ok()
            }

            fn identify(&self, identity: &mut Identity, _: &C) {
                identity.add(self);
            }

            fn describe(_: &mut Walk, _: &C) -> Schema {
                describe(&$formats, $expected)
            }
        }

        impl MapKey for $ty {}
    )*};
}

addresses! {
    Ipv4Addr, ["ipv4"], "an IPv4 address";
    Ipv6Addr, ["ipv6"], "an IPv6 address";
    IpAddr, ["ipv4", "ipv6"], "an IPv4 or IPv6 address";
    SocketAddrV4, [], "an IPv4 address and a port, as ADDRESS:PORT";
    SocketAddrV6, [], "an IPv6 address and a port, as [ADDRESS]:PORT";
    SocketAddr, [], "an IP address and a port, as ADDRESS:PORT, or [ADDRESS]:PORT for IPv6";
}
