mod examples;
mod harness;
mod properties;
