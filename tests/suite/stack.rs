//! No reply overflows the stack.

#![allow(dead_code, reason = "the contracts here are only checked, and never read")]

use contract_core::Contract;

use crate::support::{faults, nested};

#[test]
fn a_recursive_type_with_large_frames_cannot_overflow_the_stack() {
    #[derive(Contract)]
    struct Node {
        table: Option<[u64; 1024]>,
        next: Option<Box<Node>>,
        kids: Option<Vec<Node>>,
    }
    let deep = || {
        assert_eq!(faults::<Node>(&nested("{\"next\":", "null", "}", 110)), ["too_deep"]);
        assert_eq!(faults::<Node>(&nested("{\"kids\":[", "", "]}", 60)), ["too_deep"]);
        assert_eq!(faults::<Node>(&nested("{\"next\":", "null", "}", 2)), [""; 0]);
    };
    std::thread::Builder::new().stack_size(2 << 20).spawn(deep).unwrap().join().unwrap();
}
