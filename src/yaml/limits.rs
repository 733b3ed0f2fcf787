//! Bounds on what one run accepts. `docs/limits.md` explains them to users.

const MIB: usize = 1024 * 1024;

/// Bytes of input. Spans are 32-bit offsets, so this must stay below 4 GiB.
pub(crate) const INPUT_BYTES: usize = 256 * MIB;

/// Levels of nesting, as written and with aliases expanded. It bounds every recursion over YAML.
pub(crate) const DEPTH: usize = 128;

/// What aliases may add to the resources that one run reads.
pub(crate) const ALIASES: Allowance = Allowance { nodes: 1_000_000, bytes: 32 * MIB };

/// What one run may write more than once: a default for each component, a path for each host.
pub(crate) const REPEATS: Allowance = Allowance { nodes: 4_000_000, bytes: 64 * MIB };

/// Keys and values in memory for one resource, before its kind is known or if it is read whole.
pub(crate) const RESOURCE_NODES: usize = 4_000_000;

/// One Workload, with its aliases expanded. A node of it costs up to a kilobyte on its way to an object.
pub(crate) const WORKLOAD: Allowance = Allowance { nodes: 100_000, bytes: 16 * MIB };

/// All Workloads of a run.
pub(crate) const WORKLOADS: Allowance = Allowance { nodes: 1_200_000, bytes: 64 * MIB };

/// A budget for work that a short input can multiply. A node is a key or a value.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Allowance {
    pub nodes: usize,
    pub bytes: usize,
}

impl Allowance {
    pub(crate) const NONE: Self = Self { nodes: 0, bytes: 0 };

    /// One of that many equal parts.
    pub(crate) fn share(self, count: usize) -> Self {
        Self { nodes: self.nodes / count.max(1), bytes: self.bytes / count.max(1) }
    }

    pub(crate) fn less(self, other: Self) -> Self {
        Self { nodes: self.nodes.saturating_sub(other.nodes), bytes: self.bytes.saturating_sub(other.bytes) }
    }

    /// Takes the cost out of the budget, unless the budget is too small.
    #[must_use]
    pub(crate) fn spend(&mut self, nodes: usize, bytes: usize) -> bool {
        let (Some(nodes), Some(bytes)) = (self.nodes.checked_sub(nodes), self.bytes.checked_sub(bytes)) else {
            return false;
        };
        *self = Self { nodes, bytes };
        true
    }
}

impl std::fmt::Display for Allowance {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{} nodes or {} MiB", self.nodes, self.bytes / MIB)
    }
}
