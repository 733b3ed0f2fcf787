//! What an API server makes of a new version of an object.
