//! The Rust API. Most of this test is that it compiles.

use std::fmt::{Debug, Display};

use krm_workload::{Error, Response, process};

use crate::support::{resource_list, workload};

const PROCESS: for<'a> fn(&'a [u8]) -> Result<Response<'a>, Error> = process;

fn text(response: &(impl Debug + Display + Send + Sync)) -> String {
    response.to_string()
}

fn boxed(error: Error) -> Box<dyn std::error::Error + Send + Sync + 'static> {
    Box::new(error)
}

#[test]
fn process_gives_a_response_or_an_error() {
    for (spec, succeeded, shown) in [("{image: 'a:1'}", true, "Deployment"), ("{}", false, "missing-field")] {
        let input = resource_list(&[workload(spec)]);
        let response = PROCESS(input.as_bytes()).unwrap();
        assert_eq!(Response::succeeded(&response), succeeded);
        assert!(text(&response).contains(shown), "{response}");
    }
    assert!(boxed(PROCESS(b"items: [").unwrap_err()).to_string().starts_with("line 1, column "));
}
