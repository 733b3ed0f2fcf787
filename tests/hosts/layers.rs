//! Defaults and overlays under kpt.
