//! What the tag checks assume of Porch's CRD.

use crate::cluster::CURRENT;
use crate::tools::{krm_workload, yaml};

#[test]
fn a_lifetime_is_an_error_exactly_where_the_crd_refuses_it_with_real_files() {
    let lifetimes = "30m|1h30m|1.5h|.5h|1.h|'0'|0s|-1s|300ms|5\u{b5}s|5\u{3bc}s|1d|30 m|2 Weeks|30M|1h30|9999999h|3hr|3hrs|\
        in 5 minutes|1wk|1wks|soon|30|'30'|0|''|m|1y|1month|true|PT30M|1:30";
    let mut refused = 0;
    for lifetime in lifetimes.split('|') {
        let config = format!(
            "{{apiVersion: config.porch.kpt.dev/v1alpha1, kind: FunctionConfig, metadata: {{name: f}}, \
             spec: {{image: f, prefixes: [''], podExecutor: {{tags: [v1], timeToLive: {lifetime}}}}}}}"
        );
        let (objection, ours) = (CURRENT.objection(&yaml(&config)), krm_workload(&["check", "-"], &config));
        assert_eq!(ours.code != Some(0), objection.is_some(), "{lifetime}: {objection:?}\n{}", ours.stdout);
        refused += usize::from(objection.is_some());
    }
    assert!(refused > 5);
}
