//! `diff` against what an API server does.
