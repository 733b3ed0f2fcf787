//! Shared defaults and overlays.
