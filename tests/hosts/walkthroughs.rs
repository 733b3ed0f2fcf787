//! The steps of `docs/walkthroughs.md` under real kpt, with the YAML taken from that page.

use crate::kpt::{RENDER, assert_same_files, package, refused, render};
use crate::sandbox::{Sandbox, assert_contains, assert_lacks, read, repository};

const INGRESS: &str = "pkg/generated/ingress_shop.yaml";

/// The page's YAML blocks, in their order.
struct Page {
    workload: String,
    ejected: String,
    side_by_side: String,
    route_only: String,
}

impl Page {
    fn read() -> Self {
        let page = read(&repository().join("docs/walkthroughs.md"));
        let blocks = page.split("```yaml\n").skip(1);
        let blocks: Vec<_> = blocks.map(|rest| rest.split_once("```").unwrap().0.to_owned()).collect();
        let [workload, ejected, side_by_side, route_only] = blocks.try_into().unwrap();
        Self { workload, ejected, side_by_side, route_only }
    }

    fn rendered_package(&self) -> Sandbox {
        let sandbox = package(&["krm-workload"]);
        sandbox.write("pkg/web.yaml", &self.workload);
        render(&sandbox, "pkg");
        sandbox
    }

    fn replace_expose(&self, sandbox: &Sandbox, expose: &str) {
        let (head, _) = self.workload.split_once("  expose:\n").unwrap();
        sandbox.write("pkg/web.yaml", format!("{head}{expose}"));
    }
}

#[test]
fn ejecting_an_ingress() {
    let page = Page::read();
    let sandbox = page.rendered_package();
    let ingress: String = sandbox
        .read(INGRESS)
        .split_inclusive('\n')
        .filter(|line| !line.starts_with("    fn.kpt.dev/") && *line != "  annotations:\n")
        .collect();
    sandbox.remove(INGRESS);
    sandbox.write("pkg/ingress.yaml", ingress);
    // While the Workload still asks for an Ingress, the two collide.
    assert_contains(&refused(&sandbox, &format!("{RENDER} pkg")), "ingress.yaml");

    page.replace_expose(&sandbox, &page.ejected);
    sandbox.edit("pkg/ingress.yaml", "path: /\n", "path: /store\n");
    let before = sandbox.files("pkg");
    assert_lacks(&render(&sandbox, "pkg"), "[warning]");
    assert_same_files(&sandbox.files("pkg"), &before);

    sandbox.edit("pkg/web.yaml", "name: api", "name: http");
    sandbox.edit("pkg/web.yaml", "port: 80,", "port: 81,");
    let report = render(&sandbox, "pkg");
    assert_contains(&report, "[warning] networking.k8s.io/v1/Ingress/shop");

    sandbox.remove("pkg/web.yaml");
    render(&sandbox, "pkg");
    assert_eq!(sandbox.file_names("pkg"), ["Kptfile", "ingress.yaml"]);
    assert_eq!(sandbox.read("pkg/ingress.yaml"), before["ingress.yaml"]);
}

#[test]
fn moving_from_ingress_to_httproute() {
    let page = Page::read();
    let sandbox = page.rendered_package();
    let mut expected = sandbox.files("pkg/generated");

    page.replace_expose(&sandbox, &page.side_by_side);
    render(&sandbox, "pkg");
    let route = sandbox.read("pkg/generated/httproute_shop.yaml");
    expected.insert("httproute_shop.yaml".to_owned(), route);
    assert_same_files(&sandbox.files("pkg/generated"), &expected);
    let objects = sandbox.objects("pkg/generated");
    let route = &objects.get("HTTPRoute shop")["spec"];
    assert_eq!(route["hostnames"][0], "shop.example.com");
    assert_eq!(route["rules"][0]["backendRefs"][0]["port"], 80);

    page.replace_expose(&sandbox, &page.route_only);
    assert_contains(&render(&sandbox, "pkg"), "Ingress");
    expected.remove("ingress_shop.yaml").unwrap();
    assert_same_files(&sandbox.files("pkg/generated"), &expected);
}
