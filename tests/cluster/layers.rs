//! The CRDs of defaults and overlays.
