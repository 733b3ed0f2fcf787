//! `check` against what an API server refuses.
