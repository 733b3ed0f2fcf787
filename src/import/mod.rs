//! From existing objects to Workloads, and the proof that nothing changes.
