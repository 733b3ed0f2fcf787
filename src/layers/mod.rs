//! Shared defaults and overlays, and the one merge that joins them with a Workload.
