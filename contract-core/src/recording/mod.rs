//! Replies kept in a file, so that a job resumes, a test needs no model, and work can go out as a batch.
//!
//! Start at [`Recording`]. `key.rs` says which requests are the same, `line.rs` is the file's format, and
//! `store.rs` its index. `lookup.rs` is what every kind of call does.
//!
//! ```
//! use contract_core::{Contract, Recording, Script};
//!
//! #[derive(Contract)]
//! struct Rating {
//!     stars: u8,
//! }
//!
//! let path = std::env::temp_dir().join(format!("replies-{}.jsonl", std::process::id()));
//! let model = Script::new().say(r#"{"stars": 4}"#);
//! Rating::request("Good, but late.").run(Recording::open(&path)?.wrap_as("rater", &model))?;
//!
//! // Later, with no model:
//! let replay = Recording::open(&path)?.replay("rater");
//! assert_eq!(Rating::request("Good, but late.").run(&replay)?.value.stars, 4);
//! # std::fs::remove_file(path)?;
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod batch;
mod key;
mod line;
mod lookup;
mod miss;
mod models;
mod results;
mod store;
mod streamed;

use std::path::Path;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::{fmt, io};

pub use batch::Batch;
pub use key::Identity;
pub use miss::{Change, Miss};
pub use models::Recorded;
pub use results::{Imported, Problem};

use crate::model::NoFallback;
use lookup::OnMiss;
use store::Store;

/// A JSON Lines file of replies, each under a hash of its request and its model. It holds no prompt.
///
/// Clones share the file, and any number of threads and processes may add to it. Memory holds only an index.
#[derive(Clone)]
pub struct Recording(Arc<Mutex<Store>>);

impl Recording {
    /// Reads the file's index. A file that is not there is empty.
    ///
    /// The file is created, or changed, only once there is something to add. On Unix only its owner can then
    /// read it.
    pub fn open(path: impl AsRef<Path>) -> io::Result<Self> {
        Ok(Self(Arc::new(Mutex::new(Store::open(path.as_ref())?))))
    }

    /// A model that answers from the file, or else asks `client` and keeps the reply. A client with another model,
    /// server or setting gets none of this one's replies. For any other model, see [`wrap_as`](Self::wrap_as).
    #[cfg(feature = "http")]
    pub fn wrap<C: std::borrow::Borrow<crate::http::Client>>(&self, client: C) -> Recorded<C> {
        self.wrap_as(Identity::from(client.borrow()), client)
    }

    /// As `wrap`, for any model, whose replies are kept under a name or another [`Identity`].
    pub fn wrap_as<M>(&self, identity: impl Into<Identity>, model: M) -> Recorded<M> {
        Recorded::new(self, identity.into(), OnMiss::Ask, model)
    }

    /// A model that answers only from the file, and never writes to it. Any other request fails with a [`Miss`].
    pub fn replay(&self, identity: impl Into<Identity>) -> Recorded {
        Recorded::new(self, identity.into(), OnMiss::Fail, NoFallback)
    }

    /// The number of whole replies.
    pub fn len(&self) -> usize {
        self.store().len()
    }

    /// Whether there is no whole reply.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    fn store(&self) -> MutexGuard<'_, Store> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl fmt::Debug for Recording {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Recording").field(&self.store().path).finish()
    }
}
