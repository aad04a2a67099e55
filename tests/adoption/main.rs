//! Thirty types in the manner of real programs. A model wrote them, and their samples, without seeing
//! this library. Only the derive has been added since, and one `from_str` on a `semver::Version`.

#![allow(dead_code, missing_docs, clippy::all, reason = "the types stay as they were written")]

use contract_core::ContextFree;
use serde::de::DeserializeOwned;

fn means_what_it_meant<T: ContextFree + DeserializeOwned + std::fmt::Debug>(valid: &[&str], invalid: &[&str]) {
    assert!(jsonschema::meta::is_valid(T::schema().as_value()));
    for raw in valid {
        let (ours, theirs) = (T::check(raw, "stop").unwrap(), serde_json::from_str::<T>(raw).unwrap());
        // The order of a hash map's entries differs from map to map.
        let sorted = |value: &T| {
            let mut characters: Vec<_> = format!("{value:?}").chars().collect();
            characters.sort_unstable();
            characters
        };
        assert!(sorted(&ours) == sorted(&theirs), "{ours:?} is {theirs:?} to serde");
    }
    for raw in invalid {
        assert!(T::check(raw, "stop").is_err(), "{raw}");
    }
}

macro_rules! types {
    ($($name:ident $path:literal)*) => {$(
        #[path = $path]
        mod $name;

        #[test]
        fn $name() {
            means_what_it_meant::<$name::Subject>($name::VALID, $name::INVALID);
        }
    )*};
}

types! {
    read_file "types/01_read_file.rs"
    add "types/02_add.rs"
    search_docs "types/03_search_docs.rs"
    sentiment "types/04_sentiment.rs"
    create_issue "types/05_create_issue.rs"
    invoice "types/06_invoice.rs"
    browser_action "types/07_browser_action.rs"
    task_patch "types/08_task_patch.rs"
    run_command "types/09_run_command.rs"
    list_orders "types/10_list_orders.rs"
    lead "types/11_lead.rs"
    git_log "types/12_git_log.rs"
    dns_record "types/13_dns_record.rs"
    track_event "types/14_track_event.rs"
    add_dependency "types/15_add_dependency.rs"
    retry_config "types/16_retry_config.rs"
    embed "types/17_embed.rs"
    sql_query "types/18_sql_query.rs"
    forecast "types/19_forecast.rs"
    save_note "types/20_save_note.rs"
    outline "types/21_outline.rs"
    agent_step "types/22_agent_step.rs"
    server_config "types/23_server_config.rs"
    book_meeting "types/24_book_meeting.rs"
    fetch "types/25_fetch.rs"
    restock "types/26_restock.rs"
    entities "types/27_entities.rs"
    list_tables "types/28_list_tables.rs"
    send_email "types/29_send_email.rs"
    edit_file "types/30_edit_file.rs"
}
