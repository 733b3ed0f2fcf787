//! One build of a kustomize tree applies over the one before it.

use std::fs;

use crate::cluster::CURRENT;
use crate::tools::{self, documents, find};

const WORKLOAD: &str = "
apiVersion: fn.kpt.dev/v1alpha1
kind: Workload
metadata: {name: shop}
spec:
  image: shop:1
  envFrom: [{configMapRef: {name: flags}}, {secretRef: {name: keys}}]
  components: {web: {port: 80}, migrate: {kind: Job}}
";

const KUSTOMIZATION: &str = "
resources: [shop.yaml]
components: [function]
namespace: rebuilt
images: [{name: shop, newTag: v1}]
configMapGenerator: [{name: flags, literals: [LOG=info]}]
secretGenerator: [{name: keys, literals: [KEY=one]}]
";

#[test]
fn a_new_tag_or_generated_data_gives_a_job_that_the_server_takes() {
    let directory = tempfile::tempdir().unwrap();
    fs::create_dir(directory.path().join("function")).unwrap();
    for file in tools::list("fn-config/kustomize/component") {
        fs::copy(&file, directory.path().join("function").join(file.file_name().unwrap())).unwrap();
    }
    fs::write(directory.path().join("shop.yaml"), WORKLOAD).unwrap();
    let mut kustomization = KUSTOMIZATION.to_owned();
    let steps = [("", "", 1), ("", "", 1), ("v1", "v2", 2), ("info", "warn", 3), ("=one", "=two", 4)];
    for (old, new, jobs) in steps {
        kustomization = kustomization.replacen(old, new, 1);
        fs::write(directory.path().join("kustomization.yaml"), &kustomization).unwrap();
        let built = tools::kustomize(directory.path());
        CURRENT.provide_namespace(find(&documents(&built), "Job")).unwrap();
        CURRENT.kubectl("apply -f -", &built).succeeded();
        assert_eq!(CURRENT.kubectl("get jobs -n rebuilt -o name", "").succeeded().lines().count(), jobs, "{new}");
    }
}
