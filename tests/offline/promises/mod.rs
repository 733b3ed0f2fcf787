//! What a release promised its users, checked on this build. `testdata/released` has the record.

mod api;
mod command_line;
mod kpt;
mod packages;
mod vocabulary;

const RELEASED: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/testdata/released");
const RELEASES: [&str; 3] = ["0.1.0", "0.2.0", "0.3.0"];
