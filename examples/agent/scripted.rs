//! Both sides of the offline conversation.

use contract_core::{Call, Reply, Script};

pub const CUSTOMER: [&str; 2] = ["My order is late.", "7731. Can it come on 3 May 2030? And I want my money back."];

pub fn model() -> Script {
    let good_and_bad =
        [Call::new("c1", "track_order", r#"{"order": 7731}"#), Call::new("c2", "give_voucher", r#"{"percent": 50}"#)];
    let withheld = [Call::new("c3", "refund", r#"{"order": 7731}"#)];
    let mended = [
        Call::new("c4", "give_voucher", r#"{"percent": 15}"#),
        Call::new("c5", "book_delivery", r#"{"parcel": "P7731", "day": "2030-05-03", "note": null}"#),
    ];
    let answer = r#"{"summary": "It comes on 3 May, with a voucher for 15%.", "needs_follow_up": false}"#;
    Script::new()
        .say("I am sorry to hear that. Which order is it?")
        .reply(Reply::new("Let me look.", "tool_use").with_calls(good_and_bad))
        .reply(Reply::calling(withheld, "tool_use"))
        .reply(Reply::new("I cannot refund it, but I can do this.", "tool_use").with_calls(mended))
        .reply(Reply::calling([Call::new("c6", "resolve", answer)], "tool_use"))
}
