/// Bounds on what a reply may cost, and on what is kept of its faults.
///
/// ```
/// use contract_core::Limits;
///
/// let limits = Limits::default().reply_bytes(64 << 10).depth(16);
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[must_use]
pub struct Limits {
    pub(crate) reply_bytes: usize,
    pub(crate) depth: u32,
    pub(crate) stack_bytes: usize,
    pub(crate) value_bytes: usize,
    pub(crate) whitespace: usize,
    pub(crate) faults: usize,
    pub(crate) rejected_items: usize,
    pub(crate) complaint_bytes: usize,
    pub(crate) in_order: bool,
}

/// More than an ordinary type takes in a debug build.
const STACK_PER_LEVEL: usize = 6 << 10;

impl Limits {
    pub(crate) const DEFAULT: Self = Self {
        reply_bytes: 16 << 20,
        depth: 128,
        stack_bytes: 128 * STACK_PER_LEVEL,
        value_bytes: 512 << 20,
        whitespace: 16 << 10,
        faults: 50,
        rejected_items: 10_000,
        complaint_bytes: 4096,
        in_order: true,
    };

    /// The longest reply that is read. The default is 16 MiB.
    pub fn reply_bytes(self, reply_bytes: usize) -> Self {
        Self { reply_bytes, ..self }
    }

    /// How deep arrays and objects may nest. The default is 128, and a value above 256 counts as 256.
    /// It raises [`stack_bytes`](Self::stack_bytes) to 6 KiB for each level.
    pub fn depth(self, depth: usize) -> Self {
        let depth = depth.min(256);
        Self { depth: depth as u32, stack_bytes: self.stack_bytes.max(depth * STACK_PER_LEVEL), ..self }
    }

    /// How much stack reading may take before the reply counts as too deep. The default, 768 KiB,
    /// fits a thread of 1 MiB. Only a recursive type of very many fields comes near it.
    pub fn stack_bytes(self, stack_bytes: usize) -> Self {
        Self { stack_bytes, ..self }
    }

    /// How much memory the value's collections and pointers may take, beside its text. The default
    /// is 512 MiB.
    pub fn value_bytes(self, value_bytes: usize) -> Self {
        Self { value_bytes, ..self }
    }

    /// The longest run of whitespace between tokens, which a constrained model can write without
    /// end. The default is 16 KiB.
    pub fn whitespace(self, whitespace: usize) -> Self {
        Self { whitespace: whitespace.max(1), ..self }
    }

    /// How many faults a rejection stores, at least one. The rest are counted. The default is 50.
    pub fn faults(self, faults: usize) -> Self {
        Self { faults: faults.max(1), ..self }
    }

    /// How many `Result`s in one reply may hold a rejection. With more, the reply is too large. The
    /// default is 10,000.
    pub fn rejected_items(self, rejected_items: usize) -> Self {
        Self { rejected_items, ..self }
    }

    /// The longest complaint that is sent to the model. The default is 4 KiB.
    pub fn complaint_bytes(self, complaint_bytes: usize) -> Self {
        Self { complaint_bytes, ..self }
    }

    /// Lifts `order(...)`, for a provider or framework that reorders keys before you see them.
    pub fn any_order(self) -> Self {
        Self { in_order: false, ..self }
    }
}

impl Default for Limits {
    fn default() -> Self {
        Self::DEFAULT
    }
}
